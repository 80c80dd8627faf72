// What surrounds every page: navigation, the state of the connection, and notices.

import { icon, logo } from "../parts/icons.js";
import { errorBox, page } from "../parts/layout.js";
import { signOut } from "./api.js";
import { h } from "./dom.js";
import { shortcutsDialog, showShortcuts } from "./keys.js";
import { SECTIONS } from "./routes.js";
import { app } from "./state.js";
import { otherTheme, toggleTheme } from "./theme.js";

const CONNECTIONS = { connecting: "Connecting", live: "Live", lost: "Offline" };

export function shell() {
  const { overview, page: shown } = app;
  const alarms = overview?.alarms ? `(${overview.alarms}) ` : "";
  const title = alarms + [shown?.route.section.label, overview?.repository, "Accord"].filter(Boolean).join(" · ");
  if (document.title !== title) document.title = title;
  return h(
    "div.shell",
    { key: "shell" },
    h("button.skip.button", { onclick: () => document.querySelector("h1")?.focus() }, "Skip to the content"),
    h(
      "header.sidebar",
      {},
      h("div.brand", {}, logo(), h("strong.clip", {}, overview?.repository ?? "Accord")),
      navigation(),
      tools(),
    ),
    h("main", {}, shown && h("div", { key: shown.route.address }, content(shown))),
    h("div.notices", { role: "status" }, trouble(), app.notice && h("p.notice", {}, icon("check"), app.notice)),
    shortcutsDialog(),
  );
}

function content({ route, data, error }) {
  return error ? page({ title: route.section.label }, errorBox(error)) : route.view.render(data, route);
}

function navigation() {
  const links = (group) => SECTIONS.filter((each) => each.group === group).map(link);
  return h("nav", { "aria-label": "Sections" }, links("Now"), h("span.nav-group", {}, "Record"), links("Record"));
}

function link(section) {
  const count = app.overview?.[section.count];
  const isAlarming = section.count === "findings" && app.overview?.alarms;
  return h(
    "a",
    { href: `#/${section.name}`, "aria-current": app.page?.route.section === section && "page" },
    icon(section.name),
    section.label,
    count > 0 && h("span.count", { class: isAlarming ? "alarming" : null }, count),
  );
}

function tools() {
  const tool = (name, label, onclick) =>
    h("button.tool", { class: `tool-${name}`, title: label, "aria-label": label, onclick }, icon(name));
  return h(
    "div.tools",
    {},
    h("span.connection", { class: app.connection }, CONNECTIONS[app.connection]),
    tool("keyboard", "Keyboard shortcuts", showShortcuts),
    tool(otherTheme(), `Switch to the ${otherTheme()} theme`, toggleTheme),
    tool("leave", "Sign out", signOut),
  );
}

function trouble() {
  const reason = app.connection === "lost" ? "The connection is lost. Reconnecting…" : app.problem?.message;
  return reason && h("p.notice.warning", {}, icon("findings"), `${reason} This page may be out of date.`);
}

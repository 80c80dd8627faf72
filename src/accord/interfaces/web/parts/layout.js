// The frames that pages are built from.

import { h } from "../app/dom.js";
import { app, currentProject, refresh } from "../app/state.js";
import { number, shortened } from "./format.js";
import { icon } from "./icons.js";
import { prose } from "./text.js";

const LONG_TITLE = 120;

/** An item's page has a `trail`: its section and its id. */
export function page({ title, lead, trail, actions, isWide }, ...content) {
  const { section } = app.page.route;
  const back = h("a", { href: `#/${section.name}` }, section.label);
  const heading = h("h1", { tabindex: -1, class: title.length > LONG_TITLE && "long" }, title);
  return h(
    "div.page",
    { class: isWide ? "wide" : null },
    trail && h("div.trail", {}, back, icon("chevron"), h("span.clip", {}, trail)),
    h(
      "div.page-head",
      {},
      h("div.page-title", {}, heading, lead && h("div.lead", {}, lead)),
      actions && h("div.actions", {}, actions),
    ),
    content,
  );
}

export function section({ title, total, aside }, ...content) {
  const heading = h("h2", {}, title, total > 0 && h("span.total", {}, number(total)));
  return h("section.section", { "aria-label": title }, h("div.section-head", {}, heading, aside), content);
}

export const withAside = (main, aside) =>
  h("div.with-aside", {}, h("div.stack", {}, main), h("aside.stack", {}, aside));

/** Each row is made by `row`. */
export const list = (...rows) => h("ul.panel.list", {}, rows);

export function row({ key, href, kind, ...props }, ...cells) {
  return h("li", { key: key ?? href }, h(href ? "a.row" : "div.row", { href, class: kind, ...props }, cells));
}

/** Pairs of a name and a value. One with no value is left out. */
export function properties(...pairs) {
  return h(
    "dl.properties",
    {},
    pairs.map(([name, value]) => value && h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
}

export function figures(...items) {
  const figure = ({ name, value, note, href, tone }) =>
    h(
      href ? "a.figure" : "div.figure",
      { href },
      h("span.figure-name", {}, name),
      h("span.figure-line", {}, h("strong", {}, value), note && h("span.figure-note", { class: tone }, note)),
    );
  return h("div.panel.figures", {}, items.map(figure));
}

export function table(label, headings, rows) {
  return h(
    "div.panel.scrolls",
    { tabindex: 0, role: "group", "aria-label": label },
    h(
      "table.table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings.map((each) => h("th", { scope: "col" }, each)),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map(([name, ...cells]) =>
          h(
            "tr",
            {},
            h("th", { scope: "row" }, name),
            cells.map((each) => h("td", {}, each)),
          ),
        ),
      ),
    ),
  );
}

export function empty({ symbol, title, text, command }) {
  return h(
    "div.empty",
    {},
    symbol && h("span.empty-symbol", {}, icon(symbol)),
    h("h2", {}, title),
    h("p", {}, prose(text)),
    command &&
      h(
        "code.command",
        {},
        command.split(" ").map((word, index) => [index > 0 && " ", h("span", {}, word)]),
      ),
  );
}

export const calm = (text) => h("p.panel.calm", {}, prose(text));
export const footnote = (text) => h("p.footnote", {}, prose(text));
export const callout = (tone, ...content) => h("div.callout", { class: tone }, content);

export function errorBox({ message, hints = [] }) {
  return h(
    "div.callout.red",
    { role: "alert" },
    h("strong", {}, prose(message)),
    hints.map((each) => h("p", {}, prose(each))),
  );
}

export function noProject(title) {
  const text = "A project holds the tasks that agents claim, and what they decide on the way.";
  return page(
    { title },
    empty({ symbol: "board", title: "No project yet", text, command: 'accord project create "GOAL"' }),
  );
}

export function projectPicker() {
  const { projects } = app.overview;
  const onchange = (event) => {
    app.chosenProject = Number(event.target.value);
    refresh();
  };
  const option = ({ id, goal }) =>
    h("option", { key: id, value: String(id), selected: id === currentProject().id }, `${id}. ${shortened(goal, 40)}`);
  return projects.length > 1 && h("select.input", { "aria-label": "Project", onchange }, projects.map(option));
}

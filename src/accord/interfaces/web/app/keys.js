// Shortcuts, and the dialog that lists them. Tab and Enter reach everything without them.

import { h } from "./dom.js";
import { SECTIONS, currentRoute } from "./routes.js";
import { toggleTheme } from "./theme.js";

const PREFIX_MS = 1500;

const SHORTCUTS = [
  { key: "j", does: "Next row", act: () => step(1) },
  { key: "k", does: "Previous row", act: () => step(-1) },
  { key: "Escape", shown: "esc", does: "Back to the list", act: goUp },
  {
    key: "/",
    does: "Filter or comment",
    act: () => document.querySelector("main :is([type=search], textarea)")?.focus(),
  },
  { key: "t", does: "Light or dark", act: toggleTheme },
  { key: "?", does: "These shortcuts", act: showShortcuts },
];

let prefixUntil = 0;

export function listenForKeys() {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (!document.querySelector("nav") || document.querySelector("dialog[open]")) return;
    if (event.target.matches("input:not([type=radio]), textarea, select")) {
      if (event.key === "Escape") event.target.blur();
      return;
    }
    const act = actionFor(event);
    prefixUntil = event.key === "g" ? event.timeStamp + PREFIX_MS : 0;
    if (!act) return;
    event.preventDefault();
    act();
  });
}

function actionFor({ key, timeStamp }) {
  const section = timeStamp < prefixUntil && SECTIONS.find((each) => each.key === key);
  return section ? () => go(section) : SHORTCUTS.find((each) => each.key === key)?.act;
}

function go(section) {
  location.hash = `#/${section.name}`;
}

function goUp() {
  const { id, section } = currentRoute();
  if (id) go(section);
}

function step(direction) {
  const rows = [...document.querySelectorAll("main :is(a.row, a.card)")];
  const at = rows.indexOf(document.activeElement);
  rows[at < 0 ? 0 : at + direction]?.focus();
}

export function showShortcuts() {
  document.getElementById("shortcuts").showModal();
}

export function shortcutsDialog() {
  const entry = (does, ...keys) =>
    h(
      "div",
      {},
      h("dt", {}, does),
      h(
        "dd",
        {},
        keys.map((key) => h("kbd", {}, key)),
      ),
    );
  return h(
    "dialog",
    { id: "shortcuts", "aria-labelledby": "shortcuts-title", closedby: "any" },
    h(
      "form.dialog-head",
      { method: "dialog" },
      h("h2", { id: "shortcuts-title" }, "Keyboard shortcuts"),
      h("button.button", {}, "Close"),
    ),
    h(
      "div.shortcuts",
      {},
      h(
        "dl",
        {},
        SECTIONS.map((each) => entry(each.label, "g", each.key)),
      ),
      h(
        "dl",
        {},
        entry("Open", "enter"),
        SHORTCUTS.map((each) => entry(each.does, each.shown ?? each.key)),
      ),
    ),
  );
}

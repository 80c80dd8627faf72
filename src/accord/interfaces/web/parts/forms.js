// Forms whose contents last through updates, errors and visits to other pages.

import { h } from "../app/dom.js";
import { redraw, refresh } from "../app/state.js";
import { errorBox } from "./layout.js";

const drafts = new Map();

export function draftOf(key) {
  if (!drafts.has(key)) drafts.set(key, { key, values: {}, error: null, isBusy: false });
  return drafts.get(key);
}

export const errorOf = (draft) => draft.error && errorBox(draft.error);

/** Whether someone is writing here. Such a form stays, even if what it is about is settled meanwhile. */
export function isInUse(draft, ...fields) {
  const hasFocus = fields.some((name) => document.activeElement?.id === idOf(draft, name));
  return !draft.isSent && (hasFocus || fields.some((name) => draft.values[name]));
}

const idOf = (draft, name) => `${draft.key}-${name}`;

export function field(draft, name, label, { tag = "textarea", ...props } = {}) {
  const id = idOf(draft, name);
  const oninput = (event) => {
    draft.values[name] = event.target.value;
    draft.isSent = false;
  };
  const input = h(`${tag}.input`, { id, value: draft.values[name] ?? "", oninput, autocomplete: "off", ...props });
  return h("div.field", { key: name }, h("label", { for: id }, label), input);
}

export function filter(draft, label) {
  const oninput = (event) => {
    draft.values.text = event.target.value;
    redraw();
  };
  return h("input.input.filter", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    value: draft.values.text ?? "",
    oninput,
  });
}

export function passes(draft, ...texts) {
  return texts
    .join(" ")
    .toLowerCase()
    .includes((draft.values.text ?? "").trim().toLowerCase());
}

/** Returns whether it worked. What was typed is cleared only then. */
export async function submit(draft, send) {
  if (draft.isBusy) return false;
  Object.assign(draft, { isBusy: true, error: null });
  const sent = { ...draft.values };
  try {
    await send(sent);
    for (const name in sent) if (draft.values[name] === sent[name]) delete draft.values[name];
    draft.isSent = true;
  } catch (error) {
    draft.error = error;
  }
  draft.isBusy = false;
  redraw();
  return !draft.error;
}

/** A handler for a form or a button that changes something on the server. */
export function acting(draft, send) {
  return async (event) => {
    event.preventDefault();
    const done = submit(draft, (values) => send(values, event));
    redraw();
    if (await done) refresh();
  };
}

/** Not `disabled` while it works, since that would drop the focus. */
export function button(draft, label, props = {}) {
  return h("button.button", { "aria-disabled": draft.isBusy && "true", ...props }, label);
}

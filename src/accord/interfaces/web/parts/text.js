// Small pieces of text: names, times, paths and sentences.

import { h } from "../app/dom.js";
import { age } from "./format.js";

export const address = (section, id) => `#/${section}/${encodeURIComponent(id)}`;
export const link = (section, id, ...content) => h("a.link", { href: address(section, id) }, content);
export const mono = (text) => h("span.mono", {}, text);
export const nothing = (text = "—") => h("span.faint", {}, text);

/** Accord's sentences put code between backticks. */
export function prose(text) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

export function when(at) {
  return h("time", { datetime: at, title: new Date(at).toLocaleString() }, age(at));
}

export function avatar(name) {
  const hue = [...name].reduce((sum, character) => (sum * 31 + character.codePointAt(0) * 47) % 360, 7);
  const initial = name.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? "?";
  return h("span.avatar", { style: { "--hue": hue }, "data-initial": initial, "aria-hidden": "true" });
}

export const person = (name) => h("span.person", { title: name }, avatar(name), h("span.clip", {}, name));

export function path(text) {
  const cut = text.lastIndexOf("/") + 1;
  return h("span.path", { title: text }, h("span.folder", {}, text.slice(0, cut)), text.slice(cut));
}

/** Facts in a line, with dots between those that are there. */
export const facts = (...items) =>
  h(
    "span.facts",
    {},
    items.map((item) => item && h("span", {}, item)),
  );

// A unified diff, file by file.

import { h } from "../app/dom.js";
import { codeBlock, codeLine, coloured, disclosure } from "./code.js";
import { path } from "./text.js";

const LONGEST_OPEN_FILE = 500;
const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
const WORTH_SHOWING = /^((old|new) mode|rename from|deleted file|new file mode (?!100644)|Binary files)/;

export function readDiff(text) {
  const files = [];
  let file, before, after;
  for (const line of text.replace(/\r?\n$/, "").split(/\r?\n/)) {
    const hunk = line.match(HUNK);
    if (line.startsWith("diff --git ")) {
      file = { path: line.match(/ "?b\/(.*?)"?$/)?.[1] ?? line, lines: [], added: 0, removed: 0, isInHunk: false };
      files.push(file);
    } else if (!file) continue;
    else if (hunk) {
      [before, after, file.isInHunk] = [Number(hunk[1]), Number(hunk[2]), true];
      file.lines.push({ kind: "hunk", text: line });
    } else if (!file.isInHunk) readHeader(file, line);
    else if (line[0] === "+") file.lines.push({ kind: "added", after: after++, text: line.slice(1) });
    else if (line[0] === "-") file.lines.push({ kind: "removed", before: before++, text: line.slice(1) });
    else if (line[0] === "\\") file.lines.push({ kind: "hunk", text: line });
    else file.lines.push({ before: before++, after: after++, text: line.slice(1) });
  }
  for (const each of files) {
    each.path = unescaped(each.path);
    for (const kind of ["added", "removed"]) each[kind] = each.lines.filter((line) => line.kind === kind).length;
  }
  return files;
}

/** The first line of a file's diff is ambiguous where a path holds " b/". These are not. */
function readHeader(file, line) {
  file.path = line.match(/^(?:\+\+\+ "?b\/|--- "?a\/|rename to "?)(.*?)"?\t?$/)?.[1] ?? file.path;
  if (WORTH_SHOWING.test(line)) file.lines.push({ kind: "hunk", text: line });
}

/** Git writes a quote in a name behind a backslash, and a byte that is not ASCII in octal. */
function unescaped(name) {
  return name.replace(/(?:\\[0-7]{3})+|\\(["\\])/g, (octals, character) => {
    if (character) return character;
    return new TextDecoder().decode(Uint8Array.from(octals.match(/\d+/g), (each) => parseInt(each, 8)));
  });
}

export function tally({ added, removed }) {
  return h("span.tally", {}, h("span.green", {}, `+${added}`), h("span.red", {}, `−${removed}`));
}

export function fileDiff(file, note) {
  const line = ({ kind, before, after, text }) =>
    codeLine(
      { kind, numbers: [before, after], sign: { added: "+", removed: "−" }[kind] ?? " " },
      kind === "hunk" ? text : coloured(file.path, text),
    );
  const summary = [h("span.clip.grow", {}, path(file.path)), note, tally(file)];
  const isOpen = file.lines.length <= LONGEST_OPEN_FILE;
  return h(
    "div.panel",
    {},
    disclosure({ isOpen }, summary, codeBlock(`Changes to ${file.path}`, file.lines.map(line))),
  );
}

// Source lines and the output of commands.

import { h } from "../app/dom.js";
import { icon } from "./icons.js";

const TERMINAL_CODES = /\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))/g;
const REDRAWN = /(?<=^|\n)[^\n]*\r(?=[^\r\n])|\r/g; // Of a progress bar, only its last state is shown.
// Enough to give the eye a hold in any language: a comment, a string, or a common keyword.
const STRING_OR_KEYWORD =
  /("(?:[^"\\]|\\.)*"|\B'(?:[^'\\]|\\.)*')|\b(as|async|await|break|case|class|const|continue|def|elif|else|enum|except|export|extends|fn|for|from|func|function|if|impl|import|in|interface|let|new|package|private|pub|public|raise|return|static|struct|throw|try|type|use|var|while|with|yield)\b/;
const tokens = (comment) => new RegExp(`((?:^|\\s)${comment} .*)|${STRING_OR_KEYWORD.source}`, "g");
const [HASHED, SLASHED] = ["#", "//"].map(tokens);
const SOURCE_FILE = /\.(py|[cm]?[jt]sx?|go|rs|java|kt|rb|c|h|cc|cpp|cs|swift|php)$/;
const LONGEST_COLOURED = 400;

export function coloured(path, line) {
  if (!SOURCE_FILE.test(path) || line.length > LONGEST_COLOURED) return line;
  const parts = [];
  let end = 0;
  for (const match of line.matchAll(/\.(py|rb)$/.test(path) ? HASHED : SLASHED)) {
    const kind = match[1] ? "comment" : match[2] ? "string" : "keyword";
    parts.push(line.slice(end, match.index), h("span", { class: kind }, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, line.slice(end)];
}

/** Line numbers are drawn by the stylesheet, so that copying the code leaves them behind. */
export function codeLine({ kind, numbers, sign }, content) {
  const gutter = numbers.map((each) => h("span.line-number", { "data-number": each }));
  return h("div.line", { class: kind }, gutter, sign && h("span.sign", {}, sign), h("span.line-text", {}, content));
}

export function codeBlock(label, lines) {
  return h(
    "div.code",
    { tabindex: 0, role: "group", "aria-label": label, style: { "--lines": lines.length } },
    h("div.lines", {}, lines),
  );
}

export function output(label, text) {
  const plain = text.replace(TERMINAL_CODES, "").replace(REDRAWN, "").trimEnd();
  const props = { tabindex: 0, role: "group", "aria-label": `Output of ${label}`, followsEnd: true };
  return h("pre.output", props, plain || h("span.faint", {}, "No output"));
}

export function disclosure({ key, isOpen }, summary, ...content) {
  return h("details.disclosure", { key, open: isOpen }, h("summary", {}, icon("chevron"), summary), content);
}

/** One finished run, open if it failed. */
export function checkResult({ key, name, passed, note, text }) {
  const verdict = h(
    "span.labelled",
    {},
    passed ? icon("done", "green") : icon("failed", "red"),
    passed ? "Passed" : "Failed",
  );
  const summary = [h("strong.mono.clip", {}, name), h("span.muted.grow", {}, note), verdict];
  return disclosure({ key: key ?? name, isOpen: !passed }, summary, output(name, text));
}

export const bothStreams = ({ stdout, stderr }) => [stdout.trimEnd(), stderr].filter(Boolean).join("\n");

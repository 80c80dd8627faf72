// Rows that more than one page lists.

import { h } from "../app/dom.js";
import { words } from "./format.js";
import { row } from "./layout.js";
import { badge, severity, stateIcon } from "./marks.js";
import { address, path, person, prose, when } from "./text.js";

export const isOpen = (finding) => finding.status === "OPEN" || finding.status === "COORDINATING";

export function findingRow(finding, props = {}) {
  return row(
    { href: address("findings", finding.id), kind: "finding-row", ...props },
    h("span", {}, isOpen(finding) ? severity(finding.severity) : badge("quiet", words(finding.status))),
    h(
      "span.row-main",
      {},
      h("span.clip", {}, h("strong", {}, words(finding.kind)), " ", h("span.mono.muted", {}, finding.subject)),
      h("span.muted.explanation", {}, prose(finding.explanation)),
    ),
    h("span.parties.clip", {}, finding.parties.join(" ↔ ")),
  );
}

export function taskRow(task) {
  return row(
    { href: address("board", task.id) },
    stateIcon(task.status),
    h("span.id", {}, `#${task.id}`),
    h("span.clip.grow", {}, task.title),
    task.claimed_by && person(task.claimed_by),
  );
}

export const fileRow = (file) => row({ key: file, kind: "tight" }, h("span.clip", {}, path(file)));

/** Something that an agent or the operator said. */
export function remark({ key, author, at, note }, text) {
  return h(
    "li.remark",
    { key },
    h("div.remark-head", {}, person(author || "Someone"), note, h("span.grow"), when(at)),
    text && h("p.written", {}, prose(text)),
  );
}

export function reviewRemark(review) {
  const note = review.verdict === "approve" ? badge("green", "Approved") : badge("amber", "Sent back");
  return remark({ key: review.id, author: review.reviewer, at: review.created_at, note }, review.comments);
}

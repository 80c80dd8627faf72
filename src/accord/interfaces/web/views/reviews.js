// The submissions that wait for a verdict, and those that got one last.

import { get } from "../app/api.js";
import { h } from "../app/dom.js";
import { app } from "../app/state.js";
import { empty, list, page, row, section } from "../parts/layout.js";
import { badge, stateIcon } from "../parts/marks.js";
import { address, person, when } from "../parts/text.js";

export const reviews = {
  load: () => get("view/reviews"),

  render({ pending, judged }) {
    const text =
      "Work that an agent submits waits here, with its diff and its checks. To have every task of a project reviewed:";
    return page(
      { title: "Reviews", lead: "Work that waits for a verdict, oldest first" },
      pending.length
        ? section({ title: "Waiting", total: app.overview.reviews }, list(pending.map(submissionRow)))
        : empty({
            symbol: "reviews",
            title: "Nothing to review",
            text,
            command: 'accord project create "GOAL" --require-review',
          }),
      judged.length > 0 && section({ title: "Recently reviewed" }, list(judged.map(submissionRow))),
    );
  },
};

function submissionRow({ id, task_id, title, submitted_by, status, escalated, created_at }) {
  return row(
    { href: address("reviews", id), kind: "wraps" },
    h("span.labelled.grow", {}, stateIcon(status), h("span.id", {}, `#${task_id}`), h("strong.clip", {}, title)),
    escalated && status === "pending" && badge("amber", "Only you can review"),
    h("span.who", {}, person(submitted_by)),
    when(created_at),
  );
}

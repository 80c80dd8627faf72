// The store's events, as sentences.

import { h } from "../app/dom.js";
import { duration, shortId, words } from "./format.js";
import { severityTone } from "./marks.js";
import { link, mono, prose, when } from "./text.js";

// After the actor's name. `$` stands for the subject. A kind that is not here is spelt out from its name.
const SENTENCES = {
  "agent.appeared": "joined",
  "agent.registered": "registered",
  "changeset.approved": "approved $",
  "changeset.committed": "recorded $ as landed",
  "changeset.published": "published $",
  "check.failed": "ran a check that failed on tree $",
  "check.forgotten": "had the failures of $ forgotten",
  "check.passed": "ran a check that passed on tree $",
  "check.removed": "removed the check $",
  "check.set": "set the check $",
  "context.saved": "saved a note in $",
  "decision.recorded": "recorded a decision in $",
  "discussion.opened": "opened $",
  "discussion.posted": "posted to $",
  "discussion.resolved": "resolved $",
  "finding.agreed": "agreed to settle $",
  "finding.dismissed": "dismissed $",
  "finding.opened": "opened $",
  "finding.overridden": "overrode $",
  "finding.resolved": "resolved $",
  "inbox.read": "read its inbox",
  "intent.adopted": "adopted the plan $",
  "intent.assessed": "judged the plan $ against another",
  "intent.committed": "finished the plan $",
  "intent.depends": "made the plan $ wait for another",
  "intent.in_progress": "started on the plan $",
  "intent.published": "published the plan $",
  "message.sent": "sent the message $",
  "project.created": "created $",
  "queue.added": "queued $",
  "queue.batch": "began a batch for $",
  "queue.failed": "gave up on $",
  "queue.landed": "landed $",
  "queue.paused": "paused the queue of $",
  "queue.removed": "took $ out of the queue",
  "queue.resumed": "resumed the queue of $",
  "queue.returned": "returned $",
  "review.posted": "reviewed $",
  "session.started": "started $",
  "task.checked": "ran a check for $",
  "task.claimed": "claimed $",
  "task.created": "created $",
  "task.done": "finished $",
  "task.edited": "edited $",
  "task.in_progress": "moved $ to in progress",
  "task.in_review": "submitted $ for review",
  "task.open": "put $ back on the board",
  "task.landing": "sent $ to the queue",
  "token.created": "created the token $",
  "token.revoked": "revoked the token $",
  "turn.begun": "began a turn in $",
  "work.claimed": "claimed scopes for $",
  "work.shared": "shared $ with the team",
  "workspace.added": "made a worktree at $",
  "workspace.assigned": "took the workspace $",
  "workspace.dropped": "deleted the workspace $",
  "workspace.released": "gave back the workspace $",
};
const TONES = [
  [/\.(failed|returned|held)$/, "red"],
  [/\.(landed|passed|done|approved|resolved|complete)$/, "green"],
  [/\.(overridden|dismissed|paused)$/, "amber"],
];

const toneOf = ({ kind, payload }) =>
  severityTone(payload.severity) ?? TONES.find(([pattern]) => pattern.test(kind))?.[1];

const sentenceOf = ({ kind }) => SENTENCES[kind] ?? `marked $ ${words(kind.replace(/^\w+\./, "")).toLowerCase()}`;

function subjectOf({ kind, subject }) {
  if (kind.startsWith("workspace.")) return mono(subject); // One may be named as a task is.
  const [, task] = subject.match(/^task-(\d+)$/) ?? [];
  if (task) return link("board", task, `task ${task}`);
  if (/^f-[0-9a-f]+$/.test(subject)) return link("findings", subject, `finding ${subject}`);
  if (/^[0-9a-f]{40}/.test(subject)) return mono(shortId(subject));
  return h("span.subject", {}, subject.replace(/^(project|discussion|session)-(\d+)$/, "$1 $2"));
}

function detailOf({ kind, payload }) {
  const { title, summary, goal, topic, text, reason, command, key, verdict, resolution, check, changesets } = payload;
  if (kind === "finding.opened" && payload.kind) return `${words(payload.kind)}: ${payload.scope.key}`;
  if (typeof check === "string") return `${check}, in ${duration(payload.duration_ms / 1000)}`;
  const said = [
    title,
    summary,
    goal,
    topic,
    text,
    reason,
    command,
    key,
    verdict && words(verdict),
    resolution?.rationale,
  ];
  return [...said, changesets?.join(", ")].find((each) => each && typeof each === "string") ?? "";
}

export const searchText = (event) =>
  [event.actor, event.kind, sentenceOf(event), event.subject, detailOf(event)].join(" ");

/** Newest first. `time` draws the moment. */
export function eventList(events, time = when) {
  const item = (event) => {
    const [before, after] = sentenceOf(event).split("$");
    const detail = detailOf(event);
    return h(
      "li.event",
      { key: event.seq },
      h("span.event-dot", { class: toneOf(event) }),
      h(
        "div.event-text",
        {},
        h("strong", {}, event.actor === "accord" ? "Accord" : event.actor || "Someone"),
        ` ${before}`,
        after !== undefined && [subjectOf(event), after],
        detail && [" ", h("span.event-detail", { title: detail }, prose(detail))],
      ),
      time(event.at),
    );
  };
  return h("ol.events", {}, events.toReversed().map(item));
}

// The sections of the dashboard, and which view each address shows.

import { agent } from "../views/agent.js";
import { board } from "../views/board.js";
import { change } from "../views/change.js";
import { decisions } from "../views/decisions.js";
import { finding } from "../views/finding.js";
import { findings } from "../views/findings.js";
import { fleet } from "../views/fleet.js";
import { queue } from "../views/queue.js";
import { retrospective } from "../views/retrospective.js";
import { review } from "../views/review.js";
import { reviews } from "../views/reviews.js";
import { session } from "../views/session.js";
import { task } from "../views/task.js";
import { timeline } from "../views/timeline.js";

/** `#/NAME` shows a section's `view`, and `#/NAME/ID` its `item`. `count` names a figure of the overview. */
export const SECTIONS = [
  { name: "fleet", label: "Fleet", key: "f", group: "Now", view: fleet, item: agent },
  { name: "findings", label: "Findings", key: "i", group: "Now", view: findings, item: finding, count: "findings" },
  { name: "board", label: "Board", key: "b", group: "Now", view: board, item: task },
  { name: "reviews", label: "Reviews", key: "r", group: "Now", view: reviews, item: review, count: "reviews" },
  { name: "queue", label: "Queue", key: "q", group: "Now", view: queue, item: change, count: "queued" },
  { name: "session", label: "Session", key: "s", group: "Now", view: session },
  { name: "timeline", label: "Timeline", key: "t", group: "Record", view: timeline },
  { name: "decisions", label: "Decisions", key: "d", group: "Record", view: decisions },
  { name: "retrospective", label: "Retrospective", key: "e", group: "Record", view: retrospective },
];

export function currentRoute() {
  const [, name, id, search] = location.hash.match(/^#\/([^/?]*)\/?([^?]*)\??(.*)/) ?? [];
  const section = SECTIONS.find((each) => each.name === name) ?? SECTIONS[0];
  const isItem = Boolean(id && section.item && section.name === name);
  return {
    address: location.hash.length > 2 ? location.hash : "#/fleet",
    section,
    view: isItem ? section.item : section.view,
    id: isItem ? decoded(id) : null,
    query: new URLSearchParams(search),
  };
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

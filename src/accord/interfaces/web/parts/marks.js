// How each severity and state looks. None is told by colour alone.

import { h } from "../app/dom.js";
import { duration, words } from "./format.js";
import { icon } from "./icons.js";

const STATES = {
  open: ["empty", "quiet"],
  claimed: ["quarter", "amber"],
  in_progress: ["half", "amber"],
  in_review: ["target", "violet"],
  landing: ["onward", "blue"],
  done: ["done", "green"],
  cancelled: ["dropped", "quiet"],
  pending: ["target", "violet", "Waiting for review"],
  approved: ["done", "green"],
  changes_requested: ["failed", "amber", "Sent back"],
  withdrawn: ["dropped", "quiet"],
  queued: ["empty", "quiet"],
  testing: ["spinner", "blue"],
  deferred: ["onward", "quiet"],
  proposed: ["onward", "violet", "In a pull request"],
  landed: ["done", "green"],
  returned: ["failed", "red"],
  failed: ["failed", "red"],
  removed: ["dropped", "quiet"],
};
const SEVERITY_TONES = { HIGH: "red", MEDIUM: "amber", LOW: "quiet" };

export const stateName = (state) => STATES[state]?.[2] ?? words(state);
export const severityTone = (level) => SEVERITY_TONES[level];
export const badge = (tone, ...content) => h("span.badge", { class: tone }, content);
export const severity = (level) => badge(severityTone(level), words(level));

export function stateIcon(state) {
  const [shape, tone] = STATES[state] ?? STATES.open;
  return h(
    "span.state-icon",
    { role: "img", "aria-label": stateName(state), title: stateName(state) },
    icon(shape, tone),
  );
}

export function stateLabel(state) {
  const [shape, tone] = STATES[state] ?? STATES.open;
  return h("span.labelled", {}, icon(shape, tone), stateName(state));
}

export function checkMark({ name, passed, duration_ms }) {
  const title = `${passed ? "Passed" : "Failed"} in ${duration(duration_ms / 1000)}`;
  const mark = passed ? icon("check", "green") : icon("cross", "red");
  return h("span.labelled.check-mark", { title }, mark, name, h("span.unseen", {}, passed ? " passed" : " failed"));
}

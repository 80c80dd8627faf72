// The latest session: how far it has come, its agents and their cost, and what to do next.

import { get } from "../app/api.js";
import { h } from "../app/dom.js";
import { bothStreams, checkResult } from "../parts/code.js";
import { count, dollars, duration, number, words } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { callout, empty, figures, list, page, row, section } from "../parts/layout.js";
import { badge } from "../parts/marks.js";
import { address, facts, mono, nothing, person, prose } from "../parts/text.js";

const STAGES = [
  { name: "Plan", states: ["STARTED"] },
  { name: "Work", states: ["WORKING"] },
  { name: "Merge", states: ["MERGING", "RESOLVING"] },
  { name: "Validate", states: ["VALIDATING", "FIX_CYCLE"] },
  { name: "Deliver", states: ["READY", "COMPLETE"] },
];
const TONES = [
  [/^(landed|COMPLETE)$/, "green"],
  [/^(stuck|returned|failed|timed out|FAILED)$/, "red"],
  [/^(waiting|no change|cancelled|interrupted|finished|CANCELLED)$/, "quiet"],
];
const COMPLETE_FOR_MS = 60_000; // Each look at a complete session asks GitHub about its pull request.

const toneOf = (activity) => TONES.find(([pattern]) => pattern.test(activity))?.[1] ?? "blue";

export const session = {
  async load({ overview, previous }) {
    if (overview.last_session === null) return null;
    const isCurrent = previous?.state === "COMPLETE" && previous.id === overview.last_session;
    if (isCurrent && Date.now() - previous.fetchedAt < COMPLETE_FOR_MS) return previous;
    return { ...(await get("session")), fetchedAt: Date.now() };
  },

  render(report) {
    if (!report) {
      const text =
        "A session takes one goal to a pull request: it plans the tasks, runs several agents at once, and lands their work through the queue.";
      return page(
        { title: "Session" },
        empty({ symbol: "session", title: "No session yet", text, command: 'accord run "GOAL"' }),
      );
    }
    const { goal, state, branch, base, agents, validation, notes, next_steps, pull_request } = report;
    const lines = (title, texts) =>
      texts.length > 0 && section({ title }, list(texts.map((each) => row({}, h("span.written", {}, prose(each))))));
    return page(
      {
        title: h("span.goal", { title: goal }, goal),
        lead: [badge(toneOf(state), words(state)), facts(`Session ${report.id}`, [mono(branch), " into ", mono(base)])],
        actions: pull_request && pullRequest(pull_request),
      },
      stages(report),
      summary(report),
      section({ title: "Agents", total: agents.length }, list(agents.map(agentRow))),
      validation && validated(validation),
      lines("Next", next_steps.map(withCommands)),
      lines("Notes", notes),
    );
  },
};

/** A step reads "Do this: COMMAND", and may offer another after three spaces. */
const withCommands = (step) => step.replace(/: ((?:accord|git) .*?)( {3}|$)/g, ": `$1`$2");

function pullRequest({ number: id, url, state }) {
  const href = /^https?:\/\//.test(url) ? url : null;
  return h(
    "a.button",
    { href, target: "_blank", rel: "noopener noreferrer" },
    icon("queue"),
    `Pull request #${id}`,
    h("span.muted", {}, words(state)),
  );
}

function stages({ state, history, is_running }) {
  const stageOf = (each) => STAGES.findIndex((stage) => stage.states.includes(each));
  const reached = [...history, state].map(stageOf).findLast((each) => each >= 0) ?? 0;
  const stage = ({ name }, index) => {
    const isDone = index < reached || state === "COMPLETE";
    const [shape, tone] = isDone
      ? ["done", "green"]
      : index > reached
        ? ["empty", "quiet"]
        : is_running
          ? ["spinner", "blue"]
          : state === "FAILED"
            ? ["failed", "red"]
            : ["dropped", "amber"];
    return h(
      "li",
      { class: `stage-${tone}`, "aria-current": !isDone && index === reached && "step" },
      h("span.labelled", {}, icon(shape, tone), name),
    );
  };
  return h("ol.stages", { "aria-label": "Stages" }, STAGES.map(stage));
}

function summary({ agents, cost_usd, fix_cycles }) {
  const tasks = new Set(agents.map((each) => each.task_id).filter(Boolean));
  const tokens = agents.reduce((sum, each) => sum + (each.input_tokens ?? 0) + (each.output_tokens ?? 0), 0);
  return figures(
    {
      name: "Landed",
      value: agents.filter((each) => each.activity === "landed").length,
      note: `of ${count(tasks.size, "task")}`,
    },
    { name: "Agent time", value: duration(agents.reduce((sum, each) => sum + each.seconds, 0)) },
    {
      name: "Cost",
      value: cost_usd === null ? nothing() : dollars(cost_usd),
      note: tokens ? `${number(tokens)} tokens` : null,
    },
    { name: "Fix cycles", value: fix_cycles },
  );
}

function agentRow({ agent_id, client, model, task_id, title, activity, detail, seconds, cost_usd }) {
  return row(
    { key: `${task_id} ${title}`, href: task_id && address("board", task_id), kind: "wraps" },
    h(
      "span.row-main.grow",
      {},
      h("strong.clip", {}, title),
      h(
        "span.muted.small",
        {},
        facts(agent_id && person(agent_id), model ?? (client !== "agent" && client), detail && prose(detail)),
      ),
    ),
    h("span.muted.small.numeric", {}, facts(seconds > 0 && duration(seconds), cost_usd !== null && dollars(cost_usd))),
    h("span.standing", {}, badge(toneOf(activity), words(activity))),
  );
}

function validated({ collisions, evidence }) {
  const result = (each) =>
    checkResult({ key: each.id, ...each, note: duration(each.duration_ms / 1000), text: bothStreams(each) });
  return (
    collisions.length + evidence.length > 0 &&
    section(
      { title: "Validation" },
      collisions.map((each) => callout("red", h("p", {}, prose(each)))),
      evidence.length > 0 && h("div.panel", {}, evidence.map(result)),
    )
  );
}

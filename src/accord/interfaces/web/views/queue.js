// The merge queue: running checks, what waits, the last batches, and what landed.

import { get, post } from "../app/api.js";
import { h } from "../app/dom.js";
import { announce } from "../app/state.js";
import { output } from "../parts/code.js";
import { count, duration, secondsSince, shortId } from "../parts/format.js";
import { acting, button, draftOf, errorOf } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { callout, calm, empty, footnote, list, page, row, section } from "../parts/layout.js";
import { badge, checkMark, stateIcon } from "../parts/marks.js";
import { address, facts, mono, person, prose, when } from "../parts/text.js";

const steering = draftOf("queue");

export const queue = {
  load: () => get("view/queue"),

  render({ target, paused, running, waiting, total_waiting, batches, finished }) {
    const testing = new Set(
      batches
        .flatMap((each) => each.changes)
        .filter((each) => each.outcome === "testing")
        .map((each) => each.entry_id),
    );
    const changeRows = (changes) =>
      list(changes.map((each) => changeRow(each, target, testing.has(each.entry_id) && each.state === "queued")));
    const text = "A queued change is merged onto the target and tested, and lands only if that very tree passes.";
    const isUnused = !waiting.length && !finished.length;
    return page(
      {
        title: "Queue",
        lead: target && prose(`What is on its way to \`${target}\``),
        actions: target && pauseButton(paused),
      },
      errorOf(steering),
      paused &&
        callout(
          "amber",
          h("strong", {}, "The queue is paused"),
          h("p", {}, "Changes can be added, and none lands until you resume it."),
        ),
      running.length > 0 &&
        section({ title: "Running checks", total: running.length }, h("div.jobs", {}, running.map(job))),
      isUnused
        ? empty({ symbol: "queue", title: "Nothing has been queued", text, command: "accord queue add BRANCH" })
        : section(
            { title: "Waiting", total: total_waiting },
            waiting.length
              ? changeRows(waiting)
              : calm("Nothing is waiting. `accord queue add BRANCH` queues a change."),
            total_waiting > waiting.length && footnote(`And ${count(total_waiting - waiting.length, "more change")}.`),
          ),
      batches.length > 0 && section({ title: "Batches" }, list(batches.map(batchRow))),
      finished.length > 0 && section({ title: "Landed and returned" }, changeRows(finished)),
    );
  },
};

function pauseButton(paused) {
  const onclick = acting(steering, async () => {
    await post(paused ? "queue/resume" : "queue/pause");
    announce(paused ? "The queue is running." : "The queue is paused.");
  });
  return button(steering, paused ? [icon("session"), "Resume"] : [icon("pause"), "Pause"], { onclick });
}

function job({ name, commit, worker, started_at, output: text }) {
  return h(
    "div.panel.job",
    { key: `${name} ${commit} ${started_at}` },
    h(
      "div.job-head",
      {},
      worker ? icon("spinner", "blue") : icon("empty", "quiet"),
      h("strong.mono", {}, name),
      h("span.muted.clip.grow", {}, facts(mono(shortId(commit)), worker ?? "Waits for a worker")),
      h("span.muted.numeric", {}, duration(Math.floor(secondsSince(started_at)))),
    ),
    output(name, text),
  );
}

function batchRow({ id, tip, started_at, size, changes, checks }) {
  const chip = ({ changeset_id, entry_id, branch, outcome }) =>
    h(
      entry_id ? "a.chip" : "span.chip",
      { key: changeset_id, href: entry_id && address("queue", entry_id) },
      stateIcon(outcome),
      h("span.clip", {}, branch),
    );
  return row(
    { key: id, kind: "wraps batch-row" },
    h("span.mono.muted", { title: "The commit at the top of the batch" }, shortId(tip)),
    h(
      "span.chips.grow",
      {},
      changes.map(chip),
      size > changes.length && h("span.faint", {}, `+${size - changes.length}`),
    ),
    h("span.marks", {}, checks.map(checkMark)),
    when(started_at),
  );
}

function changeRow(change, target, isTesting) {
  const { entry_id, state, summary, agent_id, model, task, approvers, checks, commit, reason, verification } = change;
  const provenance = facts(
    person(agent_id),
    model,
    task && `Task ${task.id}`,
    approvers.length > 0 && `Approved by ${approvers.join(", ")}`,
    change.target !== target && `To ${change.target}`,
    commit && mono(shortId(commit)),
  );
  return row(
    { href: address("queue", entry_id), kind: "wraps change-row" },
    h(
      "span.change-main.grow",
      {},
      stateIcon(isTesting ? "testing" : state),
      h(
        "span.row-main",
        {},
        h("strong.clip", {}, summary),
        h("span.muted.small", {}, provenance),
        reason && h("span.clip.small.muted", {}, prose(reason)),
      ),
    ),
    h("span.marks", {}, verification === "UNVERIFIED" && badge("amber", "Unverified"), checks.map(checkMark)),
    when(change.finished_at ?? change.queued_at),
  );
}

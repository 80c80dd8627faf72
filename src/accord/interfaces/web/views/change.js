// One change in the queue: where it came from, what was run on it, and how it ended.

import { ApiError, get, post } from "../app/api.js";
import { h } from "../app/dom.js";
import { announce } from "../app/state.js";
import { bothStreams, checkResult, output } from "../parts/code.js";
import { eventList } from "../parts/events.js";
import { duration, shortId } from "../parts/format.js";
import { acting, button, draftOf, errorOf } from "../parts/forms.js";
import { callout, list, page, properties, row, section, withAside } from "../parts/layout.js";
import { severity, stateLabel } from "../parts/marks.js";
import { fileRow } from "../parts/rows.js";
import { address, facts, link, mono, person, prose, when } from "../parts/text.js";

export const change = {
  load: ({ id }) => get("view/change", { entry_id: id }),

  render({ change: shown, files, notes, rejection, evidence, history }) {
    const draft = draftOf(`entry-${shown.entry_id}`);
    const result = (each) =>
      checkResult({ key: each.id, ...each, note: duration(each.duration_ms / 1000), text: bothStreams(each) });
    const isUnverified = shown.verification === "UNVERIFIED";
    return page(
      {
        title: shown.summary,
        trail: shown.changeset_id,
        lead: facts(stateLabel(shown.state), when(shown.finished_at ?? shown.queued_at)),
        actions: action(shown, draft),
      },
      errorOf(draft),
      withAside(
        [
          rejection && whyReturned(rejection),
          isUnverified &&
            callout(
              "amber",
              h("strong", {}, "It landed without checks"),
              shown.reason && h("p.written", {}, shown.reason),
            ),
          notes.length > 0 &&
            callout(
              "quiet",
              notes.map((each) => h("p", {}, prose(each))),
            ),
          evidence.length > 0 && section({ title: "Checks" }, h("div.panel", {}, evidence.map(result))),
          files.length > 0 && section({ title: "Files", total: files.length }, list(files.map(fileRow))),
          section({ title: "History" }, eventList(history)),
        ],
        provenance(shown),
      ),
    );
  },
};

function provenance({ agent_id, model, task, approvers, branch, target, commit, tested_tree, retries }) {
  return properties(
    ["Agent", link("fleet", agent_id, person(agent_id))],
    ["Model", model],
    ["Task", task && link("board", task.id, `#${task.id} ${task.title}`)],
    ["Approved by", approvers.length > 0 && approvers.map((each) => h("div", {}, person(each)))],
    ["Branch", mono(branch)],
    ["Target", mono(target)],
    ["Commit", commit && mono(shortId(commit))],
    ["Tested tree", tested_tree && mono(shortId(tested_tree))],
    ["Retries", retries > 0 && retries],
  );
}

function whyReturned({ reason, hints, findings, hunks }) {
  const findingRow = (each) =>
    row({ href: address("findings", each.id) }, severity(each.severity), h("span.clip", {}, prose(each.explanation)));
  return [
    callout(
      "red",
      h("strong", {}, prose(reason)),
      hints.map((each) => h("p", {}, prose(each))),
    ),
    findings.length > 0 && section({ title: "Findings" }, list(findings.map(findingRow))),
    hunks.length > 0 && section({ title: "Conflicts" }, h("div.panel", {}, output("the merge", hunks.join("\n")))),
  ];
}

function action({ state, changeset_id: side }, draft) {
  const remove = async () => {
    await post("queue/remove", { side });
    announce("Taken out of the queue.");
  };
  const retry = async () => {
    const [refusal] = (await post("queue/retry", { side })).rejected;
    if (refusal) throw new ApiError({ ...refusal, message: refusal.reason });
    announce("Queued again.");
    location.hash = "#/queue";
  };
  if (state === "queued") return button(draft, "Take out of the queue", { key: state, onclick: acting(draft, remove) });
  const canRetry = ["returned", "failed", "removed"].includes(state);
  return canRetry && button(draft, "Queue again", { key: state, onclick: acting(draft, retry) });
}

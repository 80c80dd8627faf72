// One submission: its diff and evidence, approved or sent back in place.

import { ApiError, get, post } from "../app/api.js";
import { h } from "../app/dom.js";
import { announce } from "../app/state.js";
import { bothStreams, checkResult } from "../parts/code.js";
import { fileDiff, readDiff, tally } from "../parts/diff.js";
import { duration, shortId } from "../parts/format.js";
import { acting, button, draftOf, errorOf, field, isInUse } from "../parts/forms.js";
import { callout, calm, list, page, properties, section, withAside } from "../parts/layout.js";
import { badge, stateLabel } from "../parts/marks.js";
import { reviewRemark } from "../parts/rows.js";
import { facts, link, mono, person, prose, when } from "../parts/text.js";

const MAX_COMMENT_LENGTH = 20_000;

export const review = {
  async load({ id, previous }) {
    const view = await get("view/review", { submission_id: id });
    const { code } = view.submission;
    // A submission is of one commit, so its diff is fetched and described once.
    const changes = previous?.changes ?? (code && changesOf(code, await get("view/diff", { submission_id: id })));
    return { ...view, changes };
  },

  render({ submission, task, model, check_runs, reviews, changes }) {
    const { code, submitted_by, content, self_assessment, created_at } = submission;
    return page(
      {
        title: task.title,
        trail: `Submission ${submission.id}`,
        lead: facts(stateLabel(submission.status), person(submitted_by), when(created_at)),
      },
      withAside(
        [
          h(
            "div.explained",
            {},
            h("p.written.statement", {}, prose(content)),
            self_assessment && h("p.written.muted", {}, h("strong", {}, "Unsure of: "), prose(self_assessment)),
          ),
          reviews.length > 0 && section({ title: "Reviews" }, list(reviews.map(reviewRemark))),
          code && evidence(code),
          check_runs.length > 0 && ownRuns(check_runs),
          changes ?? calm("This submission has no code."),
        ],
        [
          verdict(submission),
          properties(
            ["Task", link("board", task.id, `#${task.id}`)],
            ["Model", model],
            ["Branch", code && mono(code.branch)],
            ["Commit", code && mono(shortId(code.commit))],
            ["Removes", code?.deleted.length > 0 && code.deleted.map((each) => h("div.mono", {}, each))],
          ),
        ],
      ),
    );
  },
};

function evidence({ checks }) {
  const result = ({ name, passed, output }) => checkResult({ name, passed, text: output });
  return section(
    { title: "Checks", aside: h("span.small.faint", {}, "Run by Accord on this commit") },
    checks.length
      ? h("div.panel", {}, checks.map(result))
      : calm("No check ran on this commit. Name one: `accord checks set test -- COMMAND`"),
  );
}

function ownRuns(runs) {
  const result = (run) =>
    checkResult({
      key: run.check_id,
      name: run.command,
      passed: run.passed,
      note: duration(run.duration_seconds),
      text: bothStreams(run),
    });
  return section(
    { title: "The author's own runs", aside: h("span.small.faint", {}, "The gate does not count these") },
    h("div.panel", {}, runs.map(result)),
  );
}

function changesOf(code, { text, is_cut }) {
  const files = readDiff(text);
  const total = (kind) => files.reduce((sum, each) => sum + each[kind], 0);
  const rest = `This diff is too long to show whole. Read the rest with \`git diff ${shortId(code.base)} ${shortId(code.commit)}\`.`;
  return section(
    { title: "Changes", total: files.length, aside: tally({ added: total("added"), removed: total("removed") }) },
    is_cut && callout("amber", h("p", {}, prose(rest))),
    files.map((each) => fileDiff(each, code.outside_scopes.includes(each.path) && badge("amber", "Outside its plan"))),
  );
}

function verdict({ id, status, escalated, code }) {
  const draft = draftOf(`submission-${id}`);
  if (status !== "pending" && !isInUse(draft, "comments")) return null;
  const onsubmit = acting(draft, async ({ comments = "" }, { submitter }) => {
    const isApproval = submitter.name === "approve";
    if (!isApproval && !comments.trim()) throw new ApiError({ message: "Say what to change." });
    await post("review/post", { submission_id: id, verdict: submitter.name, comments });
    announce(isApproval ? "Approved." : "Sent back to its author.");
  });
  return h(
    "form.panel.form.verdict",
    { onsubmit, "aria-label": "Your review" },
    status !== "pending" && callout("amber", "This was reviewed or withdrawn while you were writing."),
    field(draft, "comments", "Comments", {
      rows: 4,
      maxlength: MAX_COMMENT_LENGTH,
      placeholder: "Needed to send it back",
    }),
    errorOf(draft),
    h(
      "div.form-actions",
      {},
      button(draft, "Send back", { name: "request_changes" }),
      button(draft, "Approve", { name: "approve", class: "primary" }),
    ),
    h(
      "p.small.faint",
      {},
      escalated && "Only you can review this. ",
      code ? "Approving queues this commit to land." : "Approving finishes the task.",
    ),
  );
}

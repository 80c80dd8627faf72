// One task: what it asks for, what it waits for, and what has happened to it.

import { get } from "../app/api.js";
import { h } from "../app/dom.js";
import { eventList } from "../parts/events.js";
import { list, page, properties, section, withAside } from "../parts/layout.js";
import { stateLabel } from "../parts/marks.js";
import { reviewRemark, taskRow } from "../parts/rows.js";
import { address, link, person, prose, when } from "../parts/text.js";

const PRIORITIES = { 1: "Urgent", 2: "Normal", 3: "Low" };

export const task = {
  load: ({ id }) => get("view/task", { task_id: id }),

  render({ task: shown, needs, needed_by, pending_submission, reviews, history }) {
    const related = (title, tasks) => tasks.length > 0 && section({ title }, list(tasks.map(taskRow)));
    const actions =
      pending_submission && h("a.button.primary", { href: address("reviews", pending_submission) }, "Review it");
    return page(
      { title: shown.title, trail: `Task ${shown.id}`, actions },
      withAside(
        [
          shown.description && h("p.written.statement", {}, prose(shown.description)),
          shown.summary && section({ title: "What was done" }, h("p.written", {}, prose(shown.summary))),
          related("Needs", needs),
          related("Needed by", needed_by),
          reviews.length > 0 && section({ title: "Reviews" }, list(reviews.map(reviewRemark))),
          section({ title: "History" }, eventList(history)),
        ],
        properties(
          ["Status", stateLabel(shown.status)],
          ["Held by", shown.claimed_by && link("fleet", shown.claimed_by, person(shown.claimed_by))],
          ["Priority", PRIORITIES[shown.priority]],
          ["Role", shown.role !== "any" && shown.role],
          ["Round", shown.iteration > 0 && shown.iteration + 1],
          ["Scopes", shown.scopes?.map(({ kind, key }) => h("div.mono", {}, `${kind}:${key}`))],
          ["Updated", when(shown.updated_at)],
        ),
      ),
    );
  },
};

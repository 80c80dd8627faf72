// A project's tasks, as columns or as a graph of what waits for what.

import { get } from "../app/api.js";
import { h } from "../app/dom.js";
import { currentProject } from "../app/state.js";
import { count, number } from "../parts/format.js";
import { draftOf, filter, passes } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { empty, footnote, noProject, page, projectPicker } from "../parts/layout.js";
import { badge, stateLabel } from "../parts/marks.js";
import { address, person } from "../parts/text.js";
import { taskGraph } from "./task-graph.js";

const COLUMNS = [
  { state: "open", holds: ["open"] },
  { state: "in_progress", holds: ["claimed", "in_progress"] },
  { state: "in_review", holds: ["in_review"] },
  { state: "landing", holds: ["landing"] },
  { state: "done", holds: ["done", "cancelled"] },
];
const FILTER_FROM = 20;

const search = draftOf("board");

const sum = (values) => values.reduce((total, each) => total + (each ?? 0), 0);

export const board = {
  load: ({ overview }) => currentProject(overview) && get("view/board", { project_id: currentProject(overview).id }),

  render(data, { query }) {
    if (!data) return noProject("Board");
    const { project, counts, cards } = data;
    const isGraph = query.get("as") === "graph";
    const total = sum(Object.values(counts));
    const hasFilter = total >= FILTER_FROM || search.values.text;
    const matching = cards.filter((each) => passes(search, `#${each.id}`, each.title, each.claimed_by));
    const text = "Add them one at a time, or all at once with `accord project plan FILE`.";
    return page(
      {
        title: "Board",
        lead: [
          h("span.clip", { title: project.goal }, project.goal),
          total > 0 && progress(counts.done ?? 0, total - (counts.cancelled ?? 0)),
        ],
        actions: [projectPicker(), !isGraph && hasFilter && filter(search, "Filter tasks"), layouts(isGraph)],
        isWide: true,
      },
      total === 0 && empty({ symbol: "board", title: "No tasks yet", text, command: 'accord task add "TITLE"' }),
      total > 0 &&
        (isGraph
          ? taskGraph(cards)
          : h(
              "div.columns",
              {},
              COLUMNS.map((each) => column(each, matching, counts)),
            )),
      total > cards.length &&
        footnote(`Not shown: ${count(total - cards.length, "task")}. \`accord task list\` pages through them all.`),
    );
  },
};

function progress(done, total) {
  return h(
    "span.labelled.progress",
    {},
    h("progress", { max: total || 1, value: done, "aria-label": "Tasks done" }),
    `${number(done)} of ${number(total)} done`,
  );
}

function layouts(isGraph) {
  return h(
    "div.segments",
    {},
    h("a", { href: "#/board", "aria-current": !isGraph && "true" }, icon("board"), "Columns"),
    h("a", { href: "#/board?as=graph", "aria-current": isGraph && "true" }, icon("graph"), "Graph"),
  );
}

function column({ state, holds }, cards, counts) {
  const total = sum(holds.map((each) => counts[each]));
  return h(
    "section.column",
    { "aria-labelledby": `column-${state}` },
    h("h2", {}, h("span", { id: `column-${state}` }, stateLabel(state)), h("span.total", {}, number(total))),
    h("ul", {}, cards.filter((each) => holds.includes(each.status)).map(card)),
  );
}

function card(task) {
  const isWaiting = task.status === "open" && task.unmet > 0;
  const isOver = task.status === "done" || task.status === "cancelled";
  return h(
    "li",
    { key: task.id },
    h(
      "a.card",
      { href: address("board", task.id), class: isWaiting ? "waiting" : task.status },
      h("span.card-title", {}, task.title),
      h(
        "span.card-foot",
        {},
        h("span.id", {}, `#${task.id}`),
        task.priority === 1 && !isOver && badge("red", "Urgent"),
        task.iteration > 0 && !isOver && badge("amber", `Round ${task.iteration + 1}`),
        task.status === "cancelled" && badge("quiet", "Cancelled"),
        h("span.grow"),
        task.claimed_by && person(task.claimed_by),
        task.status === "open" && h("span.faint", {}, isWaiting ? `Waits for ${count(task.unmet, "task")}` : "Ready"),
      ),
    ),
  );
}

// How a project went: reviews, collisions, time in the queue, and results by agent and by model.

import { get } from "../app/api.js";
import { h } from "../app/dom.js";
import { currentProject } from "../app/state.js";
import { byName, count, duration, number, percent, words } from "../parts/format.js";
import { calm, figures, list, noProject, page, projectPicker, row, section, table } from "../parts/layout.js";
import { address, nothing, person } from "../parts/text.js";

const MEASURES = {
  tasks_completed: "Tasks done",
  changes_landed: "Landed",
  changes_returned: "Returned",
  submissions: "Submitted",
  changes_requested_received: "Sent back",
  reviews_given: "Reviews given",
};
const MOMENTS = { plan: "As a plan", worktree: "In a worktree", landing: "On landing" };

export const retrospective = {
  load: ({ overview }) =>
    currentProject(overview) && get("project/retrospective", { project_id: currentProject(overview).id }),

  render(data) {
    if (!data) return noProject("Retrospective");
    const { project, agents, models, hotspots, collisions } = data;
    const kinds = Object.entries(collisions.by_kind).sort(([, one], [, other]) => other - one);
    return page(
      { title: "Retrospective", lead: h("span.clip", { title: project.goal }, project.goal), actions: projectPicker() },
      summary(data),
      collisions.total > 0 &&
        h(
          "div.halves",
          {},
          section(
            { title: "Collisions by kind", total: collisions.total },
            bars(kinds.map(([kind, total]) => [words(kind), total])),
          ),
          section(
            { title: "Where they were caught" },
            bars(Object.entries(MOMENTS).map(([key, name]) => [name, collisions.caught_at[key] ?? 0])),
          ),
        ),
      hotspots.length > 0 && section({ title: "Sent back most" }, list(hotspots.map(hotspot))),
      models.length > 0 && results("Model", models, (each) => each.model),
      agents.length
        ? results(
            "Agent",
            agents.toSorted((one, other) => byName(one.agent_id, other.agent_id)),
            (each) => person(each.agent_id),
          )
        : calm("No agent has handed in work yet. One starts with `accord task next`."),
    );
  },
};

function summary({ totals, queue }) {
  const finished = queue.landed + queue.returned;
  return figures(
    { name: "Tasks done", value: number(totals.done), note: `of ${number(totals.tasks)}` },
    {
      name: "Sent back",
      value: totals.reviews ? percent(totals.review_bounce_rate) : nothing(),
      note: `of ${count(totals.reviews, "review")}`,
    },
    {
      name: "Own checks passed",
      value: totals.check_runs ? percent(totals.check_pass_rate) : nothing(),
      note: `of ${count(totals.check_runs, "run")}`,
    },
    {
      name: "Median time in queue",
      value: finished ? duration(queue.median_seconds) : nothing(),
      note: finished ? `longest ${duration(queue.longest_seconds)}` : null,
    },
  );
}

function bars(entries) {
  const most = Math.max(...entries.map(([, value]) => value), 1);
  const bar = ([name, value]) =>
    h(
      "div",
      { key: name },
      h("dt", {}, name),
      h("dd", {}, h("span.bar", { style: { "--share": value / most } }), number(value)),
    );
  return h("dl.panel.bars", {}, entries.map(bar));
}

function hotspot({ id, title, iterations }) {
  return row(
    { href: address("board", id) },
    h("span.id", {}, `#${id}`),
    h("span.clip.grow", {}, title),
    h("span.muted.numeric", {}, count(iterations, "time")),
  );
}

function results(noun, rows, nameOf) {
  const title = `By ${noun.toLowerCase()}`;
  const cells = (each) => [
    nameOf(each),
    ...Object.keys(MEASURES).map((key) => (each[key] ? number(each[key]) : nothing("0"))),
  ];
  return section(
    { title },
    table(`Results ${title.toLowerCase()}`, [noun, ...Object.values(MEASURES)], rows.map(cells)),
  );
}

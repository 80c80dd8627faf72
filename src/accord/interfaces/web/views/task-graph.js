// The board as a graph of what waits for what.

import { h } from "../app/dom.js";
import { redraw } from "../app/state.js";
import { calm, section } from "../parts/layout.js";
import { stateIcon } from "../parts/marks.js";
import { address } from "../parts/text.js";
import { NODE, layOut } from "./graph-layout.js";

const layouts = new WeakMap(); // The page is drawn more often than it is fetched.
let pointedAt = null;

export function taskGraph(cards) {
  const tasks = new Map(cards.toSorted((one, other) => one.id - other.id).map((each) => [each.id, each]));
  const needsOf = (task) => task.depends_on.filter((id) => tasks.has(id));
  const needed = new Set(cards.flatMap(needsOf));
  const isLinked = (task) => needed.has(task.id) || needsOf(task).length > 0;
  const linked = [...tasks.values()].filter(isLinked);
  const loose = [...tasks.values()].filter((each) => !isLinked(each));
  if (linked.length && !layouts.has(cards))
    layouts.set(cards, layOut(new Map(linked.map((each) => [each.id, needsOf(each)]))));
  return [
    linked.length
      ? drawing(layouts.get(cards), tasks)
      : calm("No task waits for another. `accord task edit` adds a dependency."),
    loose.length > 0 &&
      section(
        { title: "Independent", total: loose.length },
        h(
          "div.loose",
          {},
          loose.map((each) => node(each)),
        ),
      ),
  ];
}

function drawing({ nodes, edges, width, height }, tasks) {
  const inReadingOrder = [...nodes].sort(([, one], [, other]) => one.x - other.x || one.y - other.y);
  const size = { width: `${NODE.width}px`, height: `${NODE.height}px` };
  return h(
    "div.panel.scrolls.graph",
    { role: "group", "aria-label": "Graph of dependencies" },
    h(
      "div.graph-canvas",
      { style: { width: `${width}px`, height: `${height}px` } },
      h(
        "svg",
        { width, height, "aria-hidden": "true" },
        edges.map((each) => edge(each, tasks)),
      ),
      inReadingOrder.map(([id, { x, y }]) =>
        node(tasks.get(id), { ...size, left: `${x}px`, top: `${y - NODE.height / 2}px` }),
      ),
    ),
  );
}

function edge({ from, to, points }, tasks) {
  const steps = points.slice(1).map((point, index) => {
    const { x, y } = points[index];
    const middle = (x + NODE.width + point.x) / 2;
    return `H${x + NODE.width}C${middle} ${y} ${middle} ${point.y} ${point.x} ${point.y}`;
  });
  const kinds = [tasks.get(from).status === "done" && "met", [from, to].includes(pointedAt) && "lit"];
  const d = `M${points[0].x + NODE.width} ${points[0].y}${steps.join("")}m-5 -3.5l5 3.5l-5 3.5`;
  return h("path.edge", { key: `${from} ${to}`, class: kinds.filter(Boolean).join(" "), d });
}

function node(task, style) {
  const point = (id) => () => {
    pointedAt = id;
    redraw();
  };
  const pointing = {
    onmouseenter: point(task.id),
    onfocus: point(task.id),
    onmouseleave: point(null),
    onblur: point(null),
  };
  const standing = task.claimed_by ?? (task.status === "open" && (task.unmet ? "Waiting" : "Ready"));
  return h(
    "a.card.node",
    {
      key: task.id,
      href: address("board", task.id),
      class: task.status === "open" && task.unmet ? "waiting" : task.status,
      title: task.title,
      style,
      ...pointing,
    },
    h("span.card-title", {}, task.title),
    h(
      "span.labelled.node-foot",
      {},
      stateIcon(task.status),
      h("span.clip", {}, [`#${task.id}`, standing].filter(Boolean).join(" · ")),
    ),
    task.depends_on.length > 0 && h("span.unseen", {}, `Needs ${task.depends_on.map((id) => `#${id}`).join(", ")}`),
  );
}

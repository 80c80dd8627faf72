// Who collides with whom: the agents stand in a ring, and a line joins each pair that has a finding.
//
// Every link here is also a row on the page, so the keyboard passes the map by.

import { h } from "../app/dom.js";
import { redraw } from "../app/state.js";
import { count, shortened, words } from "../parts/format.js";
import { severityTone } from "../parts/marks.js";
import { address } from "../parts/text.js";

const WIDTH = 420;
const RADIUS = 104;
const TOP = 44;
const MOST_BYSTANDERS = 48; // In a larger fleet, only those who collide are drawn.
const LABEL_LENGTH = 14;

let spotlight = []; // One name, or the two ends of a line.

/** Props for anything that should light up part of the map when it is pointed at. */
export function lights(...names) {
  const set = (value) => () => {
    spotlight = value;
    redraw();
  };
  return { onmouseenter: set(names), onfocus: set(names), onmouseleave: set([]), onblur: set([]) };
}

addEventListener("hashchange", () => (spotlight = []));

export function collisionMap({ agents, collisions, target }) {
  const involved = new Set(collisions.flatMap((each) => [each.one, each.other]));
  const shown = agents.length > MOST_BYSTANDERS ? agents.filter((each) => involved.has(each.id)) : agents;
  const { spots, centre, height, radius } = placeInRing(shown);
  spots.set(null, { x: centre.x, y: centre.y - radius });

  const ends = (each) => [each.one, each.other ?? target];
  const lit = collisions.filter((each) => spotlight.length && spotlight.every((name) => ends(each).includes(name)));
  const isDim = (name) => lit.length > 0 && !lit.some((each) => ends(each).includes(name));
  return h(
    "svg.map",
    { viewBox: `0 0 ${WIDTH} ${height}`, role: "group", "aria-label": "Map of collisions" },
    h("ellipse.map-ring", { cx: centre.x, cy: centre.y, rx: RADIUS, ry: radius }),
    // The worst are drawn last, on top.
    collisions.toReversed().map((each) => line(each, ends(each), spots, centre, lit.length > 0 && !lit.includes(each))),
    target && targetMark(target, spots.get(null), isDim(target)),
    shown.map((each) => dot(each, spots.get(each.id), isDim(each.id), shown.length > 16)),
  );
}

/** Evenly spaced in height, not in angle, so that level labels never overlap. */
function placeInRing(agents) {
  const perSide = Math.ceil(agents.length / 2);
  const step = Math.max(17, Math.min(96, 212 / perSide));
  const span = Math.max(perSide * step, 2 * RADIUS - 16);
  const centre = { x: WIDTH / 2, y: TOP + span / 2 };
  const radius = span / 2 + 8;
  const spots = new Map();
  agents.forEach((agent, index) => {
    const isRight = index < perSide;
    const rank = isRight ? index : 2 * perSide - 1 - index;
    const offset = (rank - (perSide - 1) / 2) * step;
    const reach = RADIUS * Math.sqrt(1 - (offset / radius) ** 2);
    spots.set(agent.id, { x: centre.x + (isRight ? reach : -reach), y: centre.y + offset, isRight });
  });
  return { spots, centre, radius, height: TOP + span + 20 };
}

function line(collision, names, spots, centre, isDim) {
  const [from, to] = [spots.get(collision.one), spots.get(collision.other)];
  const pull = Math.min(0.75, 0.2 + Math.hypot(from.x - to.x, from.y - to.y) / 300);
  const bend = (axis) => ((from[axis] + to[axis]) / 2) * (1 - pull) + centre[axis] * pull;
  const d = `M${from.x} ${from.y}Q${bend("x")} ${bend("y")} ${to.x} ${to.y}`;
  const label = `${names.join(" and ")}: ${count(collision.findings, "finding")}, at worst ${words(collision.severity).toLowerCase()}`;
  return h(
    "a.map-line",
    {
      key: JSON.stringify([collision.one, collision.other]),
      class: `${severityTone(collision.severity)} ${isDim ? "dim" : ""}`,
      href: address("findings", collision.worst),
      tabindex: -1,
      ...lights(...names),
    },
    h("title", {}, label),
    h("path.map-reach", { d }),
    h("path.map-stroke", { d }),
  );
}

function dot(agent, { x, y, isRight }, isDim, isCrowded) {
  const tone = agent.severity ? severityTone(agent.severity) : "clear";
  return h(
    "a.map-agent",
    {
      key: agent.id,
      class: `${tone} ${isDim ? "dim" : ""}`,
      href: address("fleet", agent.id),
      tabindex: -1,
      ...lights(agent.id),
    },
    h("title", {}, agent.id),
    h("circle", { cx: x, cy: y, r: (isCrowded ? 4 : 6) - (agent.severity ? 0 : 1) }),
    h(
      "text",
      { x: x + (isRight ? 13 : -13), y, "text-anchor": isRight ? "start" : "end" },
      shortened(agent.id, LABEL_LENGTH),
    ),
  );
}

function targetMark(target, { x, y }, isDim) {
  return h(
    "g.map-target",
    { class: isDim ? "dim" : null },
    h("title", {}, `${target}, the branch that work lands on`),
    h("rect", { x: x - 4.5, y: y - 4.5, width: 9, height: 9, rx: 2 }),
    h("text", { x, y: y - 16, "text-anchor": "middle" }, shortened(target, 2 * LABEL_LENGTH)),
  );
}

export function mapLegend() {
  const item = (level) => h("span.legend-item", { class: severityTone(level) }, h("span", {}, words(level)));
  return h("div.legend", { "aria-hidden": "true" }, ["HIGH", "MEDIUM", "LOW"].map(item));
}

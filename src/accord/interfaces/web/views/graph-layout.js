// Place tasks in layers from left to right, so that each stands after all that it needs.

export const NODE = { width: 168, height: 72 };
const GAP = { x: 40, y: 12 };
const LANE_HEIGHT = 2;

const mean = (values) => values.reduce((total, each) => total + each, 0) / values.length;

/** `needs` maps each id to the ids that it depends on. An edge's `points` are where it passes through each layer. */
export function layOut(needs) {
  const { layers, nodes, edges } = inLayers(needs);
  // The roots start in the order of what follows them. A second pass draws each towards where those ended up.
  layers.forEach((layer) => settle(layer, (each) => each.before));
  settle(layers[0], (each) => each.after);
  layers.slice(1).forEach((layer) => settle(layer, (each) => each.before));

  const all = layers.flat();
  const top = all.reduce((least, each) => Math.min(least, each.y - each.height / 2), Infinity);
  for (const each of all) Object.assign(each, { x: each.depth * (NODE.width + GAP.x), y: each.y - top });
  const height = all.reduce((most, each) => Math.max(most, each.y + each.height / 2), 0);
  return { nodes, edges, height, width: layers.length * (NODE.width + GAP.x) - GAP.x };
}

/** An edge that skips a layer gets a lane in it, so that it passes between the tasks there and not behind them. */
function inLayers(needs) {
  const [layers, nodes, lanes, edges] = [[], new Map(), new Map(), []];
  const add = (depth, height) => {
    const slot = { depth, height, y: 0, before: [], after: [] };
    (layers[depth] ??= []).push(slot);
    return slot;
  };
  const nodeOf = (id) => {
    if (!nodes.has(id))
      nodes.set(id, add(Math.max(-1, ...needs.get(id).map((each) => nodeOf(each).depth)) + 1, NODE.height));
    return nodes.get(id);
  };
  const laneOf = (id, depth) => {
    const key = `${id} ${depth}`;
    if (!lanes.has(key)) lanes.set(key, add(depth, LANE_HEIGHT));
    return lanes.get(key);
  };
  for (const [to, sources] of needs) {
    const end = nodeOf(to);
    for (const from of sources) {
      const points = [nodeOf(from)];
      while (points.at(-1).depth < end.depth - 1) points.push(laneOf(from, points.at(-1).depth + 1));
      points.push(end);
      points.slice(1).forEach((slot, index) => {
        slot.before.push(points[index]);
        points[index].after.push(slot);
      });
      edges.push({ from, to, points });
    }
  }
  return { layers, nodes, edges };
}

/** Put each slot level with its neighbours, as nearly as it can be without overlapping the others. */
function settle(layer, neighboursOf) {
  for (const slot of layer)
    slot.wish = neighboursOf(slot).length ? mean(neighboursOf(slot).map((each) => each.y)) : slot.y;
  layer.sort((one, other) => one.wish - other.wish);
  const runs = []; // Slots that touch move as one, to where they wish to be on average.
  for (const slot of layer) {
    let run = stacked([slot]);
    while (runs.length && runs.at(-1).bottom + GAP.y > run.top) run = stacked([...runs.pop().slots, ...run.slots]);
    runs.push(run);
  }
}

function stacked(slots) {
  let length = 0;
  for (const slot of slots) {
    slot.y = length + slot.height / 2;
    length += slot.height + GAP.y;
  }
  const top = mean(slots.map((slot) => slot.wish - slot.y));
  for (const slot of slots) slot.y += top;
  return { slots, top, bottom: top + length - GAP.y };
}

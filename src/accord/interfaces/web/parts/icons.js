// Line icons, on a grid of 16.

import { h } from "../app/dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const CIRCLE = ring(8, 8, 5.75);

const PATHS = {
  fleet: `${ring(8, 3.75, 1.75)}${ring(3.5, 11.75, 1.75)}${ring(12.5, 11.75, 1.75)}M7 5.5l-2.6 4.5M9 5.5l2.6 4.5M5.5 11.75h5`,
  findings: "M8 2.25l6.25 11H1.75zM8 6.75v2.5M8 11.2v.05",
  board: "M2.25 2.75h4.5v10.5h-4.5zM9.25 2.75h4.5v6.5h-4.5z",
  reviews: `M1.5 8C3 5 5.2 3.5 8 3.5S13 5 14.5 8C13 11 10.8 12.5 8 12.5S3 11 1.5 8z${ring(8, 8, 1.75)}`,
  queue: `${ring(4.25, 3.5, 1.5)}${ring(4.25, 12.5, 1.5)}${ring(12, 9, 1.5)}M4.25 5v6M4.5 5c.5 2.75 2.75 4 6 4`,
  session: `${CIRCLE}M6.75 5.75v4.5L10.25 8z`,
  timeline: `${CIRCLE}M8 5v3.25l2 1.25`,
  decisions: "M2.25 3.25h11.5v8H7.5l-3 2.5v-2.5H2.25z",
  retrospective: "M3.25 13.25V9M8 13.25V2.75M12.75 13.25V6.25",
  graph: "M1.75 6.25h4v3.5h-4zM10.25 2.25h4v3.5h-4zM10.25 10.25h4v3.5h-4zM5.75 8H8M10.25 4H8v8h2.25",
  light: `${ring(8, 8, 2.75)}M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7`,
  dark: "M13.5 9.5A5.75 5.75 0 1 1 6.5 2.5a5 5 0 0 0 7 7z",
  keyboard: "M1.75 3.75h12.5v8.5H1.75zM5.5 9.75h5M4.75 6.5h.01M8 6.5h.01M11.25 6.5h.01",
  leave: "M6.5 2.75H2.75v10.5H6.5M6.75 8h7M11 5.25L13.75 8 11 10.75",
  check: "M3.25 8.5l3 3 6.5-7",
  cross: "M4.25 4.25l7.5 7.5M11.75 4.25l-7.5 7.5",
  chevron: "M6.25 4l4 4-4 4",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  spinner: "M8 2.25A5.75 5.75 0 1 1 2.25 8",
  empty: CIRCLE,
  quarter: `${CIRCLE}M8 8V5.5A2.5 2.5 0 0 1 10.5 8z`,
  half: `${CIRCLE}M8 5.5a2.5 2.5 0 0 1 0 5zM9.2 6.5v3`,
  target: `${CIRCLE}${ring(8, 8, 2)}${ring(8, 8, 0.7)}`,
  onward: `${CIRCLE}M5.5 8h5M8.5 6l2 2-2 2`,
  done: `${CIRCLE}M5.6 8.2l1.7 1.7 3.1-3.5`,
  failed: `${CIRCLE}M6.1 6.1l3.8 3.8M9.9 6.1l-3.8 3.8`,
  dropped: `${CIRCLE}M5.75 8h4.5`,
};

export function icon(name, tone) {
  return h(
    "svg.icon",
    { class: [`icon-${name}`, tone].join(" "), viewBox: "0 0 16 16", "aria-hidden": "true" },
    h("path", { d: PATHS[name] }),
  );
}

export function logo() {
  return h(
    "svg.logo",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    h("rect", { width: 24, height: 24, rx: 6 }),
    h("path", { d: "M7 18c0-5 5-4 5-9V6m5 12c0-5-5-4-5-9" }),
  );
}

// What the whole page shares, and the signals by which its parts ask for work.

export const app = {
  overview: null,
  page: null, // What is on show: { route, data, error }.
  problem: null, // Why the last refresh failed, while older data is on show.
  connection: "connecting", // Then "live" or "lost".
  chosenProject: undefined,
  usualProject: undefined, // Settled on arrival at a page, so that a new project does not take the page over.
  notice: null,
};

const NOTICE_MS = 5000;

const signals = new EventTarget();
let noticeTimer;

export const on = (name, listener) => signals.addEventListener(name, listener);
export const emit = (name) => signals.dispatchEvent(new Event(name));
export const redraw = () => emit("redraw");
export const refresh = () => emit("refresh");

export function currentProject(overview = app.overview) {
  const id = app.chosenProject ?? app.usualProject;
  return overview.projects.find((each) => each.id === id) ?? overview.projects[0] ?? null;
}

export function announce(text) {
  app.notice = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => {
    app.notice = null;
    redraw();
  }, NOTICE_MS);
  redraw();
}

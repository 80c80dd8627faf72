// Fetch the page that the address names, and fetch it again whenever it may have changed.

import { setClock } from "../parts/format.js";
import { get, hasToken } from "./api.js";
import { arrive, depart } from "./places.js";
import { currentRoute } from "./routes.js";
import { app, on, redraw } from "./state.js";
import { follow } from "./stream.js";

const REST_MS = 600; // Between refreshes, however busy the fleet.
const UNPROMPTED_MS = 20_000; // A lease runs out with no event, and a hidden tab hears of none.

let latestLoad = 0;
let isRefreshing = false;
let isStale = false;
let listening = null;

export async function loadPage() {
  const route = currentRoute();
  const load = ++latestLoad;
  const shown = app.page?.route.address === route.address ? app.page : null;
  const page = { route, data: null, error: null };
  let { overview } = app;
  document.body.classList.toggle("is-loading", !shown);
  try {
    overview = await get("view/overview");
    setClock(overview.now);
    if (!shown || app.usualProject === undefined) app.usualProject = overview.projects[0]?.id;
    page.data = await route.view.load({ ...route, overview, previous: shown?.data });
  } catch (error) {
    page.error = error;
  }
  if (load !== latestLoad || !hasToken()) return;
  document.body.classList.remove("is-loading");
  app.overview = overview;
  show(page, shown);
}

function show(page, shown) {
  const keepsOldData = page.error && shown && !shown.error;
  const from = app.page?.route.address;
  if (!shown && from) depart(from);
  app.problem = keepsOldData ? page.error : null;
  app.page = keepsOldData ? shown : page;
  redraw();
  if (!shown && from) arrive(page.route.address);
}

async function refreshSoon() {
  isStale = true;
  if (isRefreshing) return;
  isRefreshing = true;
  try {
    while (isStale && hasToken()) {
      isStale = false;
      await loadPage();
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
    }
  } finally {
    isRefreshing = false;
  }
}

export async function startLoading() {
  stopLoading();
  const { signal } = (listening = new AbortController());
  await loadPage();
  follow({ after: () => app.overview?.last_event ?? 0, onChange: refreshSoon, onConnection, signal });
}

export function stopLoading() {
  listening?.abort();
  listening = null;
}

function onConnection(connection) {
  app.connection = connection;
  redraw();
  refreshSoon(); // To catch up or, if the token was revoked, to learn so.
}

on("refresh", loadPage);
setInterval(refreshSoon, UNPROMPTED_MS);
// A browser has six connections to a server, and a few forgotten tabs would hold them all.
document.addEventListener("visibilitychange", () => (document.hidden || !hasToken() ? stopLoading() : startLoading()));

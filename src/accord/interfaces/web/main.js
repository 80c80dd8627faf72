// Start the dashboard: sign in, then keep the page that the address names up to date.

import { hasToken } from "./app/api.js";
import { h, render } from "./app/dom.js";
import { listenForKeys } from "./app/keys.js";
import { loadPage, startLoading, stopLoading } from "./app/loading.js";
import { shell } from "./app/shell.js";
import { signInFromAddress, signInPage } from "./app/sign-in.js";
import { app, on, redraw } from "./app/state.js";
import { applyTheme } from "./app/theme.js";

const CLOCK_TICK_MS = 1000;

const root = document.getElementById("root");
let isDrawing = false;

async function followAddress() {
  await signInFromAddress();
  if (hasToken()) loadPage();
  else redraw();
}

function draw() {
  if (isDrawing) return queueMicrotask(draw); // Removing the focused element runs its blur handler at once.
  isDrawing = true;
  try {
    render(root, hasToken() ? shell() : h("div", { key: "sign-in" }, signInPage()));
  } finally {
    isDrawing = false;
  }
}

on("redraw", draw);
on("signed-in", () => {
  app.page = null;
  startLoading();
});
on("signed-out", () => {
  stopLoading();
  redraw();
});

applyTheme();
listenForKeys();
addEventListener("hashchange", followAddress);
setInterval(() => document.hidden || redraw(), CLOCK_TICK_MS);

if (!(await signInFromAddress()) && hasToken()) startLoading();
redraw();

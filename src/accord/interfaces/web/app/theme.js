// Light or dark: the system's choice, until someone picks the other.

import { redraw } from "./state.js";

const THEME = "accord.theme";

const systemTheme = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

export const otherTheme = () => ((localStorage.getItem(THEME) ?? systemTheme()) === "dark" ? "light" : "dark");

export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(THEME) ?? "";
}

export function toggleTheme() {
  const theme = otherTheme();
  if (theme === systemTheme()) localStorage.removeItem(THEME);
  else localStorage.setItem(THEME, theme);
  applyTheme();
  redraw();
}

// Remember where someone was on each page, so that going back to a list returns to the same row.

const places = new Map();

history.scrollRestoration = "manual";

export function depart(address) {
  const link = document.activeElement?.closest("main a")?.getAttribute("href");
  places.set(address, { top: scrollY, link });
}

export function arrive(address) {
  const { top = 0, link } = places.get(address) ?? {};
  const row = link && document.querySelector(`main a[href="${CSS.escape(link)}"]:not([tabindex="-1"])`);
  document.querySelector("nav [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  scrollTo(0, top);
  (row || document.querySelector("h1"))?.focus({ preventScroll: true });
}

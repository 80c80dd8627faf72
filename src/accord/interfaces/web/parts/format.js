// Numbers, times and codes, in words.

const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
];

let clockAhead = 0;

/** Ages are by the store's clock, which may not be this machine's. */
export function setClock(now) {
  clockAhead = Date.parse(now) - Date.now();
}

export const secondsSince = (at) => Math.max(0, (Date.now() + clockAhead - Date.parse(at)) / 1000);

export function age(at) {
  const seconds = secondsSince(at);
  const [unit, length] = UNITS.find(([, each]) => seconds >= each) ?? [];
  return unit ? `${Math.floor(seconds / length)}${unit} ago` : "just now";
}

export function duration(seconds) {
  if (seconds > 0 && seconds < 0.1) return `${Math.ceil(1000 * seconds)}ms`;
  if (seconds < 10) return `${Number(seconds.toFixed(1))}s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m ${whole % 60}s`;
  return `${Math.floor(whole / 3600)}h ${Math.floor((whole % 3600) / 60)}m`;
}

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (rate) => `${Math.round(100 * rate)}%`;
export const dollars = (amount) => `$${amount.toFixed(2)}`;
export const shortId = (commit) => commit.slice(0, 8);

/** "FIX_CYCLE" becomes "Fix cycle". */
export function words(code) {
  const text = code.replace(/[_.]/g, " ").toLowerCase();
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function shortened(text, length) {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}

export const byName = new Intl.Collator("en", { numeric: true }).compare;

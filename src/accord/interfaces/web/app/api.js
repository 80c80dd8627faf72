// Call the server's operations, with the token that this tab holds.

import { emit } from "./state.js";

const TOKEN = "accord.token";
const READ_TIMEOUT_MS = 30_000;

export class ApiError extends Error {
  constructor({ code, message, hints = [] }) {
    super(message);
    this.code = code;
    this.hints = hints;
  }
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;
export const authorization = (token = sessionStorage.getItem(TOKEN)) => ({ Authorization: `Bearer ${token}` });

export function signIn(token) {
  sessionStorage.setItem(TOKEN, token);
  emit("signed-in");
}

export function signOut() {
  sessionStorage.removeItem(TOKEN);
  emit("signed-out");
}

export function get(operation, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null));
  return asSignedIn(`${operation}?${query}`, { signal: AbortSignal.timeout(READ_TIMEOUT_MS) });
}

export const post = (operation, body = {}) => asSignedIn(operation, json(body));

export const json = (body) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
});

export async function request(path, options) {
  let envelope;
  try {
    envelope = await (await fetch(`v1/${path}`, { cache: "no-store", ...options })).json();
  } catch {
    const hints = ["Check that `accord serve` is still running."];
    throw new ApiError({ code: "UNREACHABLE", message: "The server did not answer.", hints });
  }
  if (!envelope.ok) throw new ApiError(envelope.error);
  return envelope.data;
}

async function asSignedIn(path, options) {
  const token = sessionStorage.getItem(TOKEN);
  try {
    return await request(path, { ...options, headers: { ...options.headers, ...authorization(token) } });
  } catch (error) {
    if (error.code === "UNAUTHORIZED" && token === sessionStorage.getItem(TOKEN)) signOut();
    throw error;
  }
}

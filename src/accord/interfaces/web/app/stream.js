// Hear from the server whenever something changes. EventSource cannot send a token, so this reads the stream itself.

import { authorization } from "./api.js";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;

/** Runs until `signal` aborts. `after()` gives the last event that the page already knows. */
export async function follow({ after, onChange, onConnection, signal }) {
  let pause = FIRST_PAUSE_MS;
  while (!signal.aborted) {
    const openedAt = Date.now();
    let isRefused = true;
    try {
      const response = await fetch(`v1/events/stream?after=${after()}`, { headers: authorization(), signal });
      if (response.ok) {
        onConnection("live");
        await eachMessage(response.body, onChange);
        isRefused = false; // A proxy may end a stream after a while, and that is no outage.
      }
    } catch {
      // Reported below, unless the page itself hung up.
    }
    if (signal.aborted) return;
    if (isRefused) onConnection("lost");
    pause = Date.now() - openedAt > LONGEST_PAUSE_MS ? FIRST_PAUSE_MS : Math.min(2 * pause, LONGEST_PAUSE_MS);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

async function eachMessage(body, onMessage) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (unfinished + read.value).split("\n");
    unfinished = lines.pop();
    if (lines.some((line) => /^(data|event):/.test(line))) onMessage();
  }
}

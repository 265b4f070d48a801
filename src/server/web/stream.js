/** @import {RunEvent} from "./types.js" */
import { eventsUrl, getRun } from "./api.js";
import { parseJson } from "./values.js";

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 5000;

/**
 * Hands over each event of a run once, in order, however often the connection drops. A browser's own
 * reconnecting won't do: it gives up for good at the first error status, such as a proxy's 502.
 * @param {string} runId
 * @param {{onEvent(event: RunEvent): void, onConnection(isUp: boolean): void}} listener
 * @param {AbortSignal} signal
 */
export function watchRun(runId, listener, signal) {
  let lastId = 0;
  let delayMs = FIRST_DELAY_MS;
  /** @type {EventSource | undefined} */
  let source;

  function connect() {
    if (signal.aborted) return;
    source = new EventSource(eventsUrl(runId, lastId));
    source.addEventListener("open", () => listener.onConnection(true));
    source.addEventListener("message", (message) => receive(parseJson(message.data)));
    source.addEventListener("error", reconnect);
  }

  /** @param {RunEvent} event */
  function receive(event) {
    lastId = event.id;
    delayMs = FIRST_DELAY_MS;
    if (event.type === "ended") source?.close();
    listener.onEvent(event);
  }

  async function reconnect() {
    source?.close();
    listener.onConnection(false);
    // A stream does not say why it failed. An ordinary request notices a session that has ended.
    await Promise.allSettled([getRun(runId)]);
    setTimeout(connect, delayMs);
    delayMs = Math.min(delayMs * 2, LONGEST_DELAY_MS);
  }

  signal.addEventListener("abort", () => source?.close());
  connect();
}

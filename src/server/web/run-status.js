/** @import {Status} from "./parts.js" */
/** @import {Run, RunState} from "./types.js" */
import { counted, duration } from "./format.js";

/** @type {Record<RunState, Status>} */
const STATES = {
  queued: { label: "Queued", tone: "neutral", icon: "clock" },
  running: { label: "Running", tone: "accent", icon: "spinner" },
  waiting: { label: "Needs your answer", tone: "warning", icon: "question" },
  finished: { label: "Proves nothing", tone: "warning", icon: "question" },
  failed: { label: "Failed", tone: "warning", icon: "alert" },
  cancelled: { label: "Cancelled", tone: "neutral", icon: "stop" },
  interrupted: { label: "Interrupted", tone: "warning", icon: "alert" },
};

/** @param {Run} run */
export const isLive = (run) => ["queued", "running", "waiting"].includes(run.state);

/** @param {Run} run */
export const titleOf = (run) => (run.replay_of ? `Replay of ${run.replay_of.cx_id}` : run.name);

/**
 * Empty while it runs, and if it was interrupted: that is noticed only at the server's next start.
 * @param {Run} run
 */
export function durationOf({ state, created_at, ended_at }) {
  if (!ended_at || state === "interrupted") return "";
  return duration((Date.parse(ended_at) - Date.parse(created_at)) / 1000);
}

/**
 * @param {Run} run
 * @param {number} findings
 * @returns {Status}
 */
export function statusOf(run, findings) {
  const isReplay = run.kind === "replay";
  if (run.state === "finished" && run.exit_code === 0) {
    return {
      label: isReplay || findings === 0 ? "Held" : "As expected",
      tone: "good",
      icon: "check",
    };
  }
  if (run.state === "finished" && run.exit_code === 1) {
    const label = isReplay ? "Still broken" : `${counted(findings, "rule")} broken`;
    return { label, tone: "bad", icon: "cross" };
  }
  return STATES[run.state];
}

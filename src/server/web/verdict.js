// How a run ended, in a sentence, and what the user should know about it.
/** @import {Status} from "./parts.js" */
/** @import {Story} from "./story.js" */
/** @import {Problem, Replay} from "./types.js" */
import { h } from "./dom.js";
import { counted } from "./format.js";
import { callout, prose } from "./parts.js";

/** @typedef {Status & {text?: string, problems?: (Problem | null)[]}} Verdict */

const HELD = /** @type {const} */ ({ tone: "good", icon: "check" });
const BROKEN = /** @type {const} */ ({ tone: "bad", icon: "cross" });
const UNSURE = /** @type {const} */ ({ tone: "warning", icon: "question" });
const STOPPED = /** @type {const} */ ({ tone: "warning", icon: "alert" });

/**
 * @param {Replay} replay
 * @returns {Verdict}
 */
function judgeReplay({ verdict, times_run, times_broken, refused_step, sequences_around, reason }) {
  const replays = counted(times_run, "replay");
  if (verdict === "held") {
    const refusal = refused_step !== null && `Step ${refused_step + 1} is now refused.`;
    const around = `It also held in ${counted(sequences_around, "sequence")} around these steps.`;
    const text = [refusal, sequences_around > 0 && around].filter(Boolean).join(" ");
    return { ...HELD, label: `The rule held in ${replays}`, text };
  }
  if (verdict !== "broken")
    return { ...UNSURE, label: "The replay proves nothing", problems: [reason] };
  if (times_broken > 0)
    return { ...BROKEN, label: `Still broken in ${times_broken} of ${replays}` };
  const text = "The stored steps are now refused, but these, found close by, break the rule.";
  return { ...BROKEN, label: "Still broken", text };
}

/**
 * @param {Story} story
 * @returns {Verdict}
 */
function judgeSearch({ run, report, cases, effort }) {
  const problems = [run.error, ...(report?.problems ?? [])];
  const searched = report?.rules.filter(({ status }) => status !== "skipped").length ?? 0;
  if (run.exit_code === 1) {
    const verified = cases.filter(({ fix }) => fix?.verdict === "verified").length;
    const fixes = verified === 1 ? "1 fix is verified" : `${verified} fixes are verified`;
    const label = `${cases.length} of ${counted(searched, "rule")} broken`;
    return { ...BROKEN, label: verified > 0 ? `${label}, and ${fixes}` : label, problems };
  }
  if (run.exit_code !== 0) return { ...UNSURE, label: "This run proves nothing", problems };
  const label = cases.length > 0 ? "Only what you expect is broken" : "Every approved rule held";
  const text = `rook tried ${counted(effort.sequences, "sequence")}. A longer search may find more.`;
  return { ...HELD, label, text };
}

/**
 * @param {Story} story
 * @returns {Verdict | undefined}
 */
export function verdictOf(story) {
  const { state, error, kind } = story.run;
  const kept = story.cases.length > 0 ? "What it had found is below." : "It proves nothing.";
  if (story.isLive) return undefined;
  if (state === "failed") return { ...STOPPED, label: `The ${kind} failed`, problems: [error] };
  if (state === "cancelled") {
    const problems = error?.message === "interrupted" ? [] : [error];
    return {
      tone: "neutral",
      icon: "stop",
      label: `The ${kind} was cancelled`,
      text: kept,
      problems,
    };
  }
  if (state === "interrupted") {
    const text = `The server stopped while it was under way. ${kept}`;
    return { ...STOPPED, label: `The ${kind} was interrupted`, text };
  }
  return story.replay ? judgeReplay(story.replay) : judgeSearch(story);
}

/** @param {Verdict} verdict */
export function drawVerdict(verdict) {
  const problems = (verdict.problems ?? []).map(
    (problem) => problem && h("div", {}, prose(problem.message), prose(problem.hint, "muted")),
  );
  return callout(verdict, prose(verdict.text), problems);
}

/** @param {string[]} notices */
export function drawNotices(notices) {
  if (notices.length === 0) return null;
  const label = notices.length === 1 ? "Note" : "Notes";
  const texts = notices.map((text) => prose(text));
  return callout({ label, tone: "neutral", icon: "alert" }, texts);
}

export function drawLostConnection() {
  const label = "The connection to the server is lost";
  const text = prose("This page keeps trying, and will go on where it stopped.");
  return callout({ label, tone: "warning", icon: "spinner" }, text);
}

// A diagnosis, a patch and its four checks.
/** @import {Status} from "./parts.js" */
/** @import {Round} from "./story.js" */
/** @import {Citation, Diagnosis} from "./types.js" */
import { drawDiff } from "./diff.js";
import { h } from "./dom.js";
import { counted } from "./format.js";
import { callout, code, disclosure, mark, output, prose, scroller } from "./parts.js";

const CHECKS = ["Exact replay", "Project's tests", "Regression test", "Fresh search"];

/** @satisfies {Record<string, Status>} */
const RESULTS = {
  passed: { label: "Passed", tone: "good", icon: "check" },
  failed: { label: "Failed", tone: "bad", icon: "cross" },
  could_not_run: { label: "Could not run", tone: "warning", icon: "question" },
  not_reached: { label: "Not reached", tone: "neutral", icon: "dash" },
  running: { label: "Running", tone: "accent", icon: "spinner" },
  ahead: { label: "Waiting", tone: "neutral", icon: "clock" },
};

/** @type {(title: string, ...contents: import("./dom.js").Content[]) => HTMLElement} */
const part = (title, ...contents) =>
  h("div", { class: "stack" }, h("h3", { class: "label" }, title), ...contents);

/** @param {Citation} citation */
function drawCitation({ file, first_line, last_line, remark, excerpt }) {
  const place = `${file}:${first_line}${last_line > first_line ? `-${last_line}` : ""}`;
  const lines = excerpt
    .trimEnd()
    .split(/\r?\n/)
    .map((text, at) =>
      h(
        "div",
        { class: "line" },
        h("span", { class: "line-number", "aria-hidden": "true" }, first_line + at),
        h("span", {}, text),
      ),
    );
  const caption = h("figcaption", {}, code(place), h("span", { class: "muted" }, remark));
  return h(
    "figure",
    { class: "listing" },
    caption,
    excerpt && scroller(place, h("div", { class: "lines" }, lines)),
  );
}

/** @param {Diagnosis | undefined} diagnosis */
export function drawDiagnosis(diagnosis) {
  if (!diagnosis || (!diagnosis.cause && diagnosis.lines.length === 0)) return null;
  const { cause, lines, files_to_change: files, doubts } = diagnosis;
  // With no cause, they are merely the handlers of the steps, the last step's first.
  const shown = cause ? lines.length : 1;
  const others = lines.slice(shown);
  const doubt = { ...RESULTS.could_not_run, label: "The Diagnosis Reviewer doubts it" };
  return part(
    cause ? "Diagnosis" : "Where to look",
    prose(cause),
    lines.slice(0, shown).map(drawCitation),
    others.length > 0 &&
      disclosure("places", counted(others.length, "more place"), others.map(drawCitation)),
    files.length > 0 &&
      h("p", { class: "muted small" }, "Files to change: ", code(files.join(", "))),
    doubts.length > 0 &&
      callout(
        doubt,
        doubts.map((text) => prose(text)),
      ),
  );
}

/** @param {Round} round */
export function drawPatch({ diff, isPrepared, refusals = [] }) {
  if (!diff && refusals.length === 0) return null;
  const origin =
    "This patch came with the example, and no agent wrote it. It is checked like any other.";
  const refusal = { ...RESULTS.failed, label: "The patch is refused" };
  return part(
    "Patch",
    isPrepared && prose(origin, "muted small"),
    diff && drawDiff(diff),
    refusals.length > 0 &&
      callout(
        refusal,
        refusals.map((text) => prose(text)),
      ),
  );
}

/**
 * @param {Round} round
 * @param {boolean} isUnderWay
 */
export function drawChecks({ diff, checks, refusals = [] }, isUnderWay) {
  if (!diff || refusals.length > 0) return null;
  const items = CHECKS.map((title, index) => {
    const check = checks.find(({ number }) => number === index + 1);
    const pending = index === checks.length ? "running" : "ahead";
    const status = RESULTS[check?.result ?? (isUnderWay ? pending : "not_reached")];
    const result = check?.summary
      ? [h("span", { class: "visually-hidden" }, `${status.label}: `), check.summary]
      : status.label;
    return h(
      "li",
      {},
      mark(status),
      h("b", {}, title),
      " ",
      h("small", { class: "muted" }, result),
    );
  });
  const list = h("ol", { class: "checks", "aria-label": "Checks" }, items);
  return part(
    "The engine's four checks",
    list,
    checks.map(({ evidence }) => output(evidence)),
  );
}

// One counterexample: its timeline, how it was shrunk, and why it can be trusted.
/** @import {Case} from "./story.js" */
import { Action } from "./action.js";
import { counterexampleUrl, startReplay } from "./api.js";
import { h } from "./dom.js";
import { counted, duration } from "./format.js";
import { icon } from "./icons.js";
import { callout, code, disclosure, download, facts, output, prose, table } from "./parts.js";
import { runLink } from "./routes.js";
import { countSteps, drawTimeline } from "./timeline.js";
import { leavesOf } from "./values.js";

const MOST_BLOCKS = 30;
const MOST_SIZES = 5;
const TEST_STATES = {
  fails_as_it_should: "fails on this code, as it should",
  passes: "passed on this code, so it does not guard the bug",
  errors: "did not reach its assertion",
  not_run: "was not run",
};

/**
 * @param {string} runId
 * @param {Case} subject
 */
function drawHead(runId, { id, finding }) {
  const { rule } = finding.counterexample;
  const replaying = new Action("The replay did not start");
  const replay = async () => (location.hash = runLink((await startReplay(runId, id)).id));
  const controls = finding.is_saved && [
    replaying.button({ "data-key": "replay" }, replay, icon("replay"), "Replay"),
    finding.test && download(counterexampleUrl(runId, id, "test"), "Test"),
  ];
  const name = h("p", { class: "muted" }, code(`${id} · ${rule.id}`));
  const title = h("div", {}, name, h("h3", { class: "statement" }, rule.text || rule.id));
  const reason = finding.expected_because;
  return [
    h("div", { class: "head" }, title, h("div", { class: "row" }, controls)),
    replaying.failure,
    reason !== null &&
      callout({ label: "Marked as expected", tone: "neutral", icon: "check" }, prose(reason)),
  ];
}

/** @param {Case} subject */
function drawShrinking({ finding: { steps_before, counterexample }, sizes }) {
  const final = countSteps(counterexample.steps);
  const between = [...new Set(sizes)].filter((size) => size < steps_before && size > final);
  const stages = [
    { label: "As found", size: steps_before },
    ...between.slice(2 - MOST_SIZES).map((size) => ({ label: "", size })),
    { label: counterexample.minimal ? "Minimal" : "Best so far", size: final },
  ];
  const scale = Math.min(1, MOST_BLOCKS / steps_before);
  const rows = stages.map(({ label, size }) => {
    const blocks = Array.from({ length: Math.ceil(steps_before * scale) }, (_, at) =>
      h("i", { class: at >= size * scale && "removed" }),
    );
    const bar = h("span", { class: "blocks", "aria-hidden": "true" }, blocks);
    return h(
      "li",
      {},
      h("span", { class: "muted" }, label),
      bar,
      h("span", {}, counted(size, "step")),
    );
  });
  const note = counterexample.minimal
    ? "No single step can be left out: the rule would hold."
    : "Shrinking did not finish, so fewer steps may do.";
  const list = h("ol", { class: "shrinking", "aria-label": "Shrinking" }, rows);
  return h(
    "div",
    { class: "stack" },
    h("h4", { class: "label" }, "Shrinking"),
    list,
    prose(note, "muted small"),
  );
}

/**
 * @param {string} runId
 * @param {Case} subject
 */
function drawFiles(runId, { id, finding }) {
  if (!finding.is_saved)
    return h("span", { class: "toned warning" }, "not saved: see the note above");
  const stored = h(
    "a",
    { href: counterexampleUrl(runId, id), download: `${id}.json` },
    `${id}.json`,
  );
  const helper = { href: counterexampleUrl(runId, id, "helper"), download: true };
  return [stored, finding.test && [", ", h("a", helper, "the helper that the test imports")]];
}

/**
 * @param {string} runId
 * @param {Case} subject
 */
function drawProof(runId, subject) {
  const { counterexample, found_after, test } = subject.finding;
  const { reproduced, flaky } = counterexample;
  const tone = test?.state !== "fails_as_it_should" && "toned warning";
  const list = facts([
    [
      "Found",
      `after ${counted(found_after.sequences, "sequence")} and ${duration(found_after.seconds)}`,
    ],
    [
      "Replays",
      `broken in ${reproduced.replace("/", " of ")}${flaky ? ", as it depends on chance" : ""}`,
    ],
    [
      "Test",
      test && [
        code(test.file.split("/").at(-1)),
        " ",
        h("span", { class: tone }, TEST_STATES[test.state]),
      ],
    ],
    ["Files", drawFiles(runId, subject)],
  ]);
  return h(
    "div",
    { class: "stack" },
    h("h4", { class: "label" }, "Proof"),
    list,
    output(test?.output),
  );
}

/** @param {unknown} observed */
function drawObserved(observed) {
  const rows = leavesOf(observed).map((cells) => cells.map((text) => code(text)));
  const values = table("Observed values", [{ title: "Field" }, { title: "Value" }], rows);
  return h("div", { class: "card-foot" }, disclosure("observed", "All that the rule saw", values));
}

/**
 * @param {string} runId
 * @param {Case} subject
 */
export function drawFinding(runId, subject) {
  const { counterexample } = subject.finding;
  return [
    h(
      "div",
      { class: "padded stack roomy" },
      drawHead(runId, subject),
      drawTimeline(counterexample, true),
    ),
    h("div", { class: "padded halves" }, drawShrinking(subject), drawProof(runId, subject)),
    counterexample.observed !== null && drawObserved(counterexample.observed),
  ];
}

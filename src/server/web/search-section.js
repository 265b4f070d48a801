/** @import {Story} from "./story.js" */
/** @import {Budget, Report} from "./types.js" */
import { h } from "./dom.js";
import { counted, duration, withThousands } from "./format.js";
import { code, disclosure, section, table } from "./parts.js";
import { drawPlot } from "./plot.js";
import { Region } from "./region.js";

/** @param {Budget} budget */
function describeBudget({ seed, sequences, seconds }) {
  return `Seed ${seed}, for up to ${counted(sequences, "sequence")} or ${duration(seconds)}`;
}

/** @param {Story} story */
function drawFigures({ effort: { sequences, requests, seconds } }) {
  const figures = [
    ["Sequences", withThousands(sequences)],
    ["Requests", withThousands(requests)],
    ["Time", duration(seconds)],
    ["Requests/s", withThousands(seconds > 0 ? requests / seconds : 0)],
  ];
  const items = figures.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));
  return h("dl", { class: "figures" }, items);
}

/** @param {Story} story */
function drawProgress({ progress, effort, cases }) {
  const pins = cases.map(({ finding }, index) => ({
    label: String(index + 1),
    title: `${finding.counterexample.rule.id} broke after ${duration(finding.found_after.seconds)}`,
    at: finding.found_after,
  }));
  const legend = h(
    "figcaption",
    { class: "legend" },
    h("span", { class: "accent" }, "Sequences tried"),
    pins.length > 0 && h("span", { class: "bad" }, "A rule broke"),
  );
  return h("figure", {}, legend, drawPlot([...progress, effort], pins));
}

/** @param {Report} report */
function drawActions({ actions }) {
  if (actions.length === 0) return null;
  const counts = ["Accepted", "Refused", "Failed"].map((title) => ({ title, numeric: true }));
  const rows = actions.map(({ name, accepted, refused, failed }) => [
    code(name),
    ...[accepted, refused, failed].map(withThousands),
  ]);
  const answers = table("Actions", [{ title: "Action" }, ...counts], rows);
  return h(
    "div",
    { class: "card-foot" },
    disclosure("actions", "How the app answered each action", answers),
  );
}

export class SearchSection {
  #frame = new Region();
  #live = new Region(h("div", { class: "padded search" }));
  element = this.#frame.element;

  /** @param {Story} story */
  update(story) {
    const { budget, report } = story;
    if (!budget) return;
    const inputs = [story.progress.length, story.cases.length, report];
    this.#live.update(inputs, () => [drawProgress(story), drawFigures(story)]);
    this.#frame.update([budget, report], () => {
      const card = h(
        "div",
        { class: "card divided" },
        this.#live.element,
        report && drawActions(report),
      );
      return section("search", "Search", describeBudget(budget), card);
    });
  }
}

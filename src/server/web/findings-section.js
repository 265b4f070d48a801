// The list of a run's counterexamples, beside the one that is chosen.
/** @import {Case, Story} from "./story.js" */
import { h } from "./dom.js";
import { drawFinding } from "./finding.js";
import { counted } from "./format.js";
import { emptyState, section } from "./parts.js";
import { Region } from "./region.js";
import { runLink } from "./routes.js";
import { countSteps } from "./timeline.js";

/**
 * @param {Case[]} cases
 * @param {string | undefined} cxId From the address. Without one, a finding with a patch comes first.
 */
function choose(cases, cxId) {
  if (cxId) return cases.find(({ id }) => id === cxId);
  return cases.findLast(({ rounds }) => rounds.some(({ diff }) => diff)) ?? cases.at(0);
}

/**
 * @param {Story} story
 * @param {Case | undefined} chosen
 */
function drawLinks({ run, cases }, chosen) {
  return cases.map(({ id, finding: { counterexample }, fix }, index) => {
    const attributes = {
      href: runLink(run.id, id),
      "aria-current": id === chosen?.id && "true",
      "data-key": id,
    };
    const size = `${id} · ${counted(countSteps(counterexample.steps), "step")}`;
    const fixed = fix?.verdict === "verified" && [
      " · ",
      h("span", { class: "toned good" }, "fix verified"),
    ];
    const text = h(
      "span",
      {},
      h("b", {}, counterexample.rule.id),
      " ",
      h("small", {}, size, fixed),
    );
    return h("a", attributes, h("span", { class: "mark bad" }, index + 1), text);
  });
}

export class FindingsSection {
  #links = new Region(h("nav", { class: "finding-links", "aria-label": "Counterexamples" }));
  #chosen = new Region(h("article", { class: "card divided" }));
  element = section(
    "findings",
    "Counterexamples",
    "The fewest requests that break each rule",
    h("div", { class: "findings" }, this.#links.element, this.#chosen.element),
  );

  /**
   * @param {Story} story
   * @param {string | undefined} cxId
   * @returns {Case | undefined} The one that is shown.
   */
  update(story, cxId) {
    const chosen = choose(story.cases, cxId);
    this.element.hidden = story.cases.length === 0;
    this.#links.update([story.cases, chosen], () => drawLinks(story, chosen));
    this.#chosen.update([chosen?.finding, !chosen && cxId], () =>
      chosen
        ? drawFinding(story.run.id, chosen)
        : emptyState("question", h("p", {}, `This run has no ${cxId}.`)),
    );
    return chosen;
  }
}

/** @import {Status} from "./parts.js" */
/** @import {Story} from "./story.js" */
/** @import {HeardRule, Rule} from "./types.js" */
import { h } from "./dom.js";
import { counted } from "./format.js";
import { badge, code, disclosure, prose, section } from "./parts.js";
import { drawDefinition, drawEvidence } from "./rule-parts.js";

/** @satisfies {Record<string, Status>} */
const STATUSES = {
  proposed: { label: "Proposed", tone: "neutral", icon: "question" },
  rejected: { label: "Rejected", tone: "neutral", icon: "cross" },
  approved: { label: "Approved", tone: "accent", icon: "check" },
  searching: { label: "Holding so far", tone: "accent", icon: "clock" },
  held: { label: "Held", tone: "good", icon: "check" },
  broken: { label: "Broken", tone: "bad", icon: "cross" },
  error: { label: "Rule error", tone: "warning", icon: "alert" },
  unchecked: { label: "Never checked", tone: "warning", icon: "question" },
  skipped: { label: "Skipped", tone: "neutral", icon: "dash" },
};

/**
 * @param {Rule} rule
 * @param {Story} story
 */
function drawRule(rule, { report, cases, isSearching }) {
  const outcome = report?.rules.find(({ id }) => id === rule.id);
  const isBroken = cases.some(({ finding }) => finding.counterexample.rule.id === rule.id);
  const soFar = isSearching ? "searching" : "approved";
  const result = outcome?.status ?? (isBroken ? "broken" : soFar);
  const summary = [
    h("span", { class: "rule-name" }, h("span", {}, rule.text || rule.id), " ", code(rule.id)),
    outcome?.checks ? h("small", { class: "rule-checks" }, counted(outcome.checks, "check")) : null,
    h(
      "span",
      { class: "rule-status" },
      badge(STATUSES[rule.status === "approved" ? result : rule.status]),
    ),
  ];
  const details = h("div", { class: "halves" }, drawDefinition(rule), drawEvidence(rule));
  return h("li", { class: "rule" }, disclosure(`rule-${rule.id}`, summary, details));
}

/** @param {HeardRule[]} rules */
function drawDropped(rules) {
  const items = rules.map(({ text, objection }) =>
    h("div", { class: "small" }, h("p", {}, text), prose(objection, "muted")),
  );
  const summary = `${counted(rules.length, "proposal")} that the Rule Critic turned down`;
  return h("li", { class: "card-foot" }, disclosure("dropped", summary, items));
}

/** @param {Story} story */
export function drawRules(story) {
  const { rules, dropped, run } = story;
  if (rules.length + dropped.length === 0 || run.kind === "replay") return null;
  const items = rules.map((rule) => drawRule(rule, story));
  const list = h(
    "ul",
    { class: "card divided" },
    items,
    dropped.length > 0 && drawDropped(dropped),
  );
  return section("rules", "Rules", "Only approved rules are checked", list);
}

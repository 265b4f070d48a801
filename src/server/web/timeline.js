// A counterexample's steps, each with its request, the app's answer and what it changed.
/** @import {Call, Counterexample, SentRequest, Step} from "./types.js" */
import { h } from "./dom.js";
import { callout, code, facts, output, table } from "./parts.js";
import { drawStateChanges } from "./state-changes.js";
import { isMap, show } from "./values.js";

const FAULTS = {
  restart: "The app is killed and started again",
  retry: "The last request is sent again, byte for byte",
};

/** @param {number} member */
const letterOf = (member) => "abcd"[member];

/** @param {Step[]} steps A group counts its members. */
export function countSteps(steps) {
  return steps.flatMap((step) => ("parallel" in step ? step.parallel : [step])).length;
}

/**
 * @param {SentRequest | undefined} sent
 * @param {number | null | undefined} status
 * @param {boolean} isAccepted
 */
function drawExchange(sent, status, isAccepted) {
  const refusal = status && status < 500 ? "warning" : "bad";
  const answer = h(
    "span",
    { class: `status ${isAccepted ? "good" : refusal}` },
    status ?? "no reply",
  );
  return h("span", { class: "exchange" }, code(sent?.request), " ", answer);
}

/**
 * @param {Call} call
 * @param {SentRequest | undefined} sent
 * @param {string} [letter]
 */
function drawCall(
  { actor, action, refs = {}, params = {}, captures = {}, status, ok },
  sent,
  letter,
) {
  const inputs = [
    ...Object.entries(refs).map(([name, entity], _, all) =>
      all.length > 1 ? `${name}=${entity}` : entity,
    ),
    ...Object.entries(params).map(([name, value]) => `${name}=${show(value)}`),
  ];
  const made = Object.values(captures).join(", ");
  const what = h(
    "span",
    { class: "call-text" },
    letter && h("span", { class: "muted" }, `${letter} `),
    h("span", { class: "tag" }, actor ?? "anonymous"),
    " ",
    h(
      "code",
      {},
      h("b", {}, action),
      inputs.map((input) => ` ${input}`),
    ),
    made && h("code", { class: "toned accent" }, ` → ${made}`),
  );
  return [
    h("div", { class: "call" }, what, drawExchange(sent, status, ok ?? false)),
    output(sent?.reply),
  ];
}

/**
 * @param {Step} step
 * @param {SentRequest[]} sent
 */
function drawStep(step, sent) {
  if ("parallel" in step) {
    const members = step.parallel.flatMap((call, at) => drawCall(call, sent[at], letterOf(at)));
    return [
      h("div", { class: "group" }, h("p", { class: "label" }, "Sent at the same time"), members),
    ];
  }
  if (!("fault" in step)) return drawCall(step, sent[0]);
  const what = h(
    "span",
    { class: "call-text" },
    h("span", { class: "tag toned warning" }, "fault"),
    ` ${FAULTS[step.fault]}`,
  );
  const exchange = sent[0] && drawExchange(sent[0], sent[0].status, !sent[0].reply);
  return [h("div", { class: "call" }, what, exchange), output(sent[0]?.reply)];
}

/**
 * For `serializable`: how the group ended, beside how each one-at-a-time order does.
 * @param {unknown} observed
 */
function drawSerialOrders(observed) {
  if (!isMap(observed)) return null;
  const { together, one_at_a_time: orders } = observed;
  if (!isMap(together) || !Array.isArray(orders)) return null;
  const listIn = (/** @type {unknown} */ value) => (Array.isArray(value) ? value : []);
  const fields = Object.keys(together).filter((field) => field !== "accepted");
  const rows = [together, ...orders.filter(isMap)].map((run) => {
    const accepted = listIn(run.accepted).flatMap((is, member) => (is ? letterOf(member) : []));
    const values = fields.map((field) => code(show(field in run ? run[field] : together[field])));
    const sent = listIn(run.order).map(letterOf).join(" then ") || h("b", {}, "together");
    return [sent, accepted.join(", ") || "none", ...values];
  });
  return table(
    "Outcomes",
    ["Sent", "Accepted", ...fields].map((title) => ({ title })),
    rows,
  );
}

/** @param {Counterexample} counterexample */
function drawBreak({ rule, expected, explanation, observed }) {
  const why = facts([
    ["When", code(rule.when)],
    ["Expected", code(expected)],
    ["But", explanation && h("b", {}, code(explanation))],
  ]);
  return callout(
    { label: "The rule is broken here", tone: "bad", icon: "cross" },
    why,
    drawSerialOrders(observed),
  );
}

/**
 * @param {Counterexample} counterexample
 * @param {boolean} isBroken A replay that held has no step to blame.
 */
export function drawTimeline(counterexample, isBroken) {
  const { steps, requests = [], states = [], violated_at_step } = counterexample;
  const items = steps.map((step, index) => {
    const breaks = isBroken && index === violated_at_step;
    const sent = requests.filter((request) => request.step === index);
    const body = [
      drawStep(step, sent),
      drawStateChanges(states, index),
      breaks && drawBreak(counterexample),
    ];
    return h(
      "li",
      { class: breaks && "breaking" },
      h("span", { class: "mark" }, index + 1),
      h("div", { class: "moment" }, ...body),
    );
  });
  return h("ol", { class: "timeline", "aria-label": "Timeline" }, items);
}

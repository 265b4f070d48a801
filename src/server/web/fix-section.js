// What was done about one counterexample, and how that ended.
/** @import {Status} from "./parts.js" */
/** @import {Case, Round} from "./story.js" */
/** @import {Fix, Run, Shipment} from "./types.js" */
import { counterexampleUrl } from "./api.js";
import { h } from "./dom.js";
import { drawChecks, drawDiagnosis, drawPatch } from "./fix-parts.js";
import { callout, code, disclosure, download, facts, prose, section } from "./parts.js";
import { isLive } from "./run-status.js";

/** @type {Record<Fix["verdict"], Status>} */
const VERDICTS = {
  verified: { label: "The fix is verified", tone: "good", icon: "check" },
  not_verified: {
    label: "The fix is not verified, and nothing is committed",
    tone: "bad",
    icon: "cross",
  },
  could_not_tell: {
    label: "rook could not verify a fix, and nothing is committed",
    tone: "warning",
    icon: "question",
  },
  not_tried: { label: "No fix is written", tone: "neutral", icon: "dash" },
};

/** @param {Shipment} shipment */
function drawShipment({ branch, commit, pull_request_url: url, notices }) {
  const link = url.startsWith("https://") ? h("a", { href: url, rel: "noreferrer" }, url) : url;
  const list = facts([
    ["Branch", branch && [code(branch), " at ", code(commit.slice(0, 7))]],
    ["Pull request", link],
  ]);
  return [list, ...notices.map((notice) => prose(notice, "muted"))];
}

/**
 * @param {string} runId
 * @param {Fix} fix
 */
function drawOutcome(runId, { cx_id, verdict, reason, hint, open_rules, shipment, diff, checks }) {
  const failedNoCheck = checks.length > 0 && checks.every(({ result }) => result !== "failed");
  // The server keeps no patch that holds a secret.
  const isKept = diff && !diff.includes("[secret]");
  const patch =
    isKept && failedNoCheck && download(counterexampleUrl(runId, cx_id, "patch"), "Patch");
  const outcome = callout(
    VERDICTS[verdict],
    prose(reason),
    prose(hint, "muted"),
    open_rules.length > 0 &&
      h("p", { class: "muted" }, "Still broken, as before this fix: ", code(open_rules.join(", "))),
    shipment && drawShipment(shipment),
  );
  if (patch) outcome.append(patch);
  return outcome;
}

/** @type {(round: Round, isUnderWay: boolean) => (HTMLElement | null)[]} */
const drawRound = (round, isUnderWay) => [
  drawDiagnosis(round.diagnosis),
  drawPatch(round),
  drawChecks(round, isUnderWay),
];

/** @param {Round} round */
function drawEarlier(round) {
  const summary = `Round ${round.number}, which did not succeed`;
  return h(
    "div",
    { class: "card-foot" },
    disclosure(`round-${round.number}`, summary, drawRound(round, false)),
  );
}

/**
 * @param {Run} run
 * @param {Case} subject
 */
export function drawFix(run, { id, finding, rounds, fix }) {
  const last = rounds.at(-1);
  if (!last && !fix) return null;
  const body = h(
    "div",
    { class: "padded stack roomy" },
    last && drawRound(last, isLive(run) && !fix),
    fix && drawOutcome(run.id, fix),
  );
  if (!body.hasChildNodes()) return null;
  const card = h("div", { class: "card divided" }, body, rounds.slice(0, -1).map(drawEarlier));
  return section("fix", `Fix of ${id}`, finding.counterexample.rule.id, card);
}

// A rule's definition, and the evidence for it.
/** @import {Rule} from "./types.js" */
import { h } from "./dom.js";
import { code, facts } from "./parts.js";

const EVIDENCE = /^(?:(?<place>\S+:\d+)|(?<origin>description, .+?|traffic)): (?<text>.*)$/s;

/** @param {Rule} rule */
export function drawDefinition({ kind, scope, when, check }) {
  const isEverywhere = ["global", "any"].includes(scope[0]);
  const onlySome = kind === "state" ? "For each" : "After";
  return facts([
    isEverywhere ? ["After", "every step"] : [onlySome, code(scope.join(", "))],
    ["When", code(when)],
    [kind === "builtin" ? "Builtin" : "Check", code(check)],
  ]);
}

/** @param {string} piece A line of source, words of the API's description, or what traffic showed. */
function drawPiece(piece) {
  const { place, origin, text = piece } = EVIDENCE.exec(piece)?.groups ?? {};
  const source = (place ?? origin) && h("small", { class: "muted" }, place ?? origin);
  return h("li", {}, source, place ? code(text) : h("span", {}, text));
}

/** @param {Rule} rule */
export function drawEvidence({ evidence, kind }) {
  if (evidence.length > 0) {
    return h("ul", { class: "evidence", "aria-label": "Evidence" }, evidence.map(drawPiece));
  }
  const text =
    kind === "builtin" ? "It is built into rook, for any app." : "No evidence is recorded.";
  return h("p", { class: "muted small" }, text);
}

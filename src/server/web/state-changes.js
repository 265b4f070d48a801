// What a step changed, from the entities as they were read before and after it.
import { h } from "./dom.js";
import { counted } from "./format.js";
import { disclosure } from "./parts.js";
import { isMap, leavesOf } from "./values.js";

/** @typedef {{field: string, from?: string, to?: string}} Change */

const MOST_SHOWN = 8;
const BOOKKEEPING = new Set(["_name", "_owner", "_role"]);

/** @param {unknown} entity */
function fieldsOf(entity) {
  const leaves = entity === undefined ? [] : leavesOf(entity);
  return new Map(leaves.filter(([field]) => !BOOKKEEPING.has(field)));
}

/**
 * @param {unknown} before
 * @param {unknown} after
 * @returns {Change[]}
 */
function changesBetween(before, after) {
  const [old, now] = [fieldsOf(before), fieldsOf(after)];
  return [...new Set([...now.keys(), ...old.keys()])]
    .map((field) => ({ field, from: old.get(field), to: now.get(field) }))
    .filter(({ from, to }) => from !== to)
    .filter(({ field, from, to }) => field !== "_gone" || from === "true" || to === "true");
}

/** @param {Change} change */
function drawChange({ field, from, to = "nothing" }) {
  if (field === "_gone")
    return h("li", { class: "changed" }, to === "true" ? "is gone" : "is back");
  const name = h("span", { class: "muted" }, field);
  if (from === undefined) return h("li", {}, name, ` ${to}`);
  return h("li", { class: "changed" }, name, ` ${from} → `, h("b", {}, to));
}

/**
 * @param {string} name
 * @param {Change[]} changes
 * @param {string} key
 */
function drawEntity(name, changes, key) {
  const list = (/** @type {Change[]} */ some) => h("ul", {}, some.map(drawChange));
  const rest = changes.slice(MOST_SHOWN);
  const more = rest.length > 0 && disclosure(key, counted(rest.length, "more field"), list(rest));
  return [h("dt", {}, name), h("dd", {}, list(changes.slice(0, MOST_SHOWN)), more)];
}

/**
 * @param {unknown[]} states After each step.
 * @param {number} index Of a step.
 */
export function drawStateChanges(states, index) {
  const [before, after] = [states[index - 1], states[index]];
  if (!isMap(after)) return null;
  const rows = Object.entries(after).flatMap(([name, entity]) => {
    const changes = changesBetween(isMap(before) ? before[name] : undefined, entity);
    return changes.length > 0 ? drawEntity(name, changes, `state-${index}-${name}`) : [];
  });
  if (rows.length === 0)
    return h("p", { class: "muted small" }, "Nothing that rook reads changed.");
  return h("dl", { class: "state", "aria-label": `State after step ${index + 1}` }, rows);
}

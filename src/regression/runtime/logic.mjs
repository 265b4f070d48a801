// The logic and the loops of rook's expressions.

import { ExpressionError } from "./errors.mjs";
import { asList, asMap, asText, exact, plain, truth } from "./values.mjs";

/** @typedef {(item: any) => any} OfItem */

/**
 * An error counts only if no other item decides the result.
 * @param {boolean} deciding @param {any[]} items @param {OfItem} test
 */
function decide(deciding, items, test) {
  const errors = [];
  for (const item of items) {
    try {
      if (truth(test(item)) === deciding) return deciding;
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors[0];
  return !deciding;
}

/** @param {...() => any} conditions */
export function allOf(...conditions) {
  return decide(false, conditions, (condition) => condition());
}

/** @param {...() => any} conditions */
export function anyOf(...conditions) {
  return decide(true, conditions, (condition) => condition());
}

/** @param {any} value */
export function isNull(value) {
  return plain(value) === null;
}

/** @param {any} value @param {string} field */
export function has(value, field) {
  return asMap(value).has(field);
}

/** @param {...[any, any]} pairs */
export function mapOf(...pairs) {
  const entries = new Map(pairs.map(([key, value]) => [asText(key), plain(value)]));
  if (entries.size < pairs.length) throw new ExpressionError("a map repeats a key");
  return exact(entries);
}

/** A list's items, or a map's keys. @param {any} value */
function itemsOf(value) {
  const data = plain(value);
  const items = data instanceof Map ? [...data.keys()] : asList(data);
  return items.map((item) => exact(item, "an item"));
}

/** @param {any} items @param {OfItem} test */
export function every(items, test) {
  return decide(false, itemsOf(items), test);
}

/** @param {any} items @param {OfItem} test */
export function some(items, test) {
  return decide(true, itemsOf(items), test);
}

/** @param {any} items @param {OfItem} test */
export function filtered(items, test) {
  return exact(itemsOf(items).filter((item) => truth(test(item))));
}

/** @param {any} items @param {OfItem} test */
export function exactlyOne(items, test) {
  return asList(filtered(items, test)).length === 1;
}

/**
 * The last function gives the results; one before it picks the items.
 * @param {any} items @param {...OfItem} functions
 */
export function mapped(items, ...functions) {
  const picked = functions.length > 1 ? filtered(items, functions[0]) : items;
  return exact(itemsOf(picked).map(functions[functions.length - 1]));
}

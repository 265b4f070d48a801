// JSON data: null, boolean, Fraction, string, Array and Map. How it is read, written and compared.

import { Fraction } from "./decimals.mjs";
import { ExpressionError, excerpt } from "./errors.mjs";

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const MAX_JSON_DEPTH = 200;

/** @param {any} marked @returns {any} */
function unmark(marked, depth = 0) {
  if (typeof marked === "string") {
    const data = marked.startsWith("#") ? Fraction.parse(marked.slice(1)) : marked.slice(1);
    if (data === null) throw new SyntaxError("a number has too many digits");
    return data;
  }
  if (marked === null || typeof marked === "boolean") return marked;
  if (depth === MAX_JSON_DEPTH) throw new RangeError("too deep");
  const inner = (/** @type {any} */ item) => unmark(item, depth + 1);
  if (Array.isArray(marked)) return marked.map(inner);
  return new Map(Object.entries(marked).map(([key, item]) => [inner(key), inner(item)]));
}

/**
 * Gives the data and "", or else null and what is wrong with the text.
 * @param {string} written @returns {[any, string]}
 */
export function parseJson(written) {
  const json = written.replace(/^\uFEFF/, "") || "null";
  try {
    JSON.parse(json);
    // As marked text, numbers keep their digits, and keys like "7" their place.
    const mark = (/** @type {string} */ token) =>
      token.startsWith('"') ? `"'${token.slice(1)}` : `"#${token}"`;
    return [unmark(JSON.parse(json.replace(JSON_TOKEN, mark))), ""];
  } catch (error) {
    const isDeep = error instanceof RangeError;
    return [null, isDeep ? `is nested more than ${MAX_JSON_DEPTH} deep` : "is not JSON"];
  }
}

/** @param {any} data @returns {string} */
export function toJson(data) {
  if (data instanceof Fraction) return data.toString();
  if (Array.isArray(data)) return `[${data.map(toJson).join()}]`;
  if (data instanceof Map) return `{${[...data].map((pair) => pair.map(toJson).join(":")).join()}}`;
  return JSON.stringify(data);
}

/** @param {any} data */
export function show(data) {
  return excerpt(toJson(data));
}

/** @param {any} data */
export function kindOf(data) {
  if (data instanceof Fraction) return "a number";
  if (data instanceof Map) return "a map";
  if (Array.isArray(data)) return "a list";
  if (typeof data === "boolean") return "a boolean";
  return typeof data === "string" ? "text" : "null";
}

/** @param {any} data */
export function isNumericText(data) {
  return typeof data === "string" && Fraction.parse(data) !== null;
}

/** @param {any} left @param {any} right */
function refuseNumericText(left, right) {
  if ([left, right].every((side) => side instanceof Fraction || isNumericText(side))) {
    throw new ExpressionError(`cannot compare ${show(left)} with ${show(right)} without number()`);
  }
}

/**
 * If `strict`, it is an error to compare "1" with a number.
 * @param {any} left @param {any} right @returns {boolean}
 */
export function same(left, right, strict = false) {
  if (kindOf(left) !== kindOf(right)) {
    if (strict) refuseNumericText(left, right);
    return false;
  }
  if (left instanceof Fraction) return left.compare(right) === 0;
  if (Array.isArray(left)) {
    return left.length === right.length && left.every((item, i) => same(item, right[i], strict));
  }
  if (left instanceof Map) {
    return (
      left.size === right.size &&
      [...left].every(([key, item]) => right.has(key) && same(item, right.get(key), strict))
    );
  }
  return left === right;
}

/** Below, at or above zero. @param {any} left @param {any} right */
export function compare(left, right) {
  if (left instanceof Fraction && right instanceof Fraction) return left.compare(right);
  if (typeof left === "boolean" && typeof right === "boolean") return Number(left) - Number(right);
  refuseNumericText(left, right);
  if (typeof left !== "string" || typeof right !== "string") {
    throw new ExpressionError(`cannot compare ${show(left)} with ${show(right)}`);
  }
  // By character, which is not the order of UTF-16.
  return Buffer.compare(Buffer.from(left), Buffer.from(right));
}

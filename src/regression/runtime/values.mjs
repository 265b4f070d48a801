// Values whose fields and operators behave as they do in a rook expression.

import { compare, kindOf, same, show, toJson } from "./data.mjs";
import { Fraction } from "./decimals.mjs";
import { ExpressionError } from "./errors.mjs";

/** @type {WeakMap<object, {data: any, source: string}>} */
const contents = new WeakMap();

/** The data in a value, or in a literal that may hold values. @param {any} value @returns {any} */
export function plain(value) {
  if (typeof value === "number" || typeof value === "bigint") return new Fraction(BigInt(value));
  if (value === null || typeof value !== "object") return value;
  if (contents.has(value)) return contents.get(value)?.data;
  if (value instanceof Fraction || value instanceof Map) return value;
  if (Array.isArray(value)) return value.map(plain);
  return new Map(Object.entries(value).map(([key, item]) => [key, plain(item)]));
}

/**
 * Every property of the result is a field, and a missing one is an error.
 * @param {any} value @returns {any}
 */
export function exact(value, source = "a value") {
  /** @type {object} */
  const proxy = new Proxy(
    {},
    { get: (_target, key) => (typeof key === "string" ? at(proxy, key) : undefined) },
  );
  contents.set(proxy, { data: plain(value), source });
  return proxy;
}

/** A list's item, or a map's field. @param {any} value @param {any} position */
export function at(value, position) {
  const [data, key] = [plain(value), plain(position)];
  const source = contents.get(value)?.source ?? "a value";
  if (Array.isArray(data) && typeof key !== "string") {
    const index = whole(key, 0, data.length - 1);
    return exact(data[index], `${source}[${index}]`);
  }
  if (data instanceof Map && data.has(key)) {
    return exact(data.get(key), source ? `${source}.${key}` : key);
  }
  if (!source) throw new ExpressionError(`'${key}' is not known here`);
  if (source === "env") {
    throw new ExpressionError(`the environment variable ROOK_ENV_${key} is not set`);
  }
  throw new ExpressionError(`${source} has no field ${show(key)}: it is ${show(data)}`);
}

/** @param {ReturnType<typeof kindOf>} kind @param {any} value */
function expect(kind, value) {
  const data = plain(value);
  if (kindOf(data) !== kind) throw new ExpressionError(`expected ${kind}, but got ${show(data)}`);
  return data;
}

/** @type {(value: any) => boolean} */
export const truth = (value) => expect("a boolean", value);
/** @type {(value: any) => Fraction} */
export const asNumber = (value) => expect("a number", value);
/** @type {(value: any) => string} */
export const asText = (value) => expect("text", value);
/** @type {(value: any) => any[]} */
export const asList = (value) => expect("a list", value);
/** @type {(value: any) => Map<string, any>} */
export const asMap = (value) => expect("a map", value);

/** @param {any} value @param {number | bigint} low @param {number | bigint} high */
export function whole(value, low = -(2n ** 63n), high = 2n ** 63n - 1n) {
  const data = asNumber(value);
  if (data.bottom !== 1n || data.top < low || data.top > high) {
    throw new ExpressionError(`expected a whole number from ${low} to ${high}, not ${show(data)}`);
  }
  return Number(data.top);
}

/** Text as it is, and anything else as JSON. @param {any} value */
export function textOf(value) {
  const data = plain(value);
  return typeof data === "string" ? data : toJson(data);
}

/** @typedef {(left: any, right: any) => any} Operator */

/** @param {any} value */
export const negate = (value) => exact(asNumber(value).negated());

/** @type {Operator} */
export function plus(left, right) {
  const data = plain(left);
  if (typeof data === "string") return exact(data + asText(right));
  if (Array.isArray(data)) return exact([...data, ...asList(right)]);
  return exact(asNumber(data).plus(asNumber(right)));
}

/** @type {Operator} */
export function dividedBy(left, right) {
  const { top, bottom } = asNumber(right);
  if (top === 0n) throw new ExpressionError("division by zero");
  return times(left, new Fraction(bottom, top));
}

/** @type {Operator} */
export function remainder(left, right) {
  return minus(left, times(right, asNumber(dividedBy(left, right)).truncate()));
}

/** @type {Operator} */
export function isIn(item, container) {
  const data = plain(container);
  if (data instanceof Map) return data.has(asText(item));
  return asList(data).some((each) => equal(item, each));
}

/** @type {Operator} */
export const minus = (left, right) => plus(left, negate(right));
/** @type {Operator} */
export const times = (left, right) => exact(asNumber(left).times(asNumber(right)));
/** @type {Operator} */
export const equal = (left, right) => same(plain(left), plain(right), true);
/** @type {Operator} */
export const lessThan = (left, right) => compare(plain(left), plain(right)) < 0;
/** @type {Operator} */
export const greaterThan = (left, right) => compare(plain(left), plain(right)) > 0;
/** @type {Operator} */
export const atMost = (left, right) => !greaterThan(left, right);
/** @type {Operator} */
export const atLeast = (left, right) => !lessThan(left, right);

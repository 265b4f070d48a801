// Plumbing for the regression tests in this folder. Written by rook; needs only Node 18.
//
// It starts the app, sends a test's steps, reads the app's state after each, and gives rules JSON
// values with exact numbers. ROOK_BASE_URL names an app that is already running, and `env.NAME` in
// a test is the variable ROOK_ENV_NAME.

/** @import { Socket } from "node:net" */
import assert from "node:assert";
import crypto from "node:crypto";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import os from "node:os";
import zlib from "node:zlib";
import { Duplex } from "node:stream";
import { fileURLToPath } from "node:url";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { spawn } from "node:child_process";

// Ways in which a test can prove nothing, and the secrets that no message may show.

const MIN_SECRET_LENGTH = 6;
const MAX_SHOWN_LENGTH = 300;

/** @type {Set<string>} */
const knownSecrets = new Set();

/** Leaves only letters, digits and "-._~" as they are. @param {string} raw */
export function percentEncode(raw) {
  return escapeBytes(raw, /[^A-Za-z0-9._~-]/gu);
}

/** @param {string} raw @param {RegExp} unsafe */
export function escapeBytes(raw, unsafe) {
  return raw.replace(unsafe, (character) =>
    Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}

/** @param {string} secret */
export function keepSecret(secret) {
  if (secret.length < MIN_SECRET_LENGTH) return;
  knownSecrets.add(secret).add(JSON.stringify(secret).slice(1, -1)).add(percentEncode(secret));
}

/** @param {string} message */
export function redact(message) {
  const longestFirst = [...knownSecrets].sort((left, right) => right.length - left.length);
  return longestFirst.reduce((result, secret) => result.replaceAll(secret, "[secret]"), message);
}

/** Redacts first, so that the cut cannot leave half a secret. @param {string} message */
export function excerpt(message) {
  const safe = redact(message);
  return safe.length <= MAX_SHOWN_LENGTH ? safe : `${safe.slice(0, MAX_SHOWN_LENGTH)}...`;
}

/** The test did not get as far as a verdict on its rule. */
export class Inconclusive extends Error {
  /** @param {string} message */
  constructor(message) {
    super(redact(message));
    this.name = new.target.name;
  }
}

/** An expression met a missing field or a value of the wrong type. */
export class ExpressionError extends Inconclusive {}

/** The steps took another course this time; a further attempt may do better. */
export class NotRepeated extends Inconclusive {}

/** No connection could be made, so nothing was sent. */
export class Unreachable extends Inconclusive {}

/** Requests got a 5xx or no reply. The action of a reader's request is null. */
export class ServerFailure extends Inconclusive {
  /** @param {{action: string | null, description: string}[]} failures @param {boolean} answered */
  constructor(failures, answered) {
    const safe = failures.map((each) => ({ ...each, description: redact(each.description) }));
    super(safe.map((failure) => failure.description).join("; "));
    this.failures = safe;
    this.answered = answered;
  }
}

// Exact numbers, to and from decimal text.

const DECIMAL = /^[+-]?(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;
const MAX_DIGITS = 1000;
const PLACES_OF_ENDLESS_DECIMAL = 30;

/** @param {bigint} value */
function magnitudeOf(value) {
  return value < 0n ? -value : value;
}

/** Always in lowest terms, with a positive denominator. */
export class Fraction {
  /** @param {bigint} top @param {bigint} bottom */
  constructor(top, bottom = 1n) {
    let [divisor, rest] = [magnitudeOf(top), magnitudeOf(bottom)];
    while (rest !== 0n) [divisor, rest] = [rest, divisor % rest];
    if (bottom < 0n) divisor = -divisor;
    this.top = top / divisor;
    this.bottom = bottom / divisor;
  }

  /** @param {number} exponent */
  static powerOfTen(exponent) {
    const power = 10n ** BigInt(Math.abs(exponent));
    return exponent < 0 ? new Fraction(1n, power) : new Fraction(power);
  }

  /** @param {string} written */
  static parse(written) {
    const [, whole = "", fraction = "", exponent = "0"] = DECIMAL.exec(written) ?? [];
    const digits = whole + fraction;
    if (!digits || Math.max(digits.length, Math.abs(Number(exponent))) > MAX_DIGITS) return null;
    const scaled = new Fraction(written.startsWith("-") ? -BigInt(digits) : BigInt(digits));
    return scaled.times(Fraction.powerOfTen(Number(exponent) - fraction.length));
  }

  negated() {
    return new Fraction(-this.top, this.bottom);
  }

  /** @param {Fraction} other */
  plus(other) {
    const top = this.top * other.bottom + other.top * this.bottom;
    return new Fraction(top, this.bottom * other.bottom);
  }

  /** @param {Fraction} other */
  times(other) {
    return new Fraction(this.top * other.top, this.bottom * other.bottom);
  }

  /** Below, at or above zero. @param {Fraction} other */
  compare(other) {
    return Math.sign(Number(this.plus(other.negated()).top));
  }

  truncate() {
    return this.top / this.bottom;
  }

  floor() {
    return this.truncate() - (this.top < 0n && this.bottom !== 1n ? 1n : 0n);
  }

  /** Times ten to the power of `places`, rounded half away from zero. @param {number} places */
  scaled(places) {
    const { top, bottom } = this.times(Fraction.powerOfTen(places));
    return (2n * top + (top < 0n ? -bottom : bottom)) / (2n * bottom);
  }

  /** @param {number} places */
  toFixed(places) {
    const scaled = this.scaled(places);
    const digits = String(magnitudeOf(scaled)).padStart(places + 1, "0");
    const written = places > 0 ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
    return scaled < 0n ? `-${written}` : written;
  }

  /** Plain decimal with no trailing zeros. */
  toString() {
    // A decimal that ends has no more places than its denominator has bits.
    const places = this.bottom.toString(2).length;
    const ends = 10n ** BigInt(places) % this.bottom === 0n;
    return this.toFixed(ends ? places : PLACES_OF_ENDLESS_DECIMAL).replace(/\.?0*$/, "");
  }
}

// JSON data: null, boolean, Fraction, string, Array and Map. How it is read, written and compared.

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

// Values whose fields and operators behave as they do in a rook expression.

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

// The logic and the loops of rook's expressions.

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

// Regular expressions in RE2's syntax, rewritten to mean the same to JavaScript.

// Each pair of characters is a range.
const NAMED_CLASSES = new Map([
  ["d", "09"],
  ["s", "\t\n\f\r  "],
  ["w", "09AZ__az"],
  ["alnum", "09AZaz"],
  ["alpha", "AZaz"],
  ["ascii", "\x00\x7f"],
  ["blank", "\t\t  "],
  ["cntrl", "\x00\x1f\x7f\x7f"],
  ["digit", "09"],
  ["graph", "!~"],
  ["lower", "az"],
  ["print", " ~"],
  ["punct", "!/:@[`{~"],
  ["space", "\t\r  "],
  ["upper", "AZ"],
  ["word", "09AZ__az"],
  ["xdigit", "09AFaf"],
]);
const BOUNDARIES = new Map([
  ["\\A", "^"],
  ["\\z", "$"],
  ["\\b", "\\b"],
  ["\\B", "\\B"],
]);
const MAX_CODE_POINT = 0x10ffff;
const LAST_CASED_CODE_POINT = 0x1e943;

const ESCAPE = String.raw`\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\0[0-7]{0,2}|\\[1-7][0-7]{1,2}|\\.`;
const CLASS_TOKEN = new RegExp(String.raw`\[:\^?[a-z]+:\]|${ESCAPE}|.`, "gsu");
const PATTERN_TOKEN = new RegExp(
  String.raw`\\Q.*?(?:\\E|$)|${ESCAPE}|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\]` +
    String.raw`|\(\?P<\w+>|\(\?[imsU-]+[:)]|\(\?:|(?:[*+?]|\{\d+(?:,\d*)?\})\??|.`,
  "gsu",
);

/** @type {string[]} */
const casedLetters = [];

/** @param {number | undefined} code */
function codePoint(code = 0) {
  return `\\u{${code.toString(16)}}`;
}

/** What goes between brackets for `\d`, `\pL` or `[:alpha:]`, or null. @param {string} token */
function classMembers(token) {
  const isNegated = /^\\[A-Z]/.test(token) !== token.includes("^");
  if (/^\\p/i.test(token)) {
    const name = token.slice(2).replace(/[{^}]/g, "");
    const property = name.length > 2 && name !== "Any" ? `Script=${name}` : name;
    return `\\${isNegated ? "P" : "p"}{${property}}`;
  }
  if (!/^(\\[dsw]|\[:.*:\])$/i.test(token)) return null;
  const ranges = NAMED_CLASSES.get(token.replace(/\W/g, "").toLowerCase());
  if (!ranges) throw new SyntaxError(`unknown class ${token}`);
  let bounds = [...Buffer.from(ranges)];
  if (isNegated) {
    bounds = [0, ...bounds.map((bound, index) => bound + (index % 2 ? 1 : -1)), MAX_CODE_POINT];
    if (bounds[1] < 0) bounds = bounds.slice(2);
  }
  return bounds.map((bound, index) => (index % 2 ? "-" : "") + codePoint(bound)).join("");
}

/** @param {string} token */
function literalCharacter(token) {
  if (!token.startsWith("\\")) return codePoint(token.codePointAt(0));
  const escaped = token.slice(1);
  if (escaped.startsWith("x")) return `\\u{${escaped.replace(/[x{}]/g, "")}}`;
  if (/^(0|\d{2,3})$/.test(escaped)) return codePoint(parseInt(escaped, 8));
  if (/^[fnrtv]$/.test(escaped)) return token;
  if (escaped === "a") return "\\x07";
  if (/^[a-z\d]?$/i.test(escaped)) throw new SyntaxError(`unknown escape ${token}`);
  return codePoint(escaped.codePointAt(0));
}

/** @param {string} inside The text between a class's brackets. */
function rewriteMembers(inside) {
  const members = [...(inside.match(CLASS_TOKEN) ?? [])];
  let rewritten = "";
  for (let index = 0; index < members.length; index += 1) {
    const named = classMembers(members[index]);
    rewritten += named ?? literalCharacter(members[index]);
    if (!named && members[index + 1] === "-" && index + 2 < members.length) {
      index += 2;
      rewritten += `-${literalCharacter(members[index])}`;
    }
  }
  return rewritten;
}

/** JavaScript can ignore case only in a whole pattern. @param {string} members */
function inEitherCase(members) {
  if (casedLetters.length === 0) {
    for (let code = 0; code <= LAST_CASED_CODE_POINT; code += 1) {
      if (/\p{Cased}/u.test(String.fromCodePoint(code)))
        casedLetters.push(String.fromCodePoint(code));
    }
  }
  const found = casedLetters.join("").match(new RegExp(`[${members}]`, "giu")) ?? [];
  return members + found.join("");
}

/** @param {string} token @param {string} flags @returns {string} */
function rewriteAtom(token, flags) {
  if (token === ".") return flags.includes("s") ? "[^]" : "[^\\n]";
  if (token === "^") return flags.includes("m") ? "(?:(?<![^\\n]))" : "(?:^)";
  if (token === "$") return flags.includes("m") ? "(?:(?![^\\n]))" : "(?:$)";
  if (token === "[") throw new SyntaxError("missing ]");
  if (BOUNDARIES.has(token)) return `(?:${BOUNDARIES.get(token)})`;
  if (token.startsWith("\\Q")) {
    const codes = [...token.slice(2).replace(/\\E$/, "")].map((each) => each.codePointAt(0) ?? 0);
    return codes.map((code) => rewriteAtom(`\\x{${code.toString(16)}}`, flags)).join("");
  }
  const [, negation = "", inside = token] = /^\[(\^?)(.*)\]$/s.exec(token) ?? [];
  const members = rewriteMembers(inside);
  return `[${negation}${flags.includes("i") ? inEitherCase(members) : members}]`;
}

/** Flags are applied to each atom, since they may change in mid-group. @param {string} pattern */
function rewritePattern(pattern) {
  const outerFlags = [];
  let flags = "";
  let rewritten = "";
  for (const token of pattern.match(PATTERN_TOKEN) ?? []) {
    if (token.startsWith("(")) {
      const [isSwitch, on = "", off = ""] = /^\(\?([imsU]*)-?([imsU]*)[:)]$/.exec(token) ?? [];
      if (!token.endsWith(")")) {
        outerFlags.push(flags);
        rewritten += isSwitch ? "(?:" : "(";
      }
      flags = [...(flags + on)].filter((flag) => !off.includes(flag)).join("");
    } else if (token === ")" || token === "|") {
      if (token === ")") flags = outerFlags.pop() ?? "";
      rewritten += token;
    } else if (/^([*+?]|\{\d)/.test(token)) {
      const isLazy = token.length > 1 && token.endsWith("?");
      rewritten += isLazy ? token.slice(0, -1) : token;
      if (isLazy !== flags.includes("U")) rewritten += "?";
    } else {
      rewritten += rewriteAtom(token, flags);
    }
  }
  return rewritten;
}

/** @param {any} pattern @param {any} subject */
function searchFor(pattern, subject) {
  try {
    return new RegExp(rewritePattern(asText(pattern)), "u").exec(asText(subject));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new ExpressionError(`${asText(pattern)} is no regular expression`);
  }
}

/** @param {any} subject @param {any} pattern */
export function matches(subject, pattern) {
  return searchFor(pattern, subject) !== null;
}

/** @param {any} subject @param {any} pattern */
export function extract(subject, pattern) {
  const found = searchFor(pattern, subject);
  return exact(found?.[Math.min(found.length - 1, 1)] ?? null);
}

// The functions of rook's expressions, for lists, numbers and text.

const MAX_PLACES = 100;

/** @param {any} value */
export function size(value) {
  const data = plain(value);
  return exact([...(typeof data === "string" || data instanceof Map ? data : asList(data))].length);
}

/** @param {any} items */
export function sumOf(items) {
  return asList(items).reduce((total, item) => plus(total, item), exact(0));
}

/** @param {any} items */
export function first(items) {
  return at(asList(items), 0);
}

/** @param {any} items */
export function last(items) {
  return first(asList(items).slice(-1));
}

/** @param {any} items */
export function inOrder(items) {
  const data = asList(items);
  // If any two items have no order, then one has none with this one.
  const witness = Math.max(data.findIndex(isNumericText), 0);
  data.forEach((item, index) => index === witness || compare(data[witness], item));
  return exact([...data].sort(compare));
}

/** @param {any} items */
export function smallest(items) {
  return first(inOrder(items));
}

/** @param {any} items */
export function largest(items) {
  return last(inOrder(items));
}

/** @param {any} items */
export function distinct(items) {
  const data = asList(items);
  return exact(data.filter((item, index) => data.findIndex((each) => same(each, item)) === index));
}

/** @param {any} value */
export function number(value) {
  const data = plain(value);
  return exact(isNumericText(data) ? Fraction.parse(data) : asNumber(data));
}

/** @param {any} value */
export function integer(value) {
  return exact(asNumber(number(value)).truncate());
}

/** @param {any} value */
export function absolute(value) {
  return asNumber(value).top < 0n ? negate(value) : exact(value);
}

/** @param {any} value */
export function floor(value) {
  return exact(asNumber(value).floor());
}

/** @param {any} value */
export function ceil(value) {
  return negate(floor(negate(value)));
}

/** @param {any} value @param {any} places */
export function rounded(value, places = 0) {
  const count = whole(places, -MAX_PLACES, MAX_PLACES);
  return times(asNumber(value).scaled(count), Fraction.powerOfTen(-count));
}

/** @param {any} value @param {any} places */
export function fixed(value, places) {
  return exact(asNumber(value).toFixed(whole(places, 0, MAX_PLACES)));
}

/** @param {any} value */
export function string(value) {
  const data = plain(value);
  const needsWriting = typeof data === "boolean" || data instanceof Fraction;
  return exact(needsWriting ? textOf(data) : asText(data));
}

/** @param {any} subject @param {any} part */
export function contains(subject, part) {
  return asText(subject).includes(asText(part));
}

/** @param {any} subject @param {any} prefix */
export function startsWith(subject, prefix) {
  return asText(subject).startsWith(asText(prefix));
}

/** @param {any} subject @param {any} suffix */
export function endsWith(subject, suffix) {
  return asText(subject).endsWith(asText(suffix));
}

/** @param {any} subject */
export function lowerAscii(subject) {
  return exact(asText(subject).replace(/[A-Z]+/g, (letters) => letters.toLowerCase()));
}

/** @param {any} subject */
export function upperAscii(subject) {
  return exact(asText(subject).replace(/[a-z]+/g, (letters) => letters.toUpperCase()));
}

/** @param {any} subject */
export function trim(subject) {
  return exact(asText(subject).replace(/^\p{White_Space}+|\p{White_Space}+$/gu, ""));
}

/** The last piece holds the rest. @param {string[]} pieces @param {string} between */
function limitPieces(pieces, between, most = -1) {
  if (most < 0 || pieces.length <= most) return pieces;
  return most === 0 ? [] : [...pieces.slice(0, most - 1), pieces.slice(most - 1).join(between)];
}

/** @param {any} subject @param {any} separator @param {any} limit */
export function split(subject, separator, limit = -1) {
  const [written, between] = [asText(subject), asText(separator)];
  return exact(limitPieces(between ? written.split(between) : [...written], between, whole(limit)));
}

/** @param {any} items @param {any} separator */
export function join(items, separator = "") {
  return exact(asList(items).map(asText).join(asText(separator)));
}

/** @param {any} subject @param {any} old @param {any} replacement @param {any} limit */
export function replace(subject, old, replacement, limit = -1) {
  const [written, between, most] = [asText(subject), asText(old), whole(limit)];
  // Empty text occurs before each character, and after the last.
  const pieces = between ? written.split(between) : ["", ...written, ""];
  return join(limitPieces(pieces, between, most < 0 ? -1 : most + 1), replacement);
}

/** @param {any} subject @param {any} start @param {any} [end] */
export function substring(subject, start, end = size(subject)) {
  const characters = [...asText(subject)];
  const low = whole(start, 0, characters.length);
  return exact(characters.slice(low, whole(end, low, characters.length)).join(""));
}

/** @param {any} subject */
export function toBase64(subject) {
  return exact(Buffer.from(asText(subject)).toString("base64"));
}

// The date and time functions of rook's expressions.

const SECONDS_PER_HOUR = 3600;
const SECONDS_PER_DAY = 24 * SECONDS_PER_HOUR;
// The years 1 to 9999, as Unix times.
const EARLIEST_TIME = -62_135_596_800;
const LATEST_TIME = 253_402_300_799;
const ISO_TIME = new RegExp(
  String.raw`^(\d{4}-\d\d-\d\d)(?:[Tt ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d{1,30}))?)?` +
    String.raw`(?: ?(?:[Zz]|([+-](?:[01]\d|2[0-3]))(?::?([0-5]\d))?))?)?$`,
);

/** The one in UTC before the steps began, so that a run sees one date throughout. */
export const midnight = {
  unixTime: 0,
  mark() {
    this.unixTime = Math.floor(Date.now() / 1000 / SECONDS_PER_DAY) * SECONDS_PER_DAY;
  },
};
midnight.mark();

/** @param {any} count @param {number} unitS */
function momentAfter(count, unitS) {
  const unixTime = floor(plus(midnight.unixTime, times(count, unitS)));
  return new Date(whole(unixTime, EARLIEST_TIME, LATEST_TIME) * 1000).toISOString();
}

/** @param {any} days */
export function date(days) {
  return exact(momentAfter(days, SECONDS_PER_DAY).split("T")[0]);
}

/** @param {any} hours */
export function dateTime(hours) {
  return exact(momentAfter(hours, SECONDS_PER_HOUR).replace(".000", ""));
}

/** @param {any} subject */
export function seconds(subject) {
  const [
    ,
    day,
    clock = "00:00",
    second = "00",
    fraction = "0",
    zoneHours = "+00",
    zoneMinutes = "00",
  ] = ISO_TIME.exec(asText(subject)) ?? [];
  const local = `${day}T${clock}:${second}`;
  // A Date would take February 30 for a day in March.
  if (!new Date(`${local}Z`).toJSON()?.startsWith(local)) {
    throw new ExpressionError(`${asText(subject)} is no ISO 8601 date or time`);
  }
  return plus(Date.parse(`${local}${zoneHours}:${zoneMinutes}`) / 1000, number(`0.${fraction}`));
}

// Reads a reply from a socket, within the limits that rook itself keeps to.

/**
 * @typedef {object} Reply
 * @property {number} status
 * @property {[string, string][]} headers
 * @property {string} text
 * @property {string} failure Why there was no reply.
 * @property {boolean} [isTooLarge] That is the test's limit, and no fault of the app's.
 */

const MAX_HEADER_BYTES = 80 << 10;
const MAX_BODY_BYTES = 16 << 20;
// A reply that is only large has ended long before this.
const ENDLESS_BYTES = 256 << 20;
const LATIN_1 = /charset="?(iso-8859-1|latin1)\b/i;

/** @param {string} failure @returns {Reply} */
export function noReply(failure) {
  return { status: 0, headers: [], text: "", failure };
}

/** @returns {Reply} */
function tooLarge() {
  return { ...noReply("got a reply of more than 16 MB"), isTooLarge: true };
}

/**
 * Node's client parses the reply. What it writes goes nowhere, since only a plain socket can hold
 * back a request's last byte.
 * @param {Socket} socket @param {string} method
 * @returns {Promise<http.IncomingMessage>}
 */
function parseReply(socket, method) {
  const relay = new Duplex({ read() {}, write: (_chunk, _encoding, done) => done() });
  socket.on("close", () => relay.push(null));
  socket.on("data", (chunk) => {
    if (socket.bytesRead > ENDLESS_BYTES) socket.destroy();
    else relay.push(chunk);
  });
  if (socket.destroyed) relay.push(null);
  return new Promise((resolve, reject) => {
    // Lenient, as rook is, with a server that ends its lines with a bare line feed.
    const parsing = { maxHeaderSize: MAX_HEADER_BYTES, insecureHTTPParser: true };
    const sent = http.request({ ...parsing, method, createConnection: () => relay }, resolve);
    sent.on("error", reject).on("close", () => reject(new Error("the connection closed")));
    sent.maxHeadersCount = 0;
    sent.end();
  });
}

/**
 * Null if it is too large. Reads on past the limit, keeping nothing, to tell a large body from an
 * endless one.
 * @param {http.IncomingMessage} response
 */
async function readBody(response) {
  if (Number(response.headers["content-length"]) > MAX_BODY_BYTES) return null;
  const kept = [];
  let length = 0;
  for await (const chunk of response) {
    length += chunk.length;
    if (length <= MAX_BODY_BYTES) kept.push(chunk);
  }
  return length > MAX_BODY_BYTES ? null : Buffer.concat(kept);
}

/** @param {Buffer} body @param {http.IncomingHttpHeaders} headers */
function inflated(body, headers) {
  const isPacked = /^((x-)?gzip|deflate)$/i.test(headers["content-encoding"] ?? "");
  if (!isPacked || body.length === 0) return body;
  const limit = { maxOutputLength: MAX_BODY_BYTES };
  try {
    return zlib.unzipSync(body, limit);
  } catch (error) {
    if (error instanceof RangeError) throw error;
    return zlib.inflateRawSync(body, limit);
  }
}

/** @param {Buffer} body @param {http.IncomingHttpHeaders} headers */
function bodyText(body, headers) {
  const asUtf8 = body.toString();
  const isLatin1 = LATIN_1.test(headers["content-type"] ?? "") && !body.equals(Buffer.from(asUtf8));
  return isLatin1 ? body.toString("latin1") : asUtf8;
}

/** @param {string[]} raw Names and values in turn, read as Latin-1. */
function headerPairs(raw) {
  /** @type {[string, string][]} */
  const pairs = [];
  for (let index = 0; index < raw.length; index += 2) {
    pairs.push([raw[index].toLowerCase(), Buffer.from(raw[index + 1], "latin1").toString()]);
  }
  return pairs;
}

/** @param {any} error @returns {Reply} */
function replyAfter(error) {
  if (error.code === "ERR_BUFFER_TOO_LARGE") return tooLarge();
  if (error.code === "HPE_HEADER_OVERFLOW") {
    return noReply("got a reply with more than 80 KB of headers");
  }
  if (/^(HPE|Z)_/.test(error.code)) return noReply("got a reply that is not valid HTTP");
  return noReply("got no reply, or only a part of one, before the connection closed");
}

/** @param {Socket} socket @param {string} method @returns {Promise<Reply>} */
async function readReply(socket, method) {
  const response = await parseReply(socket, method);
  const { statusCode: status = 0, headers, rawHeaders } = response;
  const isEmpty = method === "HEAD" || [204, 304].includes(status);
  const body = isEmpty ? Buffer.alloc(0) : await readBody(response);
  if (!body) return tooLarge();
  const written = bodyText(inflated(body, headers), headers);
  return { status, headers: headerPairs(rawHeaders), text: written, failure: "" };
}

/** @param {Socket} socket @param {string} method */
export async function receive(socket, method) {
  const reply = await readReply(socket, method).catch(replyAfter);
  return socket.bytesRead > ENDLESS_BYTES ? noReply("got a reply that does not end") : reply;
}

// An actor's cookies. All are sent; a path only chooses between those of one name.

/** @typedef {{name: string, value: string, path: string}} Cookie Its path may be empty. */

/** @param {string} pair */
function splitAtEquals(pair) {
  const [name, ...rest] = pair.split("=");
  return [name.trim(), rest.join("=").trim()];
}

/** @param {Map<string, string>} attributes */
function isDeletion(attributes) {
  const maxAge = attributes.get("max-age") ?? "";
  if (/^-?\d+$/.test(maxAge)) return Number(maxAge) <= 0;
  return Date.parse(attributes.get("expires") ?? "") <= Date.now();
}

/** @param {Cookie} cookie @param {Cookie} other */
function replacesCookie(cookie, other) {
  return cookie.name === other.name && (cookie.path === other.path || !cookie.path || !other.path);
}

/**
 * The length of its path if that covers the target, or else -1.
 * @param {Cookie} cookie @param {string} target
 */
function cookieFit(cookie, target) {
  const folder = cookie.path.replace(/\/+$/, "");
  return `${target.split("?")[0]}/`.startsWith(`${folder}/`) ? folder.length : -1;
}

export class Jar {
  /** @type {Cookie[]} */ cookies = [];

  /** @param {[string, string][]} replyHeaders */
  update(replyHeaders) {
    for (const [header, line] of replyHeaders) {
      const [pair, ...rest] = line.split(";");
      const [name, value] = splitAtEquals(pair);
      if (header !== "set-cookie" || !pair.includes("=") || !name) continue;
      const settings = rest.map(splitAtEquals);
      const attributes = new Map(settings.map(([key, setting]) => [key.toLowerCase(), setting]));
      const cookie = { name, value, path: attributes.get("path") ?? "" };
      keepSecret(value);
      this.cookies = this.cookies.filter((other) => !replacesCookie(cookie, other));
      if (!isDeletion(attributes)) this.cookies.push(cookie);
    }
  }

  /** Of those that share a name, the one whose path fits best, and then the newest. */
  byName(target = "/") {
    /** @type {Map<string, Cookie>} */
    const best = new Map();
    for (const cookie of this.cookies) {
      const rival = best.get(cookie.name) ?? cookie;
      if (cookieFit(cookie, target) >= cookieFit(rival, target)) best.set(cookie.name, cookie);
    }
    return new Map([...best].map(([name, cookie]) => [name, cookie.value]));
  }

  /** @param {string} target */
  header(target) {
    return [...this.byName(target)].map(([name, value]) => `${name}=${value}`).join("; ");
  }
}

// HTTP on plain sockets: no proxy, no redirects, and nothing is ever sent twice.

/** @typedef {{host: string, port: number, prefix: string}} Endpoint */
/**
 * @typedef {object} Message
 * @property {string} method
 * @property {string} target
 * @property {Map<string, [string, string]>} headers By lower-case name: the name and the value.
 * @property {string} body
 */

// Time for the app to accept a group's connections and read what they hold so far.
const WARM_UP_MS = 20;
const HELD_BYTES = 4;

/** The URL, if it is plain HTTP to this machine. @param {string} address */
export function loopbackUrl(address) {
  try {
    const url = new URL(address);
    const isLoopback = /^(localhost|\[::1\]|127(\.\d+){3})$/.test(url.hostname);
    return url.protocol === "http:" && isLoopback && !url.username && !url.password ? url : null;
  } catch {
    return null;
  }
}

/** @param {string} address @returns {Endpoint} */
export function parseBaseUrl(address) {
  const url = loopbackUrl(address);
  if (!url) {
    throw new Inconclusive("ROOK_BASE_URL must be a loopback URL, like http://127.0.0.1:8000");
  }
  const prefix = url.pathname.replace(/\/+$/, "");
  return { host: url.hostname, port: Number(url.port || 80), prefix };
}

/** @param {Endpoint} endpoint */
export async function connect({ host, port }) {
  const address = host.replace(/^\[|\]$/g, "");
  const socket = net.connect({ host: address, port, noDelay: true, autoSelectFamily: true });
  try {
    await once(socket, "connect");
  } catch (error) {
    throw new Unreachable(`cannot reach the app at ${host}:${port}: ${error}`);
  }
  // A broken connection shows as a reply that ends early.
  return socket.on("error", () => socket.destroy());
}

/** @param {Endpoint} endpoint @param {Message} message */
export function serialize(endpoint, { method, target, headers, body }) {
  const all = new Map([
    ["host", ["Host", `${endpoint.host}:${endpoint.port}`]],
    ["user-agent", ["User-Agent", "rook"]],
    ["accept", ["Accept", "*/*"]],
    ...headers,
  ]);
  all.delete("content-length");
  all.delete("transfer-encoding");
  if (body || ["POST", "PUT", "PATCH"].includes(method)) {
    all.set("content-length", ["Content-Length", String(Buffer.byteLength(body))]);
  }
  const lines = [...all.values()].map(([name, value]) => `${name}: ${value}`);
  return Buffer.from([`${method} ${target} HTTP/1.1`, ...lines, "", body].join("\r\n"));
}

/**
 * Holds back the last byte of each request, so that all become complete at once.
 * @param {net.Socket[]} sockets @param {Buffer[]} payloads @param {number[]} offsetsUs
 */
async function writeTogether(sockets, payloads, offsetsUs) {
  sockets.forEach((socket, index) => socket.write(payloads[index].subarray(0, -HELD_BYTES)));
  const members = sockets.map((socket, index) => ({
    socket,
    lastByte: payloads[index].subarray(-1),
    offsetMs: (offsetsUs[index] ?? 0) / 1000,
  }));
  members.sort((left, right) => left.offsetMs - right.offsetMs);
  await sleep(WARM_UP_MS);
  // An app that a last byte has to wake often handles that request before the next is whole, so
  // the bytes before it trickle in to keep the app awake.
  for (let at = -HELD_BYTES; at < -1; at += 1) {
    sockets.forEach((socket, index) => socket.write(payloads[index].subarray(at, at + 1)));
  }
  const start = performance.now();
  for (const { socket, lastByte, offsetMs } of members) {
    while (performance.now() - start < offsetMs) {
      // A timer is far coarser than the offsets.
    }
    socket.write(lastByte);
  }
}

/**
 * Sends each message on a connection of its own. The timeout covers the whole exchange.
 * @param {Endpoint} endpoint @param {Message[]} messages @param {number} timeoutMs
 * @param {number[]} offsetsUs
 */
export async function exchange(endpoint, messages, timeoutMs, offsetsUs = []) {
  /** @type {net.Socket[]} */
  const sockets = [];
  const hangUp = () => sockets.forEach((socket) => socket.destroy());
  let expired = false;
  const timer = setTimeout(() => {
    expired = true;
    hangUp();
  }, timeoutMs);
  try {
    while (sockets.length < messages.length) sockets.push(await connect(endpoint));
    const replies = messages.map(async ({ method }, index) => {
      const reply = await receive(sockets[index], method);
      // A server that serves one connection at a time accepts the next only now.
      sockets[index].destroy();
      return expired ? noReply("got no reply in time") : reply;
    });
    const payloads = messages.map((message) => serialize(endpoint, message));
    if (sockets.length === 1) sockets[0].write(payloads[0]);
    else await writeTogether(sockets, payloads, offsetsUs);
    return await Promise.all(replies);
  } finally {
    clearTimeout(timer);
    hangUp();
  }
}

// The names that a test's functions can ask for.

/** @typedef {Map<string, any>} Fields */
/** @typedef {(names: any) => any} Formula A function that takes the names it needs. */

export const ENV_PREFIX = "ROOK_ENV_";
const LETTERS = "abcdefghijklmnopqrstuvwxyz";

/** @param {Fields} scope @param {Formula} formula */
export function callWith(scope, formula) {
  return formula(exact(scope, ""));
}

/** Later layers win. @param {...(Fields | Record<string, any>)} layers @returns {Fields} */
export function merged(...layers) {
  return new Map(
    layers.flatMap((layer) => (layer instanceof Map ? [...layer] : Object.entries(layer))),
  );
}

export function readEnv() {
  /** @type {Fields} */
  const env = new Map();
  for (const [name, value = ""] of Object.entries(process.env)) {
    if (!name.startsWith(ENV_PREFIX)) continue;
    env.set(name.slice(ENV_PREFIX.length), value);
    keepSecret(value);
  }
  return env;
}

export function uniqueToken() {
  const pick = (/** @type {string} */ choices) => choices[crypto.randomInt(choices.length)];
  const rest = Array.from({ length: 11 }, () => pick(`${LETTERS}0123456789`));
  return pick(LETTERS) + rest.join("");
}

// Starts and stops the app.

const REPO_ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PORT_NAMES = ["PORT", "PORT2", "PORT3", "PORT4"];
const STOP_GRACE_MS = 3000;
const POLL_MS = 20;
const LOG_LINES = 30;
// Runs "$1", and kills its whole process group if the test goes away without cleaning up.
const WATCHED = 'exec 3<&0 </dev/null; (read -r _ <&3; kill -KILL 0) & exec sh -c "$1" 3<&-';

/** How to run the app. A command, a path or a value in `env` is text or a function of `env`. */
export class App {
  /** @type {string | Formula} */ start = "";
  /** @type {string | Formula} */ setup = "";
  /** @type {string | Formula} */ stop = "";
  /** @type {Record<string, string | Formula>} */ env = {};
  /** @type {Formula | null} */ reset = null;
  /** @type {string | Formula} */ ready = "/";
  /** @type {string | Formula} */ basePath = "";
  startTimeoutS = 60;
  timeoutMs = 10000;
  resetByRestart = false;
  needsRestart = false; // The steps kill the app, so the test must start its own.

  /** @param {Partial<App>} settings */
  constructor(settings) {
    Object.assign(this, settings);
  }

  prefix() {
    return fillIn(this.basePath).replace(/\/+$/, "");
  }

  readyPath() {
    return this.prefix() + (fillIn(this.ready) || "/");
  }
}

export async function freePorts() {
  const listeners = PORT_NAMES.map(() => net.createServer().listen(0, "127.0.0.1"));
  await Promise.all(listeners.map((listener) => once(listener, "listening")));
  const ports = listeners.map((each) => /** @type {net.AddressInfo} */ (each.address()).port);
  await Promise.all(listeners.map((listener) => once(listener.close(), "close")));
  return ports;
}

/** @param {string | Formula} setting */
function fillIn(setting) {
  if (typeof setting === "string") return setting;
  return textOf(callWith(merged({ env: readEnv() }), setting));
}

/** A shell command in a process group of its own. */
class Job {
  /** @param {string} command @param {NodeJS.ProcessEnv} env @param {string} logFile */
  constructor(command, env, logFile) {
    const log = fs.openSync(logFile, "a");
    this.child = spawn("sh", ["-c", WATCHED, "sh", command], {
      cwd: REPO_ROOT,
      env,
      detached: true,
      stdio: ["pipe", log, log],
    });
    fs.closeSync(log);
    // Node closes the pipe when the shell ends, but what that started may have to live on.
    this.lifeline = this.child.stdin;
    this.child.stdin = null;
    this.ended = once(this.child, "exit");
  }

  get failure() {
    return this.child.exitCode || this.child.signalCode;
  }

  /** @param {NodeJS.Signals} name */
  signal(name) {
    try {
      if (this.child.pid) process.kill(-this.child.pid, name);
    } catch {
      // The whole group has already ended.
    }
  }

  async kill() {
    this.signal("SIGKILL");
    this.lifeline?.destroy();
    await this.ended;
  }
}

/** An instance of the app that belongs to this test. */
export class Server {
  /** @type {Job | null} */ job = null;

  /** @param {App} app @param {number[]} ports */
  constructor(app, ports) {
    if (!app.start) {
      throw new Inconclusive("the model has no app.start: set ROOK_BASE_URL to the running app");
    }
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith(ENV_PREFIX));
    const extra = Object.entries(app.env).map(([name, value]) => [name, fillIn(value)]);
    this.app = app;
    this.endpoint = { host: "127.0.0.1", port: ports[0], prefix: "" };
    this.folder = fs.mkdtempSync(`${os.tmpdir()}/rook-test-`);
    this.logFile = `${this.folder}/log`;
    this.dataDir = `${this.folder}/data`;
    fs.mkdirSync(this.dataDir);
    this.environment = {
      ...Object.fromEntries(inherited),
      // Left set, it would tell a Node app that it is one of the runner's test files.
      NODE_TEST_CONTEXT: undefined,
      ...Object.fromEntries(extra),
      ...Object.fromEntries(PORT_NAMES.map((name, index) => [name, String(ports[index])])),
      ROOK_INSTANCE: `rook${uniqueToken()}`,
      ROOK_DATA_DIR: this.dataDir,
    };
  }

  /** Installs the app only if it does not start as it is. */
  async start() {
    let problem = await this.launch();
    if (problem && this.app.setup) {
      await this.kill();
      if (await this.runToEnd(this.app.setup)) {
        throw this.failure(`${problem}, and \`${fillIn(this.app.setup)}\` failed`);
      }
      problem = await this.launch();
    }
    if (problem) throw this.failure(problem);
  }

  /** @param {{keepData: boolean}} options */
  async restart({ keepData }) {
    await this.kill();
    if (!keepData) {
      if (this.app.stop) await this.runToEnd(this.app.stop);
      fs.rmSync(this.dataDir, { recursive: true, force: true });
      fs.mkdirSync(this.dataDir);
    }
    const problem = await this.launch();
    if (problem) throw this.failure(`after a restart, ${problem}`);
  }

  async close() {
    try {
      this.job?.signal("SIGTERM");
      await Promise.race([this.job?.ended, sleep(STOP_GRACE_MS, null, { ref: false })]);
      await this.kill();
      if (this.app.stop) await this.runToEnd(this.app.stop);
    } finally {
      fs.rmSync(this.folder, { recursive: true, force: true });
    }
  }

  /** Gives the command's failure, if it had one. @param {string | Formula} command */
  async runToEnd(command) {
    const job = new Job(fillIn(command), this.environment, this.logFile);
    await job.ended;
    await job.kill();
    return job.failure;
  }

  /** Gives what went wrong, if anything did. */
  async launch() {
    const { start, startTimeoutS } = this.app;
    this.job = new Job(fillIn(start), this.environment, this.logFile);
    const deadline = performance.now() + startTimeoutS * 1000;
    for (;;) {
      const trouble = await this.whyNotReady();
      if (!trouble) return "";
      // A command that ends with 0 may have left the app running in the background.
      if (this.job.failure) return `\`${fillIn(start)}\` ended with status ${this.job.failure}`;
      if (performance.now() > deadline) {
        return `the app did not get ready in ${startTimeoutS} s: ${trouble}`;
      }
      await sleep(POLL_MS);
    }
  }

  async whyNotReady() {
    const target = this.app.readyPath();
    const probe = { method: "GET", target, headers: new Map(), body: "" };
    try {
      const [reply] = await exchange(this.endpoint, [probe], this.app.timeoutMs);
      if (!reply.failure && reply.status < 500) return "";
      return `GET ${target} ${reply.failure || `got ${reply.status}`}`;
    } catch (error) {
      if (error instanceof Unreachable) return error.message;
      throw error;
    }
  }

  async kill() {
    if (!this.job) return;
    await this.job.kill();
    this.job = null;
    // The shell's children may hold the port a moment longer than the shell lives.
    const deadline = performance.now() + STOP_GRACE_MS;
    while (performance.now() < deadline) {
      const socket = await connect(this.endpoint).catch(() => null);
      if (!socket) return;
      socket.destroy();
      await sleep(POLL_MS);
    }
  }

  /** @param {string} problem */
  failure(problem) {
    const lines = fs.readFileSync(this.logFile, "utf8").trimEnd().split("\n").slice(-LOG_LINES);
    return new Inconclusive([`${problem}. Its log ends:`, ...lines].join("\n"));
  }
}

// Requests as a test writes them, and how they are encoded.

/**
 * `ok`, `capture` and `select` are functions that may also ask for `response`. Where names are
 * computed, a map is written as a list of pairs.
 * @typedef {object} RequestParts
 * @property {any} [query]
 * @property {any} [headers]
 * @property {any} [json]
 * @property {any} [form]
 * @property {any} [multipart]
 * @property {any} [body]
 * @property {Formula} [ok]
 * @property {Formula} [capture]
 * @property {Formula} [select]
 */
/** @typedef {RequestParts & {method: string, target: string | Link}} AppRequest */

/**
 * @param {string} method @param {string | Link} target @param {RequestParts} parts
 * @returns {AppRequest}
 */
export function request(method, target, parts = {}) {
  return { method, target, ...parts };
}

/** A whole target that came from the app: a path, or a URL of its own origin. */
export class Link {
  /** @param {any} target */
  constructor(target) {
    this.target = plain(target);
  }
}

export class Upload {
  /** @param {any} content @param {{filename?: any, contentType?: any}} details */
  constructor(content, { filename, contentType } = {}) {
    this.content = content;
    this.filename = filename;
    this.contentType = contentType;
  }
}

/** Shows each value as rook does. @param {TemplateStringsArray} strings @param {...any} values */
export function text(strings, ...values) {
  return String.raw({ raw: strings }, ...values.map(textOf));
}

/**
 * As `text`, but a value cannot add a segment or a query, or climb out of the path.
 * @param {TemplateStringsArray} strings @param {...any} values
 */
export function path(strings, ...values) {
  const encoded = values.map((value) => percentEncode(textOf(value)));
  const safe = encoded.map((part) => (/^\.\.?$/.test(part) ? part.replaceAll(".", "%2E") : part));
  return text(strings, ...safe);
}

/** A null leaves its key out, and a list repeats it. @param {any} value */
function valuesForKey(value) {
  return [plain(value)].flat().filter((item) => item !== null);
}

/** @param {any} pairs */
function encodePairs(pairs) {
  const encoded = [];
  for (const [name, value] of plain(pairs)) {
    for (const item of valuesForKey(value)) {
      encoded.push(`${percentEncode(name)}=${percentEncode(textOf(item))}`);
    }
  }
  return encoded.join("&");
}

/** @param {Link} link @param {Endpoint} endpoint */
function follow(link, endpoint) {
  if (typeof link.target === "string") {
    const [target] = link.target.split("#");
    if (target.startsWith("/")) return target;
    const url = loopbackUrl(target);
    if (url && Number(url.port || 80) === endpoint.port) {
      return target.replace(/^http:\/\/[^/?]*\/?/i, "/");
    }
  }
  throw new Inconclusive(`${show(link.target)} is neither a path nor a URL of the app`);
}

/** @param {AppRequest} given @param {Endpoint} endpoint @param {string} basePath */
function encodeTarget({ target, query = {} }, endpoint, basePath) {
  let full =
    target instanceof Link ? follow(target, endpoint) : endpoint.prefix + basePath + target;
  const pairs = encodePairs(query);
  if (pairs) full += (full.includes("?") ? "&" : "?") + pairs;
  return escapeBytes(full, /[^!-~]/gu);
}

/** @param {string} name @param {any} value */
function headerValue(name, value) {
  const written = textOf(value);
  if ([...written].some((character) => character < " " || character === "\x7f")) {
    throw new ExpressionError(`the header ${name} would hold a control character`);
  }
  return written;
}

/** @param {any} value */
function quotedInPart(value) {
  return `"${escapeBytes(textOf(value), /["\r\n]/g)}"`;
}

/** @param {any} fields @param {string} boundary */
function encodeMultipart(fields, boundary) {
  const lines = [];
  for (const [name, field] of Array.isArray(fields) ? fields : Object.entries(fields)) {
    const part = field instanceof Upload ? field : new Upload(field);
    let disposition = `Content-Disposition: form-data; name=${quotedInPart(name)}`;
    if (part.filename !== undefined) disposition += `; filename=${quotedInPart(part.filename)}`;
    const headers = [disposition];
    if (part.contentType !== undefined) {
      headers.push(`Content-Type: ${headerValue("Content-Type", part.contentType)}`);
    } else if (part.filename !== undefined) {
      headers.push("Content-Type: application/octet-stream");
    }
    for (const content of valuesForKey(part.content)) {
      lines.push(`--${boundary}`, ...headers, "", textOf(content));
    }
  }
  return [...lines, `--${boundary}--`, ""].join("\r\n");
}

/** Gives the content type, if there is a body, and the body. @param {AppRequest} given */
function encodeBody(given) {
  if ("json" in given) return ["application/json", toJson(plain(given.json))];
  if (given.form) return ["application/x-www-form-urlencoded", encodePairs(given.form)];
  if (given.multipart) {
    const boundary = `rook-${uniqueToken()}`;
    const body = encodeMultipart(given.multipart, boundary);
    return [`multipart/form-data; boundary=${boundary}`, body];
  }
  if ("body" in given) return ["text/plain; charset=utf-8", textOf(given.body)];
  return ["", ""];
}

/** A later layer overrides an earlier one, and a null takes a header away. @param {any[]} layers */
function encodeHeaders(layers) {
  const headers = new Map();
  for (const [name, value] of layers.flatMap((layer) => [...plain(layer)])) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
      throw new ExpressionError(`${show(name)} is not a valid header name`);
    }
    headers.delete(name.toLowerCase());
    if (value !== null) headers.set(name.toLowerCase(), [name, headerValue(name, value)]);
  }
  return headers;
}

/**
 * @param {AppRequest} given @param {any} actorHeaders @param {Jar} jar @param {Endpoint} endpoint
 * @param {string} basePath
 * @returns {Message}
 */
export function encodeRequest(given, actorHeaders, jar, endpoint, basePath) {
  const target = encodeTarget(given, endpoint, basePath);
  const [contentType, body] = encodeBody(given);
  const cookies = { Cookie: jar.header(target) || null };
  const headers = encodeHeaders([cookies, actorHeaders, given.headers ?? {}]);
  if (contentType && !headers.has("content-type")) {
    headers.set("content-type", ["Content-Type", contentType]);
  }
  return { method: given.method, target, headers, body };
}

// Sends requests on behalf of actors, who log in and keep cookies.

const SECRET_NAME = /auth|key|password|secret|session|token/i;

export class Role {
  /**
   * @param {string} name
   * @param {{setup?: Formula[], headers?: Formula, count?: number, shared?: boolean}} details
   */
  constructor(name, { setup = [], headers, count = 1, shared = false } = {}) {
    this.name = name;
    this.setup = setup;
    this.headers = headers;
    this.count = count;
    this.shared = shared;
  }
}

export class Actor {
  /** @param {Role} role */
  constructor(role, number = 1) {
    this.role = role;
    this.name = role.count > 1 ? `${role.name}${number}` : role.name;
  }
}

/** What an actor has been given by the app. */
export class Login {
  /** @type {Fields} */ fields = new Map();
  /** @type {Fields} */ reading = new Map();
  jar = new Jar();
  token = uniqueToken();
  ready = false;
  signsUp = false; // Its set-up sends a `unique` token, so each makes another user.

  /** @param {Actor} actor */
  constructor(actor) {
    this.actor = actor;
  }

  value() {
    const { name, role } = this.actor;
    const own = { _name: name, _owner: name, _gone: false, _role: role.name };
    return merged(this.fields, this.reading, own);
  }
}

/** A request that is filled in, and then what came of it. */
export class Exchange {
  reply = noReply("");
  /** @type {Fields} */ response = new Map();
  bodyProblem = ""; // Why the body is null, though the reply has text.

  /**
   * @param {{build: Formula, login: Login | null, scope: Fields, request: AppRequest,
   *          message: Message}} parts
   */
  constructor(parts) {
    this.build = parts.build;
    this.login = parts.login;
    this.scope = parts.scope;
    this.request = parts.request;
    this.message = parts.message;
  }

  get ok() {
    return this.response.get("ok") === true;
  }

  get failed() {
    return Boolean(this.reply.failure) || (this.reply.status >= 500 && !this.ok);
  }

  get isSignedOut() {
    return this.reply.status === 401 && Boolean(this.login?.actor.role.shared);
  }

  /** Such a reply need not have the shape that `ok` expects of the app's own. */
  get isErrorPage() {
    const { status } = this.reply;
    const isBare = status >= 400 && this.response.get("body") === null;
    return isBare || status >= 500 || [401, 429].includes(status);
  }

  /** @param {Formula} formula */
  evaluate(formula) {
    const latest = { cookies: this.login?.jar.byName() ?? new Map(), response: this.response };
    try {
      return plain(callWith(merged(this.scope, latest), formula));
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      throw new ExpressionError(`${error.message}; ${this.describe()}`);
    }
  }

  describe() {
    let outcome = this.reply.failure || `got ${this.reply.status} ${excerpt(this.reply.text)}`;
    if (this.ok && this.bodyProblem) outcome += `, which ${this.bodyProblem}`;
    return `${this.message.method} ${this.message.target} ${outcome}`.trim();
  }
}

/** @param {Reply} reply @param {boolean} ok @param {any} body */
function responseValue(reply, ok, body) {
  const headers = new Map();
  for (const [name, value] of reply.headers) {
    headers.set(name, headers.has(name) ? `${headers.get(name)}, ${value}` : value);
  }
  return merged({ status: plain(reply.status), ok, headers, text: reply.text, body });
}

export class Client {
  env = readEnv();
  sequenceToken = uniqueToken();
  served = new Set(); // The actors whose requests the app has let in.
  replaced = new Set(); // Those of them who then had to sign up as someone else.
  hasSplitAGroup = false; // Some members were sent again after a 401, and some not.

  /** @param {App} app @param {Endpoint} endpoint */
  constructor(app, endpoint) {
    this.app = app;
    this.endpoint = endpoint;
  }

  /** @param {Formula} build @param {Login | null} login @param {Fields} names */
  prepare(build, login, names = new Map()) {
    const unique = merged({
      // A request that is sent again after a 401 keeps its token.
      step: names.get("unique")?.get("step") ?? uniqueToken(),
      actor: login?.token ?? this.sequenceToken,
      sequence: this.sequenceToken,
    });
    const jar = login?.jar ?? new Jar();
    const scope = merged(names, {
      env: this.env,
      unique,
      actor: login?.value() ?? null,
      cookies: jar.byName(),
    });
    const given = callWith(scope, build);
    const headers = login ? this.headersOf(login, scope) : {};
    const message = encodeRequest(given, headers, jar, this.endpoint, this.app.prefix());
    return new Exchange({ build, login, scope, request: given, message });
  }

  /** @param {Login} login @param {Fields} scope */
  headersOf(login, scope) {
    const ofRole = login.actor.role.headers;
    /** @type {Fields} */
    const headers = new Map(login.ready && ofRole ? plain(callWith(scope, ofRole)) : []);
    for (const [name, value] of headers) {
      if (SECRET_NAME.test(name)) keepSecret(textOf(value).replace(/.* /, ""));
    }
    for (const [name, value] of login.fields) {
      const isSent = textOf(headers).includes(textOf(value));
      if (isSent || SECRET_NAME.test(name)) keepSecret(textOf(value));
    }
    return headers;
  }

  /** @param {Exchange[]} exchanges @param {number[]} [offsetsUs] */
  async transmit(exchanges, offsetsUs) {
    const messages = exchanges.map((each) => each.message);
    const replies = await exchange(this.endpoint, messages, this.app.timeoutMs, offsetsUs);
    exchanges.forEach((each, index) => {
      each.reply = replies[index];
      each.login?.jar.update(each.reply.headers);
      if (each.reply.isTooLarge) throw new Inconclusive(each.describe());
    });
  }

  /** @param {Exchange} sent */
  judge(sent, okBelow = 300) {
    const { status } = sent.reply;
    const [body, problem] = parseJson(sent.reply.text);
    sent.bodyProblem = problem;
    sent.response = responseValue(sent.reply, status >= 200 && status < okBelow, body);
    if (!sent.request.ok || sent.reply.failure) return;
    try {
      sent.response.set("ok", truth(sent.evaluate(sent.request.ok)));
    } catch (error) {
      if (!sent.isErrorPage) throw error;
    }
  }

  /**
   * Those that a shared actor is answered 401 go once more, together, after a new log-in.
   * @param {Exchange[]} exchanges @param {number[]} [offsetsUs]
   */
  async send(exchanges, offsetsUs) {
    await this.transmit(exchanges, offsetsUs);
    this.noteServed(exchanges);
    const results = [...exchanges];
    const again = [...results.keys()].filter((index) => results[index].isSignedOut);
    if (again.length > 0) {
      await this.renew(again.map((index) => results[index].login));
      for (const index of again) {
        const { build, login, scope } = results[index];
        results[index] = this.prepare(build, login, scope);
      }
      const resent = again.map((index) => results[index]);
      await this.transmit(resent, offsetsUs && again.map((index) => offsetsUs[index]));
      this.noteServed(resent);
      const wasLetIn = resent.some((sent) => !sent.isSignedOut);
      this.hasSplitAGroup ||= wasLetIn && again.length < results.length;
    }
    for (const sent of results) this.judge(sent);
    return results;
  }

  /** @param {Exchange[]} exchanges */
  noteServed(exchanges) {
    for (const { login, isSignedOut } of exchanges) {
      if (login && !isSignedOut) this.served.add(login.actor.name);
    }
  }

  /** @param {(Login | null)[]} logins */
  async renew(logins) {
    for (const login of new Set(logins)) {
      if (!login) continue;
      await this.logIn(login);
      if (login.signsUp && this.served.has(login.actor.name)) this.replaced.add(login.actor.name);
    }
  }

  /** @param {string} purpose @param {Formula} build @param {Login | null} login */
  async setUp(purpose, build, login) {
    const sent = this.prepare(build, login);
    await this.transmit([sent]);
    this.judge(sent, 400);
    if (!sent.ok) throw new Inconclusive(`${purpose} failed: ${sent.describe()}`);
    return sent;
  }

  /** @param {Login} login */
  async logIn(login) {
    login.ready = false;
    login.jar = new Jar();
    login.fields.clear();
    login.token = uniqueToken();
    for (const build of login.actor.role.setup) {
      const sent = await this.setUp(`setting up ${login.actor.name}`, build, login);
      const written = serialize(this.endpoint, sent.message);
      const tokens = [...sent.scope.get("unique").values()];
      login.signsUp ||= tokens.some((token) => written.includes(token));
      const { capture } = sent.request;
      if (capture) login.fields = merged(login.fields, sent.evaluate(capture));
    }
    login.ready = true;
    try {
      // Learns which fields are secret, even if this actor never sends a request.
      this.prepare(() => request("GET", "/"), login);
    } catch (error) {
      // The first request that needs the headers reports this.
      if (!(error instanceof ExpressionError)) throw error;
    }
  }
}

// The entities that a run has made, and how they are read.

const GONE_STATUSES = [404, 410];

/**
 * One request of a reader. With no actor, it is sent as the entity's owner.
 * @typedef {{request: Formula, actor?: Actor}} Read
 */

export class Readers {
  /**
   * @param {object} parts
   * @param {Record<string, Read[]>} [parts.entities]
   * @param {Record<string, Read[]>} [parts.state]
   * @param {Record<string, string[]>} [parts.identity] For each type, the fields that
   *   tell whether two captures are the same entity.
   * @param {string[]} [parts.listed] Types that the rule asks `all` for, even if there are none.
   */
  constructor({ entities = {}, state = {}, identity = {}, listed = [] } = {}) {
    this.entities = new Map(Object.entries(entities));
    this.state = new Map(Object.entries(state));
    this.identity = new Map(Object.entries(identity));
    this.listed = listed;
  }
}

export class Entity {
  /** @type {Fields | null} */ reading = null;
  isActor = false;
  gone = false;
  replaced = false; // Its id now belongs to a newer entity.

  /** @param {string} type @param {string} name @param {Login | null} owner */
  constructor(type, name, owner, fields = new Map()) {
    this.type = type;
    this.name = name;
    this.owner = owner;
    this.fields = fields;
  }

  value() {
    if (this.isActor && this.owner) return merged(this.owner.value(), { _gone: this.gone });
    const own = { _name: this.name, _owner: this.owner?.actor.name ?? null, _gone: this.gone };
    return merged(this.fields, this.reading ?? {}, own);
  }

  get isShared() {
    return this.isActor && Boolean(this.owner?.actor.role.shared);
  }
}

/** @param {string} subject @param {Exchange} sent */
function readingOf(subject, sent) {
  if (sent.ok && sent.request.select) return sent.evaluate(sent.request.select);
  if (sent.ok && !sent.bodyProblem) return sent.reply.text ? sent.response.get("body") : new Map();
  const description = `reading ${subject}: ${sent.describe()}`;
  if (sent.failed) throw new ServerFailure([{ action: null, description }], !sent.reply.failure);
  throw new Inconclusive(description);
}

/** @param {string} subject @param {any[]} readings */
function overlay(subject, readings) {
  if (!readings.every((reading) => reading instanceof Map)) {
    throw new Inconclusive(`the reading of ${subject} is not a JSON object`);
  }
  return merged(...readings);
}

export class World {
  /** @type {Map<string, Entity>} */ entities = new Map();
  /** @type {Fields} */ state = new Map();
  needsReading = true;

  /** @param {Client} client @param {Readers} readers @param {Map<string, Login>} sharedLogins */
  constructor(client, readers, sharedLogins) {
    this.client = client;
    this.readers = readers;
    this.sharedLogins = sharedLogins;
  }

  /** Sets the actor up, unless this run has already used it. @param {Actor} actor */
  async enter(actor) {
    const known = this.entities.get(actor.name);
    if (known) return known;
    const login = this.sharedLogins.get(actor.name) ?? new Login(actor);
    if (!login.ready) await this.client.logIn(login);
    if (actor.role.shared) this.sharedLogins.set(actor.name, login);
    const entity = new Entity(actor.role.name, actor.name, login);
    entity.isActor = true;
    this.entities.set(actor.name, entity);
    this.needsReading = true;
    return entity;
  }

  /** @param {string} type @param {Fields} fields @param {Login | null} owner */
  capture(type, fields, owner) {
    const earlier = [...this.entities.values()].filter((entity) => entity.type === type);
    let count = earlier.length + 1;
    while (this.entities.has(`${type}${count}`)) count += 1;
    const fresh = new Entity(type, `${type}${count}`, owner, fields);
    const match = earlier.find((old) => !old.replaced && this.haveOneIdentity(old, fresh));
    if (match && !match.gone) {
      match.fields = merged(match.fields, fields);
      return match;
    }
    if (match) match.replaced = true;
    this.entities.set(fresh.name, fresh);
    return fresh;
  }

  /** @param {Entity} old @param {Entity} fresh */
  haveOneIdentity(old, fresh) {
    const [was, now] = [merged(old.value(), old.fields), fresh.value()];
    const keys = this.readers.identity.get(fresh.type);
    return keys?.every((key) => !now.has(key) || same(was.get(key), now.get(key)));
  }

  /** @param {Read} read @param {Login | null} owner @param {Fields} [names] */
  async fetch(read, owner, names) {
    const login = read.actor ? (await this.enter(read.actor)).owner : owner;
    const [sent] = await this.client.send([this.client.prepare(read.request, login, names)]);
    return sent;
  }

  /** @param {Entity} entity @param {Read[]} reads */
  async readEntity(entity, reads) {
    const readings = [];
    for (const read of reads) {
      const sent = await this.fetch(read, entity.owner, new Map([[entity.type, entity.value()]]));
      const isMissing = !sent.ok && GONE_STATUSES.includes(sent.reply.status);
      const reading = isMissing ? null : readingOf(entity.name, sent);
      entity.gone = isMissing || (reading === null && Boolean(sent.request.select));
      if (entity.gone && !entity.reading) {
        throw new Inconclusive(`${entity.name} is gone at its first reading: ${sent.describe()}`);
      }
      if (entity.gone) return;
      readings.push(reading);
    }
    entity.reading = overlay(entity.name, readings);
    if (entity.isActor && entity.owner) entity.owner.reading = entity.reading;
  }

  async readAll() {
    // A reader may set up its actor on the way, which can change what was already read.
    do {
      this.needsReading = false;
      for (const entity of [...this.entities.values()]) {
        const reads = this.readers.entities.get(entity.type);
        if (reads && !entity.replaced) await this.readEntity(entity, reads);
      }
      for (const [name, reads] of this.readers.state) {
        const readings = [];
        for (const read of reads) readings.push(readingOf(name, await this.fetch(read, null)));
        this.state.set(name, readings.length === 1 ? readings[0] : overlay(name, readings));
      }
    } while (this.needsReading);
  }

  snapshot() {
    /** @type {Fields} */
    const entities = new Map();
    /** @type {Map<string, Fields[]>} */
    const all = new Map(this.readers.listed.map((type) => [type, []]));
    for (const [name, entity] of this.entities) {
      entities.set(name, entity.value());
      const living = all.get(entity.type) ?? [];
      all.set(entity.type, entity.gone ? living : [...living, entities.get(name)]);
    }
    return { entities, all, state: new Map(this.state) };
  }
}

// One pass through a test's steps, on fresh entities.

/** Stands for what a refused step would have captured. Only using it is an error. */
class Missing {
  /** @param {string} reason */
  constructor(reason) {
    this.reason = reason;
  }
}

/** @typedef {Actor | Entity | Missing} Party */
/**
 * @typedef {{action: string, request: Formula, actor: Actor | null, refs: Map<string, Party>,
 *            params: Fields}} Call
 */

/**
 * Gives a function of an actor, and of entities and params by name. "params.x" is a param that is
 * named like an entity.
 * @param {string} name @param {Formula} build
 * @returns {(actor?: Actor | null, inputs?: Record<string, any>) => Call}
 */
export function action(name, build) {
  return (actor = null, inputs = {}) => {
    const call = { action: name, request: build, actor, refs: new Map(), params: new Map() };
    for (const [key, value] of Object.entries(inputs)) {
      if ([Actor, Entity, Missing].some((kind) => value instanceof kind)) call.refs.set(key, value);
      else call.params.set(key.replace(/^params\./, ""), plain(value));
    }
    return call;
  };
}

/** @param {Map<string, Entity>} entities @returns {Fields} */
function namesOf(entities) {
  return new Map([...entities].map(([key, entity]) => [key, entity.name]));
}

export class Result {
  /** @type {Map<string, Entity>} */ captures = new Map();

  /** @param {Call} call @param {Map<string, Entity>} refs @param {Exchange} sent */
  constructor(call, refs, sent) {
    this.call = call;
    this.refs = refs;
    this.sent = sent;
  }

  /** @param {string} type */
  captured(type) {
    const reason = `${this.call.action} made no ${type}: ${this.sent.describe()}`;
    return this.captures.get(type) ?? new Missing(reason);
  }

  /** @param {number | null} group */
  historyEntry(group) {
    return merged({
      action: this.call.action,
      actor: this.call.actor?.name ?? null,
      params: this.call.params,
      refs: namesOf(this.refs),
      captures: namesOf(this.captures),
      group: plain(group),
      response: this.sent.response,
    });
  }
}

/** The app under test, for as long as the test lasts. */
export class Instance {
  /** @type {Map<string, Login>} */ sharedLogins = new Map();
  isFresh = true;

  /** @param {App} app @param {Readers} readers */
  static async create(app, readers) {
    const url = app.needsRestart ? "" : process.env.ROOK_BASE_URL;
    return new Instance(app, readers, url || new Server(app, await freePorts()));
  }

  /** @param {App} app @param {Readers} readers @param {string | Server} where */
  constructor(app, readers, where) {
    this.app = app;
    this.readers = readers;
    this.server = where instanceof Server ? where : null;
    this.endpoint = where instanceof Server ? where.endpoint : parseBaseUrl(where);
  }

  async newWorld() {
    midnight.mark();
    const client = new Client(this.app, this.endpoint);
    if (this.app.reset) {
      await client.setUp("the reset", this.app.reset, null);
      this.sharedLogins.clear();
    } else if (this.app.resetByRestart && this.server && !this.isFresh) {
      await this.server.restart({ keepData: false });
      this.sharedLogins.clear();
    }
    this.isFresh = false;
    return new World(client, this.readers, this.sharedLogins);
  }
}

/** Reads every entity after each step. `mayFail` marks a step that is known to get a 5xx. */
export class Run {
  /** @type {Fields[]} */ history = [];
  /** @type {Result[]} */ last = []; // The latest step's requests.
  /** @type {(result: Result) => boolean} */ isExcused = () => false; // For its 5xx.
  // A fault has no calls.
  /** @type {(calls: Call[]) => Promise<void>} */ beforeStep = async () => {};
  /** @type {() => Promise<void>} */ afterStep = async () => {};
  lastWasFault = false;
  stepIndex = 0;

  /** @param {Instance} instance @param {World} world */
  constructor(instance, world) {
    this.instance = instance;
    this.world = world;
    this.before = world.snapshot();
  }

  /** @param {Call} call */
  async step(call, { mayFail = false } = {}) {
    const [result] = await this.together([call], { mayFail });
    return result;
  }

  /**
   * Makes the requests reach the app at the same moment.
   * @param {Call[]} calls @param {{offsetsUs?: number[], mayFail?: boolean}} options
   */
  async together(calls, { offsetsUs, mayFail = false } = {}) {
    for (const party of calls.flatMap((call) => [call.actor, ...call.refs.values()])) {
      if (party) await this.resolve(party);
    }
    await this.beginStep(calls);
    this.last = [];
    for (const call of calls) this.last.push(await this.prepare(call));
    await this.send(offsetsUs);
    this.checkFailures(mayFail);
    if (calls.length > 1) this.noteDeletions();
    for (const result of this.last) {
      this.capture(result);
      this.history.push(result.historyEntry(calls.length > 1 ? this.stepIndex : null));
    }
    await this.endStep();
    return this.last;
  }

  /** Sends the last request again, byte for byte, as a client that lost the reply would. */
  async retry({ mayFail = false } = {}) {
    const [original] = this.last;
    await this.beginStep([]);
    const [sent] = await this.world.client.send([new Exchange(original.sent)]);
    this.last = [new Result(original.call, original.refs, sent)];
    this.checkFailures(mayFail);
    await this.endStep();
  }

  /** Kills the app and starts it again on the same data. */
  async restart() {
    const { server } = this.instance;
    if (!server) throw new NotRepeated("cannot restart an app that this test did not start");
    await this.beginStep([]);
    await server.restart({ keepData: true });
    this.last = [];
    await this.endStep();
  }

  /**
   * Sets aside a verdict that may be the work of an expired token.
   * @param {() => Promise<void>} judge
   */
  async verdict(judge) {
    const { client } = this.world;
    try {
      await judge();
    } catch (error) {
      const [who] = client.replaced;
      if (!who || !(error instanceof assert.AssertionError)) throw error;
      throw new NotRepeated(`${who} was answered 401, and signed up as someone else`);
    }
    if (client.hasSplitAGroup) {
      throw new NotRepeated("a token expired within a group, so its requests did not meet");
    }
  }

  /** @param {Party} party */
  async resolve(party) {
    if (party instanceof Missing) {
      throw new NotRepeated(`a later step needs an entity, but ${party.reason}`);
    }
    return party instanceof Actor ? this.world.enter(party) : party;
  }

  /** @param {Call[]} calls */
  async beginStep(calls) {
    this.lastWasFault = calls.length === 0;
    await this.beforeStep(calls);
    if (this.world.needsReading) await this.world.readAll();
    this.before = this.world.snapshot();
  }

  async endStep() {
    await this.world.readAll();
    this.stepIndex += 1;
    await this.afterStep();
  }

  /** @param {Call} call */
  async prepare(call) {
    const refs = new Map();
    const names = merged({ params: call.params });
    for (const [name, party] of call.refs) {
      refs.set(name, await this.resolve(party));
      names.set(name, refs.get(name).value());
    }
    const login = call.actor && (await this.resolve(call.actor)).owner;
    return new Result(call, refs, this.world.client.prepare(call.request, login, names));
  }

  /** @param {number[]} [offsetsUs] */
  async send(offsetsUs) {
    const prepared = this.last.map((result) => result.sent);
    const exchanges = await this.world.client.send(prepared, offsetsUs);
    this.last.forEach((result, index) => (result.sent = exchanges[index]));
  }

  /** @param {boolean} mayFail */
  checkFailures(mayFail) {
    const failed = this.last.filter(
      (result) => result.sent.reply.failure || (result.sent.failed && !this.isExcused(result)),
    );
    const answered = failed.every((result) => !result.sent.reply.failure);
    if (failed.length === 0 || (mayFail && answered)) return;
    throw new ServerFailure(
      failed.map(({ call, sent }) => ({ action: call.action, description: sent.describe() })),
      answered,
    );
  }

  /** No reading comes between a group's members, and one may take the id that another frees. */
  noteDeletions() {
    for (const { sent, refs } of this.last) {
      const target = [...refs.values()].at(-1);
      if (target && sent.ok && sent.message.method === "DELETE") target.gone = true;
    }
  }

  /** @param {Result} result */
  capture({ sent, captures }) {
    if (!sent.ok || !sent.request.capture) return;
    for (const [type, fields] of sent.evaluate(sent.request.capture)) {
      captures.set(type, this.world.capture(type, fields, sent.login));
    }
  }
}

// What each kind of rule is checked on.

/**
 * @typedef {object} Trial
 * @property {Instance} instance
 * @property {(run: Run) => Promise<void>} steps
 * @property {Formula} rule
 * @property {number} settleMs
 */

const SETTLE_POLL_MS = 50;
// Time for an app that dies just after its last reply to do so.
const CRASH_DELAY_MS = 100;

/** What every rule sees. @param {Run} run */
function commonScope(run) {
  const { all, state } = run.world.snapshot();
  return merged({ all, state, history: run.history });
}

/** Checks the rule once after each step. */
export class Check {
  /** @param {Run} run @returns {Promise<Fields[]>} */
  async scopes(run) {
    return [commonScope(run)];
  }

  /** Those of the look that decides, when the time to settle is up. @param {Run} run */
  async finalScopes(run) {
    return this.scopes(run);
  }

  /** @type {(calls: Call[]) => boolean} */
  mustWaitFor = () => false;

  /** @param {Trial} trial */
  async attempt({ instance, steps, rule, settleMs }) {
    const run = new Run(instance, await instance.newWorld());
    /** @type {ExpressionError[]} */
    const errors = [];
    run.beforeStep = async (calls) => {
      if (settleMs === 0 || run.stepIndex === 0 || !this.mustWaitFor(calls)) return;
      await sleep(settleMs);
      await run.world.readAll();
    };
    run.afterStep = () =>
      this.settle(run, rule, settleMs).catch((error) => {
        if (!(error instanceof ExpressionError)) throw error;
        errors.push(error); // A break at a later step outweighs it.
      });
    await run.verdict(() => steps(run));
    if (errors.length > 0) throw errors[0];
  }

  /** @param {Run} run @param {Formula} rule @param {number} settleMs */
  async settle(run, rule, settleMs) {
    const deadline = performance.now() + settleMs;
    for (;;) {
      const isLastChance = performance.now() >= deadline;
      try {
        const scopes = await (isLastChance ? this.finalScopes(run) : this.scopes(run));
        for (const scope of scopes) callWith(scope, rule);
        return;
      } catch (error) {
        const maySettle =
          error instanceof assert.AssertionError || error instanceof ExpressionError;
        if (isLastChance || !maySettle) throw error;
      }
      await sleep(SETTLE_POLL_MS);
      await run.world.readAll();
    }
  }
}

/** Checks the rule for every entity of a type that is not gone. */
export class EachEntity extends Check {
  /** @param {string} type */
  constructor(type) {
    super();
    this.type = type;
  }

  /** @param {Run} run */
  async scopes(run) {
    const entities = run.world.snapshot().all.get(this.type) ?? [];
    return entities.map((entity) => commonScope(run).set(this.type, entity));
  }
}

/**
 * @typedef {object} StepOptions
 * @property {string[]} [actions]
 * @property {string[]} [optional] Names that the rule uses but some of its actions lack; they are
 *   null there.
 * @property {boolean} [skipsGroups] The rule would mix the effects of a group's members.
 * @property {boolean} [looksBack] It compares with the past, which must first have settled.
 */

/** Checks the rule after each request, or after those of `actions`. */
export class EachStep extends Check {
  /** @param {StepOptions} options */
  constructor({ actions, optional = [], skipsGroups = false, looksBack = false } = {}) {
    super();
    this.actions = actions;
    this.absent = new Map(optional.map((name) => [name, null]));
    this.skipsGroups = skipsGroups;
    this.looksBack = looksBack;
  }

  /** @type {(calls: Call[]) => boolean} */
  mustWaitFor = (calls) =>
    this.looksBack && (calls.length === 0 || calls.some((call) => this.covers(call.action)));

  /** @param {Run} run */
  async scopes(run) {
    if (run.lastWasFault || (this.skipsGroups && run.last.length > 1)) return [];
    const covered = run.last.filter(({ call }) => this.covers(call.action));
    return covered.map((result) => this.scopeOf(run, result));
  }

  /** @param {string | null} name An action, or null for a reader. */
  covers(name) {
    return !this.actions || this.actions.some((each) => each === name);
  }

  /** @param {Run} run @param {Result} result */
  scopeOf(run, { call, refs, captures, sent }) {
    const now = run.world.snapshot().entities;
    const earlier = run.before.entities;
    /** @type {(entities: Result["refs"], values: Fields) => Fields} */
    const valuesOf = (entities, values) =>
      new Map([...entities].map(([key, entity]) => [key, values.get(entity.name)]));

    const before = merged(valuesOf(refs, earlier), {
      actor: call.actor && earlier.get(call.actor.name),
      all: run.before.all,
      state: run.before.state,
    });
    return merged(commonScope(run), this.absent, valuesOf(captures, now), valuesOf(refs, now), {
      action: call.action,
      actor: call.actor && now.get(call.actor.name),
      params: call.params,
      response: sent.response,
      before,
    });
  }
}

/** @typedef {StepOptions & {when?: Formula}} BuiltinOptions */

/** One of rook's own rules, which gets a list of what is wrong. */
export class Builtin extends EachStep {
  /** @param {BuiltinOptions} options */
  constructor(options = {}) {
    super(options);
    this.when = options.when;
  }

  /** @param {Run} run @param {Result} result */
  appliesTo(run, result) {
    if (!this.covers(result.call.action)) return false;
    return !this.when || truth(callWith(this.scopeOf(run, result), this.when));
  }

  /** @param {Run} run */
  appliesToStep(run) {
    return run.last.some((result) => this.appliesTo(run, result));
  }
}

/** @param {Instance} instance */
async function hasCrashed(instance) {
  await sleep(CRASH_DELAY_MS);
  const socket = await connect(instance.endpoint).catch(() => null);
  socket?.destroy();
  return !socket;
}

/** Gives the rule `failures`: the requests with a 5xx or no reply, or else a crash. */
export class ServerErrors extends Builtin {
  /** @param {Trial} trial */
  async attempt({ instance, steps, rule }) {
    const run = new Run(instance, await instance.newWorld());
    run.isExcused = (result) => this.covers(result.call.action) && !this.appliesTo(run, result);
    /** @type {string[]} */
    let failures = [];
    try {
      await steps(run);
    } catch (error) {
      if (error instanceof ServerFailure) {
        const covered = error.failures.filter((failure) => this.covers(failure.action));
        failures = covered.map((failure) => failure.description);
      } else if (!(error instanceof Unreachable) || run.last.length === 0) {
        throw error;
      }
      if (failures.length === 0 && !(await hasCrashed(instance))) throw error;
    }
    if (failures.length === 0 && (await hasCrashed(instance))) failures = ["the app crashed"];
    callWith(merged({ failures }), rule);
  }
}

// Compares entities leaf by leaf, for the rules that say that nothing may change.

/**
 * @typedef {object} Place
 * @property {string} location "order1.items[0].id"
 * @property {string} field "order.items[].id"
 * @property {string[]} keys ["items", "id"]
 */
/** @typedef {Place & {old: any, fresh: any}} Difference A side that is absent is undefined. */
/**
 * `skip` names leaves that change by themselves; `ignore` holds each type's hidden fields.
 * @typedef {BuiltinOptions & {skip?: string[], ignore?: Record<string, string[]>}} ComparingOptions
 */

// Long enough for a clock that shows whole seconds to move.
const CLOCK_TICK_MS = 1100;
const TOKEN_LENGTH = 12;

/** @param {Place} place @param {string} location @param {string} field @param {...string} keys */
function further(place, location, field, ...keys) {
  return {
    location: place.location + location,
    field: place.field + field,
    keys: [...place.keys, ...keys],
  };
}

/** @param {Difference} difference */
export function describeDifference({ location, old, fresh }) {
  const [was, now] = [old, fresh].map((side) => (side === undefined ? "nothing" : show(side)));
  return `${location}: ${was} -> ${now}`;
}

/**
 * An id or a token rather than a field's name. All such keys of a map count as one field.
 * @param {string} key @param {boolean} onBothSides
 */
function isDataKey(key, onBothSides) {
  return /\d/.test(key) && (!onBothSides || /^\d/.test(key) || key.length >= TOKEN_LENGTH);
}

/** @param {Fields} map */
function countDataKeys(map) {
  return plain([...map.keys()].filter((key) => isDataKey(key, false)).length);
}

/** @param {Place} place @param {any} old @param {any} fresh @returns {Generator<Difference>} */
function* differences(place, old, fresh) {
  const length = further(place, ".size()", ".size()");
  if (old instanceof Map && fresh instanceof Map) {
    for (const key of merged(old, fresh).keys()) {
      const field = isDataKey(key, old.has(key) && fresh.has(key)) ? "*" : key;
      yield* differences(further(place, `.${key}`, `.${field}`, key), old.get(key), fresh.get(key));
    }
    // A map keyed by ids is a list in all but name.
    if (place.keys.length > 0) yield* differences(length, countDataKeys(old), countDataKeys(fresh));
  } else if (Array.isArray(old) && Array.isArray(fresh)) {
    yield* differences(length, plain(old.length), plain(fresh.length));
    for (const [index, item] of old.slice(0, fresh.length).entries()) {
      yield* differences(further(place, `[${index}]`, "[]"), item, fresh[index]);
    }
  } else if (!same(old, fresh)) {
    yield { ...place, old, fresh };
  }
}

export class Comparing extends Builtin {
  /** @param {ComparingOptions} options */
  constructor(options = {}) {
    super(options);
    this.skip = new Set(options.skip);
    this.ignore = new Map(Object.entries(options.ignore ?? {}));
  }

  /** @param {string} type @param {string} label @param {any} old @param {any} fresh */
  compare(type, label, old, fresh) {
    const hidden = new Set(["_name", "_owner", ...(this.ignore.get(type) ?? [])]);
    const found = differences({ location: label, field: type, keys: [] }, old, fresh);
    return [...found].filter(({ field, keys }) => {
      const paths = keys.map((_key, depth) => keys.slice(0, depth + 1).join("."));
      return !this.skip.has(field) && ![...keys, ...paths].some((name) => hidden.has(name));
    });
  }

  /** @param {Difference[]} unstable */
  learn(unstable) {
    for (const { field } of unstable) this.skip.add(field);
  }
}

/** Gives the rule `changes`: how the entities differ across a restart. */
export class Changes extends Comparing {
  /** @param {Run} run @param {Fields} old @param {Fields} fresh */
  between(run, old, fresh) {
    return [...run.world.entities.values()]
      .filter((entity) => old.has(entity.name) && !entity.isShared)
      .flatMap(({ type, name }) => this.compare(type, name, old.get(name), fresh.get(name)));
  }

  /** @param {Run} run */
  applies(run) {
    return run.last.length === 0; // Only a restart sends nothing.
  }

  /** @param {Run} run @param {Fields} after */
  findings(run, after) {
    const changes = this.between(run, run.before.entities, after);
    return [merged({ changes: changes.map(describeDifference) })];
  }

  /** @param {Run} run */
  async scopes(run) {
    return this.applies(run) ? this.findings(run, run.world.snapshot().entities) : [];
  }

  /**
   * While the app settles, the very change that is awaited would pass for a clock.
   * @param {Run} run
   */
  async finalScopes(run) {
    if (!this.applies(run)) return [];
    const [before, after] = [run.before.entities, run.world.snapshot().entities];
    // What also changes with no step between two readings is a counter or a clock.
    for (const pauseMs of [0, CLOCK_TICK_MS]) {
      if (this.between(run, before, after).length === 0) break;
      await sleep(pauseMs);
      await run.world.readAll();
      this.learn(this.between(run, after, run.world.snapshot().entities));
    }
    return this.findings(run, after);
  }
}

/** As Changes, but across a step whose every request was refused. */
export class ChangesIfRefused extends Changes {
  /** @param {Run} run */
  applies(run) {
    return !run.last.some(({ sent }) => sent.ok || sent.failed) && this.appliesToStep(run);
  }
}

// Compares a group of simultaneous requests with sending them one at a time.

// With these an app says "not now", so the request may count as not sent.
const BUSY_STATUSES = [409, 423, 429, 503];

/** @param {number[]} items @returns {number[][]} */
function permutations(items) {
  if (items.length === 0) return [[]];
  return items.flatMap((head) =>
    permutations(items.filter((item) => item !== head)).map((tail) => [head, ...tail]),
  );
}

/** Sends the group at step `group` in `order`, or else all at once. */
class GroupRun extends Run {
  group = 0;
  /** @type {number[] | null} */ order = null;

  /** @param {number[]} [offsetsUs] */
  async send(offsetsUs) {
    if (this.stepIndex !== this.group || !this.order) return super.send(offsetsUs);
    for (const index of this.order) {
      [this.last[index].sent] = await this.world.client.send([this.last[index].sent]);
    }
  }

  /** @param {boolean} mayFail */
  checkFailures(mayFail) {
    const isBusy = this.last.every(({ sent }) => !sent.failed || sent.reply.status === 503);
    super.checkFailures(mayFail || (isBusy && this.stepIndex === this.group));
  }

  get members() {
    return [...this.last.keys()];
  }

  get leadUp() {
    const earlier = this.history.slice(0, -this.last.length);
    const accepted = earlier.map((entry) => entry.get("response").get("ok"));
    return toJson([accepted, [...this.before.entities.keys()]]);
  }

  /** The same for orders that differ only by swapping identical members. @param {number[]} order */
  signature(order) {
    const entries = order.map((index) => this.last[index].historyEntry(null));
    const parts = ["action", "actor", "params", "refs"];
    return toJson(entries.map((entry) => parts.map((part) => entry.get(part))));
  }

  candidateOrders() {
    let choices = [this.members];
    for (const [index, { sent }] of this.last.entries()) {
      if (sent.ok || !BUSY_STATUSES.includes(sent.reply.status)) continue;
      choices = choices.flatMap((kept) => [kept, kept.filter((member) => member !== index)]);
    }
    const distinct = new Map();
    for (const order of choices.flatMap(permutations)) {
      if (!distinct.has(this.signature(order))) distinct.set(this.signature(order), order);
    }
    return [...distinct.values()];
  }

  /**
   * Which members were accepted, and the entities, if the members are taken in this order.
   * @param {number[]} members
   */
  outcome(members) {
    const labels = new Map([...this.before.entities.keys()].map((name) => [name, name]));
    members.forEach((index, position) => {
      for (const [type, { name }] of this.last[index].captures) {
        if (!labels.has(name)) labels.set(name, `(${type} of request ${position + 1})`);
      }
    });
    const entities = new Map();
    for (const [name, entity] of this.world.entities) {
      if (labels.has(name) && !entity.isShared) entities.set(labels.get(name), entity);
    }
    return { accepted: members.map((index) => this.last[index].sent.ok), entities };
  }
}

/** Gives the rule `mismatches`: empty if some one-at-a-time order has the group's outcome. */
export class SerialOrders extends Comparing {
  /** @type {Map<string, GroupRun>} */ firstRuns = new Map();

  /** @param {ComparingOptions & {group: number, size: number}} options `group` indexes a step. */
  constructor(options) {
    super(options);
    this.group = options.group;
    this.size = options.size;
  }

  /** @param {Trial} trial */
  async attempt(trial) {
    // One serial run comes before the group's and others after it, so that clocks show up.
    await this.firstRun(trial, [...Array(this.size).keys()]);
    const run = await this.play(trial, null);
    await run.verdict(async () => {
      if (!this.appliesToStep(run)) return;
      callWith(merged({ mismatches: await this.mismatches(trial, run) }), trial.rule);
    });
  }

  /** @param {Trial} trial @param {number[] | null} order */
  async play({ instance, steps, settleMs }, order) {
    const run = new GroupRun(instance, await instance.newWorld());
    run.group = this.group;
    run.order = order;
    await steps(run);
    if (settleMs > 0) {
      await sleep(settleMs);
      await run.world.readAll();
    }
    return run;
  }

  /** @param {Trial} trial @param {number[]} order */
  async firstRun(trial, order) {
    const run = this.firstRuns.get(order.join()) ?? (await this.play(trial, order));
    this.firstRuns.set(order.join(), run);
    return run;
  }

  /** @param {Trial} trial @param {GroupRun} run */
  async mismatches(trial, run) {
    const orders = run.candidateOrders();
    for (const order of orders) {
      if (this.closest(await this.firstRun(trial, order), run).length === 0) return [];
    }
    // What differs between two runs of one order is an id, a token or a clock.
    for (const order of orders) {
      const unstable = this.closest(
        await this.firstRun(trial, order),
        await this.play(trial, order),
      );
      if (unstable.some(({ keys }) => keys.length === 0)) {
        throw new NotRepeated("one order of the group's requests does not end alike twice");
      }
      this.learn(unstable);
    }
    const mismatches = [];
    for (const order of orders) {
      const found = this.closest(await this.firstRun(trial, order), run);
      if (found.length === 0) return [];
      const sent = order.map((/** @type {number} */ index) => index + 1).join(", ");
      const details = found.map(describeDifference).join("; ");
      mismatches.push(`in the order ${sent} -> all at once: ${details}`);
    }
    return mismatches;
  }

  /**
   * Identical members may have won in either order, so the run is seen from its best side.
   * @param {GroupRun} serial @param {GroupRun} run
   */
  closest(serial, run) {
    if (run.leadUp !== serial.leadUp) {
      throw new NotRepeated("the steps before the group do not go the same way twice");
    }
    return permutations(run.members)
      .filter((swap) => run.signature(swap) === run.signature(run.members))
      .map((swap) => this.compareOutcomes(serial.outcome(serial.members), run.outcome(swap)))
      .reduce((fewest, found) => (found.length < fewest.length ? found : fewest));
  }

  /** @param {ReturnType<GroupRun["outcome"]>} old @param {ReturnType<GroupRun["outcome"]>} fresh */
  compareOutcomes(old, fresh) {
    /** @type {Difference[]} */
    const found = [];
    if (toJson(old.accepted) !== toJson(fresh.accepted)) {
      const place = { location: "accepted", field: "", keys: [] };
      found.push({ ...place, old: old.accepted, fresh: fresh.accepted });
    }
    for (const [label, { type }] of merged(old.entities, fresh.entities)) {
      const [was, now] = [old, fresh].map(({ entities }) => entities.get(label)?.value());
      found.push(...this.compare(type, label, was, now));
    }
    return found;
  }
}

// Runs a test, and words its failure.

const MAX_LISTED = 20;

/**
 * The rule in words, and the values that it looked at.
 * @param {string} ruleText @param {Record<string, () => any>} facts
 */
export function explain(ruleText, facts) {
  const lines = [ruleText];
  for (const [label, fact] of Object.entries(facts)) {
    try {
      lines.push(`${label} = ${show(plain(fact()))}`);
    } catch (error) {
      // The rule came to its verdict without this one.
      if (!(error instanceof ExpressionError)) throw error;
    }
  }
  return redact(lines.join("\n  "));
}

/** @param {string} ruleText @param {any} findings */
export function listing(ruleText, findings) {
  return redact([ruleText, ...plain(findings).slice(0, MAX_LISTED)].join("\n  "));
}

/**
 * Tells rook, when it tries the test, that the outcome was the rule's and no accident.
 * @param {string} verdict
 */
function recordVerdict(verdict) {
  if (process.env.ROOK_VERDICT_FILE) fs.writeFileSync(process.env.ROOK_VERDICT_FILE, verdict);
}

/**
 * A broken rule in any attempt outweighs the attempts that proved nothing.
 * @param {() => Promise<void>} attempt @param {number} attempts
 */
async function repeat(attempt, attempts) {
  const failures = [];
  const detours = [];
  for (let count = 0; count < attempts; count += 1) {
    try {
      await attempt();
    } catch (error) {
      if (error instanceof NotRepeated) detours.push(error);
      else if (error instanceof ServerFailure && error.answered) failures.push(error);
      else throw error;
    }
  }
  if (failures.length > 0) throw failures[0];
  if (detours.length === attempts) throw detours[0];
}

/**
 * Runs the steps `attempts` times. After each step, the rule has `settleMs` to become true.
 * @param {App} app @param {Readers} readers @param {Trial["steps"]} steps
 * @param {Trial["rule"]} rule @param {Check} on
 */
export async function replay(app, readers, steps, rule, on, { attempts = 1, settleMs = 0 } = {}) {
  recordVerdict("started");
  const instance = await Instance.create(app, readers);
  try {
    await instance.server?.start();
    await repeat(() => on.attempt({ instance, steps, rule, settleMs }), attempts);
    recordVerdict("held");
  } catch (error) {
    if (error instanceof assert.AssertionError) recordVerdict("broken");
    throw error;
  } finally {
    await instance.server?.close();
  }
}

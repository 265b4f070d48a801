// The functions of rook's expressions, for lists, numbers and text.

import { compare, isNumericText, same } from "./data.mjs";
import { Fraction } from "./decimals.mjs";
import { asList, asNumber, asText, at, exact, negate, plain } from "./values.mjs";
import { plus, textOf, times, whole } from "./values.mjs";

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

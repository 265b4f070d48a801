// An app's values are exact, and a 64-bit id or a long decimal does not fit a JavaScript number.

/** A number that is kept as it was written. */
class ExactNumber {
  /** @param {string} digits */
  constructor(digits) {
    this.digits = digits;
  }

  valueOf() {
    return Number(this.digits);
  }

  toString() {
    return this.digits;
  }
}

/**
 * @param {string} _key
 * @param {unknown} value
 * @param {{source?: string}} [context]
 */
function keepExact(_key, value, context) {
  const digits = context?.source;
  if (typeof value !== "number" || digits === undefined) return value;
  return digits === String(value) ? value : new ExactNumber(digits);
}

/** @param {string} text */
export const parseJson = (text) => JSON.parse(text, keepExact);

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export function isMap(value) {
  if (typeof value !== "object" || value === null) return false;
  return !Array.isArray(value) && !(value instanceof ExactNumber);
}

/**
 * As JSON, on one line.
 * @param {unknown} value
 * @returns {string}
 */
export function show(value) {
  if (value instanceof ExactNumber) return value.digits;
  if (Array.isArray(value)) return `[${value.map(show).join(", ")}]`;
  if (!isMap(value)) return JSON.stringify(value);
  const fields = Object.entries(value).map(([name, field]) => `${name}: ${show(field)}`);
  return `{${fields.join(", ")}}`;
}

/**
 * @param {unknown} value
 * @param {string} [path]
 * @returns {[path: string, shown: string][]} Such as ["items[0].quantity", "2"].
 */
export function leavesOf(value, path = "") {
  if (Array.isArray(value) && value.length > 0) {
    return value.flatMap((item, index) => leavesOf(item, `${path}[${index}]`));
  }
  if (!isMap(value) || Object.keys(value).length === 0) return [[path, show(value)]];
  const prefix = path && `${path}.`;
  return Object.entries(value).flatMap(([name, field]) => leavesOf(field, prefix + name));
}

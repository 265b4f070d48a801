// The names that a test's functions can ask for.

import crypto from "node:crypto";
import { keepSecret } from "./errors.mjs";
import { exact } from "./values.mjs";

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

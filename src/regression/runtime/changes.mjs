// Compares entities leaf by leaf, for the rules that say that nothing may change.

import { setTimeout as sleep } from "node:timers/promises";
import { Builtin } from "./checks.mjs";
import { same, show } from "./data.mjs";
import { redact } from "./errors.mjs";
import { merged } from "./scope.mjs";
import { plain } from "./values.mjs";
/** @import { BuiltinOptions } from "./checks.mjs" */
/** @import { Run } from "./run.mjs" */
/** @import { Fields } from "./scope.mjs" */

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
      return !this.skips(field) && ![...keys, ...paths].some((name) => hidden.has(name));
    });
  }

  /**
   * A secret that was a map's key is stored redacted.
   * @param {string} field
   */
  skips(field) {
    return this.skip.has(field) || this.skip.has(redact(field));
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

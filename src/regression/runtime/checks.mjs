// What each kind of rule is checked on.

import assert from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { ExpressionError, ServerFailure, Unreachable } from "./errors.mjs";
import { Run } from "./run.mjs";
import { callWith, merged } from "./scope.mjs";
import { truth } from "./values.mjs";
import { connect } from "./wire.mjs";
/** @import { Call, Instance, Result } from "./run.mjs" */
/** @import { Fields, Formula } from "./scope.mjs" */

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

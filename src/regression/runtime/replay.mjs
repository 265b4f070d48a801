// Runs a test, and words its failure.

import assert from "node:assert";
import fs from "node:fs";
import { show } from "./data.mjs";
import { ExpressionError, NotRepeated, ServerFailure, redact } from "./errors.mjs";
import { Instance } from "./run.mjs";
import { plain } from "./values.mjs";
/** @import { Check, Trial } from "./checks.mjs" */
/** @import { App } from "./server.mjs" */
/** @import { Readers } from "./world.mjs" */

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

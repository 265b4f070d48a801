// Compares a group of simultaneous requests with sending them one at a time.

import { setTimeout as sleep } from "node:timers/promises";
import { Comparing, describeDifference } from "./changes.mjs";
import { toJson } from "./data.mjs";
import { NotRepeated } from "./errors.mjs";
import { Run } from "./run.mjs";
import { callWith, merged } from "./scope.mjs";
/** @import { ComparingOptions, Difference } from "./changes.mjs" */
/** @import { Trial } from "./checks.mjs" */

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

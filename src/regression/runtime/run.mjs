// One pass through a test's steps, on fresh entities.

import assert from "node:assert";
import { Actor, Client, Exchange } from "./client.mjs";
import { NotRepeated, ServerFailure } from "./errors.mjs";
import { merged } from "./scope.mjs";
import { Server, freePorts } from "./server.mjs";
import { midnight } from "./times.mjs";
import { plain } from "./values.mjs";
import { parseBaseUrl } from "./wire.mjs";
import { Entity, World } from "./world.mjs";
/** @import { Login } from "./client.mjs" */
/** @import { Fields, Formula } from "./scope.mjs" */
/** @import { App } from "./server.mjs" */
/** @import { Readers } from "./world.mjs" */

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

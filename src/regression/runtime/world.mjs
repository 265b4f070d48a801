// The entities that a run has made, and how they are read.

import { Login } from "./client.mjs";
import { same } from "./data.mjs";
import { Inconclusive, ServerFailure } from "./errors.mjs";
import { merged } from "./scope.mjs";
/** @import { Actor, Client, Exchange } from "./client.mjs" */
/** @import { Fields, Formula } from "./scope.mjs" */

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

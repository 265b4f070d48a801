// Sends requests on behalf of actors, who log in and keep cookies.

import { parseJson } from "./data.mjs";
import { ExpressionError, Inconclusive, excerpt, keepSecret } from "./errors.mjs";
import { encodeRequest, request } from "./request.mjs";
import { callWith, merged, readEnv, uniqueToken } from "./scope.mjs";
import { plain, textOf, truth } from "./values.mjs";
import { exchange, noReply } from "./wire.mjs";
/** @import { AppRequest } from "./request.mjs" */
/** @import { Fields, Formula } from "./scope.mjs" */
/** @import { App } from "./server.mjs" */
/** @import { Endpoint, Message, Reply } from "./wire.mjs" */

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
  /** @type {Map<string, string>} */ cookies = new Map();
  token = uniqueToken();
  ready = false;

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

  /** @param {Formula} formula */
  evaluate(formula) {
    const latest = { cookies: new Map(this.login?.cookies), response: this.response };
    return plain(callWith(merged(this.scope, latest), formula));
  }

  describe() {
    const outcome = this.reply.failure || `got ${this.reply.status} ${excerpt(this.reply.text)}`;
    return `${this.message.method} ${this.message.target} ${outcome}`.trim();
  }
}

/** @param {string} pair */
function splitAtEquals(pair) {
  const [name, ...rest] = pair.split("=");
  return [name.trim(), rest.join("=").trim()];
}

/** @param {string[]} cookieAttributes */
function isDeletion(cookieAttributes) {
  const pairs = cookieAttributes.map(splitAtEquals);
  const attributes = new Map(pairs.map(([name, value]) => [name.toLowerCase(), value]));
  const maxAge = attributes.get("max-age") ?? "";
  if (/^-?\d+$/.test(maxAge)) return Number(maxAge) <= 0;
  return Date.parse(attributes.get("expires") ?? "") <= Date.now();
}

/** @param {Map<string, string>} jar @param {Reply} reply */
function updateCookies(jar, reply) {
  for (const [header, line] of reply.headers) {
    const [pair, ...attributes] = line.split(";");
    const [name, value] = splitAtEquals(pair);
    if (header !== "set-cookie" || !pair.includes("=") || !name) continue;
    keepSecret(value);
    if (isDeletion(attributes)) jar.delete(name);
    else jar.set(name, value);
  }
}

/** @param {Reply} reply @param {boolean} ok */
function responseValue(reply, ok) {
  const headers = new Map();
  for (const [name, value] of reply.headers) {
    headers.set(name, headers.has(name) ? `${headers.get(name)}, ${value}` : value);
  }
  const body = parseJson(reply.text);
  return merged({ status: plain(reply.status), ok, headers, text: reply.text, body });
}

export class Client {
  env = readEnv();
  sequenceToken = uniqueToken();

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
    const scope = merged(names, {
      env: this.env,
      unique,
      actor: login?.value() ?? null,
      cookies: new Map(login?.cookies),
    });
    const given = callWith(scope, build);
    const headers = login ? this.headersOf(login, scope) : {};
    const message = encodeRequest(given, headers, this.endpoint, this.app.prefix());
    return new Exchange({ build, login, scope, request: given, message });
  }

  /** @param {Login} login @param {Fields} scope */
  headersOf(login, scope) {
    const cookies = [...login.cookies].map(([name, value]) => `${name}=${value}`);
    let headers = merged(cookies.length > 0 ? { Cookie: cookies.join("; ") } : {});
    const ofRole = login.actor.role.headers;
    if (login.ready && ofRole) headers = merged(headers, plain(callWith(scope, ofRole)));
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
      if (each.login) updateCookies(each.login.cookies, each.reply);
    });
  }

  /** @param {Exchange} sent */
  judge(sent, okBelow = 300) {
    const { status } = sent.reply;
    sent.response = responseValue(sent.reply, status >= 200 && status < okBelow);
    if (!sent.request.ok || sent.reply.failure) return;
    try {
      sent.response.set("ok", truth(sent.evaluate(sent.request.ok)));
    } catch (error) {
      // An error page need not have the shape that `ok` expects of the app's own replies.
      if (status < 500 && status !== 401) throw error;
    }
  }

  /** @param {Exchange[]} exchanges @param {number[]} [offsetsUs] */
  async send(exchanges, offsetsUs) {
    await this.transmit(exchanges, offsetsUs);
    const renewed = new Set();
    const results = [];
    for (let sent of exchanges) {
      if (sent.reply.status === 401 && sent.login?.actor.role.shared) {
        if (!renewed.has(sent.login)) await this.logIn(sent.login);
        renewed.add(sent.login);
        sent = this.prepare(sent.build, sent.login, sent.scope);
        await this.transmit([sent]);
      }
      this.judge(sent);
      results.push(sent);
    }
    return results;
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
    login.cookies.clear();
    login.fields.clear();
    login.token = uniqueToken();
    for (const build of login.actor.role.setup) {
      const sent = await this.setUp(`setting up ${login.actor.name}`, build, login);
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

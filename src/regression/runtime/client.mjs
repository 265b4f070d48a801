// Sends requests on behalf of actors, who log in and keep cookies.

import { Jar } from "./cookies.mjs";
import { parseJson } from "./data.mjs";
import { ExpressionError, Inconclusive, excerpt, keepSecret } from "./errors.mjs";
import { noReply } from "./reply.mjs";
import { encodeRequest, request } from "./request.mjs";
import { callWith, merged, readEnv, uniqueToken } from "./scope.mjs";
import { plain, textOf, truth } from "./values.mjs";
import { exchange, serialize } from "./wire.mjs";
/** @import { Reply } from "./reply.mjs" */
/** @import { AppRequest } from "./request.mjs" */
/** @import { Fields, Formula } from "./scope.mjs" */
/** @import { App } from "./server.mjs" */
/** @import { Endpoint, Message } from "./wire.mjs" */

const SECRET_NAME = /auth|cookie|credential|dsn|jwt|key|pass|pwd|secret|session|token|(^|[_.-])pat($|[_.-])/i;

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
  jar = new Jar();
  token = uniqueToken();
  ready = false;
  signsUp = false; // Its set-up sends a `unique` token, so each makes another user.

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
  bodyProblem = ""; // Why the body is null, though the reply has text.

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
    return Boolean(this.reply.failure) || this.reply.status >= 500;
  }

  get isSignedOut() {
    return this.reply.status === 401 && Boolean(this.login?.actor.role.shared);
  }

  /** Such a reply need not have the shape that `ok` expects of the app's own. */
  get isErrorPage() {
    const { status } = this.reply;
    const isBare = status >= 400 && this.response.get("body") === null;
    return isBare || status >= 500 || [401, 429].includes(status);
  }

  /** @param {Formula} formula */
  evaluate(formula) {
    const latest = { cookies: this.login?.jar.byName() ?? new Map(), response: this.response };
    try {
      return plain(callWith(merged(this.scope, latest), formula));
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      throw new ExpressionError(`${error.message}; ${this.describe()}`);
    }
  }

  describe() {
    let outcome = this.reply.failure || `got ${this.reply.status} ${excerpt(this.reply.text)}`;
    if (this.ok && this.bodyProblem) outcome += `, which ${this.bodyProblem}`;
    return `${this.message.method} ${this.message.target} ${outcome}`.trim();
  }
}

/** @param {Reply} reply @param {boolean} ok @param {any} body */
function responseValue(reply, ok, body) {
  const headers = new Map();
  for (const [name, value] of reply.headers) {
    headers.set(name, headers.has(name) ? `${headers.get(name)}, ${value}` : value);
  }
  return merged({ status: plain(reply.status), ok, headers, text: reply.text, body });
}

export class Client {
  env = readEnv();
  sequenceToken = uniqueToken();
  served = new Set(); // The actors whose requests the app has let in.
  replaced = new Set(); // Those of them who then had to sign up as someone else.
  hasSplitAGroup = false; // Some members were sent again after a 401, and some not.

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
    const jar = login?.jar ?? new Jar();
    const scope = merged(names, {
      env: this.env,
      unique,
      actor: login?.value() ?? null,
      cookies: jar.byName(),
    });
    const given = callWith(scope, build);
    const headers = login ? this.headersOf(login, scope) : {};
    const message = encodeRequest(given, headers, jar, this.endpoint, this.app.prefix());
    return new Exchange({ build, login, scope, request: given, message });
  }

  /** @param {Login} login @param {Fields} scope */
  headersOf(login, scope) {
    const ofRole = login.actor.role.headers;
    /** @type {Fields} */
    const headers = new Map(login.ready && ofRole ? plain(callWith(scope, ofRole)) : []);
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
      each.login?.jar.update(each.reply.headers);
      if (each.reply.isTooLarge) throw new Inconclusive(each.describe());
    });
  }

  /** @param {Exchange} sent */
  judge(sent, okBelow = 300) {
    const { status } = sent.reply;
    const [body, problem] = parseJson(sent.reply.text);
    sent.bodyProblem = problem;
    sent.response = responseValue(sent.reply, status >= 200 && status < okBelow, body);
    if (!sent.request.ok || sent.failed) return;
    try {
      sent.response.set("ok", truth(sent.evaluate(sent.request.ok)));
    } catch (error) {
      if (!sent.isErrorPage) throw error;
    }
  }

  /**
   * Those that a shared actor is answered 401 go once more, together, after a new log-in.
   * @param {Exchange[]} exchanges @param {number[]} [offsetsUs]
   */
  async send(exchanges, offsetsUs) {
    await this.transmit(exchanges, offsetsUs);
    this.noteServed(exchanges);
    const results = [...exchanges];
    const again = [...results.keys()].filter((index) => results[index].isSignedOut);
    if (again.length > 0) {
      await this.renew(again.map((index) => results[index].login));
      for (const index of again) {
        const { build, login, scope } = results[index];
        results[index] = this.prepare(build, login, scope);
      }
      const resent = again.map((index) => results[index]);
      await this.transmit(resent, offsetsUs && again.map((index) => offsetsUs[index]));
      this.noteServed(resent);
      const wasLetIn = resent.some((sent) => !sent.isSignedOut);
      this.hasSplitAGroup ||= wasLetIn && again.length < results.length;
    }
    for (const sent of results) this.judge(sent);
    return results;
  }

  /** @param {Exchange[]} exchanges */
  noteServed(exchanges) {
    for (const { login, isSignedOut } of exchanges) {
      if (login && !isSignedOut) this.served.add(login.actor.name);
    }
  }

  /** @param {(Login | null)[]} logins */
  async renew(logins) {
    for (const login of new Set(logins)) {
      if (!login) continue;
      await this.logIn(login);
      if (login.signsUp && this.served.has(login.actor.name)) this.replaced.add(login.actor.name);
    }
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
    login.jar = new Jar();
    login.fields.clear();
    login.token = uniqueToken();
    for (const build of login.actor.role.setup) {
      const sent = await this.setUp(`setting up ${login.actor.name}`, build, login);
      const written = serialize(this.endpoint, sent.message);
      const tokens = [...sent.scope.get("unique").values()];
      login.signsUp ||= tokens.some((token) => written.includes(token));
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

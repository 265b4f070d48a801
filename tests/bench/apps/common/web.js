'use strict';
// What the Node apps share: routing, refusals, tables, sessions and the bug switches.

const crypto = require('node:crypto');
const http = require('node:http');

/**
 * @typedef {object} Request
 * @property {string} id The second segment of the path.
 * @property {Record<string, any>} body
 * @property {http.IncomingHttpHeaders} headers
 * @typedef {(request: Request) => unknown} Handler
 */

const plantedBugs = new Set((process.env.BUGS ?? '').split(','));

/** @param {string} name */
function bug(name) {
  return plantedBugs.has(name);
}

class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

class Reply {
  /** @param {number} status @param {unknown} body @param {Record<string, string>} headers */
  constructor(status, body, headers = {}) {
    this.status = status;
    this.body = body;
    this.headers = headers;
  }
}

/** @param {unknown} body @param {Record<string, string>} [headers] */
function created(body, headers) {
  return new Reply(201, body, headers);
}

/**
 * @param {unknown} condition @param {number} status @param {string} message
 * @returns {asserts condition}
 */
function ensure(condition, status, message) {
  if (!condition) throw new Refusal(status, message);
}

/** @param {unknown} value @param {number} min @param {number} max */
function integer(value, min, max) {
  const number = typeof value === 'string' ? Number(value) : value;
  const whole = typeof number === 'number' && Number.isInteger(number);
  ensure(whole && number >= min && number <= max, 422, `expected a number from ${min} to ${max}`);
  return number;
}

/** @param {unknown} value */
function text(value) {
  ensure(typeof value === 'string' && value !== '', 422, 'expected some text');
  return value;
}

/** Stands for a quick call to another service: other requests run in the meantime. */
function callService() {
  return new Promise((resolve) => setImmediate(resolve));
}

/** @template Row */
class Table {
  /** @param {string} noun @param {{randomIds?: boolean}} options */
  constructor(noun, { randomIds = false } = {}) {
    this.noun = noun;
    this.randomIds = randomIds;
    this.lastId = 0;
    /** @type {Map<string, Row>} */
    this.rows = new Map();
  }

  /** @param {Omit<Row, 'id'>} fields */
  add(fields) {
    const id = this.randomIds ? crypto.randomUUID() : ++this.lastId;
    const row = /** @type {Row} */ ({ id, ...fields });
    this.rows.set(String(id), row);
    return row;
  }

  /** @param {unknown} id */
  get(id) {
    const row = typeof id === 'object' ? undefined : this.rows.get(String(id));
    ensure(row, 404, `no such ${this.noun}`);
    return row;
  }
}

/** @template User */
class Sessions {
  constructor() {
    /** @type {Map<unknown, User>} */
    this.users = new Map();
  }

  /** @param {User} user */
  open(user) {
    const token = crypto.randomUUID();
    this.users.set(token, user);
    return token;
  }

  /** @param {unknown} token */
  user(token) {
    const user = this.users.get(token);
    ensure(user, 401, 'sign in first');
    return user;
  }

  /** @param {Request} request */
  bearer(request) {
    return this.user(request.headers.authorization?.replace('Bearer ', ''));
  }
}

/** @param {string} content @param {string | undefined} contentType */
function parseBody(content, contentType) {
  if (contentType?.startsWith('application/x-www-form-urlencoded')) {
    return Object.fromEntries(new URLSearchParams(content));
  }
  try {
    return { ...JSON.parse(content || '{}') };
  } catch {
    throw new Refusal(400, 'the body is not JSON');
  }
}

/** Routes have the form `METHOD /collection`, `METHOD /collection/:id` or `.../:id/verb`. */
class App {
  /** @param {(body: unknown) => unknown} envelope Wraps the body of every accepted request. */
  constructor(envelope = (body) => body) {
    this.envelope = envelope;
    /** @type {Map<string, Handler>} */
    this.routes = new Map([['GET /health', () => ({})]]);
  }

  /** @param {string} route @param {Handler} handler */
  on(route, handler) {
    this.routes.set(route, handler);
  }

  /** @param {http.IncomingMessage} message @param {string} content */
  async answer({ method, url = '', headers }, content) {
    try {
      const segments = url.split('?')[0].split('/');
      const id = segments[2];
      if (id !== undefined) segments[2] = ':id';
      const handler = this.routes.get(`${method} ${segments.join('/')}`);
      ensure(handler, 404, 'no such route');
      const body = parseBody(content, headers['content-type']);
      const result = await handler({ id, body, headers });
      const reply = result instanceof Reply ? result : new Reply(200, result);
      return new Reply(reply.status, this.envelope(reply.body), reply.headers);
    } catch (error) {
      if (error instanceof Refusal) return new Reply(error.status, { error: error.message });
      console.error(error);
      return new Reply(500, { error: 'internal error' });
    }
  }

  listen() {
    const server = http.createServer((message, response) => {
      let content = '';
      message.setEncoding('utf8');
      message.on('data', (chunk) => (content += chunk));
      message.on('end', async () => {
        const reply = await this.answer(message, content);
        const json = JSON.stringify(reply.body);
        response.writeHead(reply.status, {
          'content-type': 'application/json',
          'content-length': Buffer.byteLength(json),
          ...reply.headers,
        });
        response.end(json);
      });
    });
    server.listen(Number(process.env.PORT), '127.0.0.1');
  }
}

module.exports = { App, Sessions, Table, bug, callService, created, ensure, integer, text };

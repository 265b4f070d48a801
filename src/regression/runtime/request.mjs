// Requests as a test writes them, and how they are encoded.

import { show, toJson } from "./data.mjs";
import { ExpressionError, Inconclusive, escapeBytes, percentEncode } from "./errors.mjs";
import { uniqueToken } from "./scope.mjs";
import { plain, textOf } from "./values.mjs";
import { loopbackUrl } from "./wire.mjs";
/** @import { Jar } from "./cookies.mjs" */
/** @import { Formula } from "./scope.mjs" */
/** @import { Endpoint, Message } from "./wire.mjs" */

/**
 * `ok`, `capture` and `select` are functions that may also ask for `response`. Where names are
 * computed, a map is written as a list of pairs.
 * @typedef {object} RequestParts
 * @property {any} [query]
 * @property {any} [headers]
 * @property {any} [json]
 * @property {any} [form]
 * @property {any} [multipart]
 * @property {any} [body]
 * @property {Formula} [ok]
 * @property {Formula} [capture]
 * @property {Formula} [select]
 */
/** @typedef {RequestParts & {method: string, target: string | Link}} AppRequest */

/**
 * @param {string} method @param {string | Link} target @param {RequestParts} parts
 * @returns {AppRequest}
 */
export function request(method, target, parts = {}) {
  return { method, target, ...parts };
}

/** A whole target that came from the app: a path, or a URL of its own origin. */
export class Link {
  /** @param {any} target */
  constructor(target) {
    this.target = plain(target);
  }
}

export class Upload {
  /** @param {any} content @param {{filename?: any, contentType?: any}} details */
  constructor(content, { filename, contentType } = {}) {
    this.content = content;
    this.filename = filename;
    this.contentType = contentType;
  }
}

/** Shows each value as rook does. @param {TemplateStringsArray} strings @param {...any} values */
export function text(strings, ...values) {
  return String.raw({ raw: strings }, ...values.map(textOf));
}

/**
 * As `text`, but a value cannot add a segment or a query, or climb out of the path.
 * @param {TemplateStringsArray} strings @param {...any} values
 */
export function path(strings, ...values) {
  const encoded = values.map((value) => percentEncode(textOf(value)));
  const safe = encoded.map((part) => (/^\.\.?$/.test(part) ? part.replaceAll(".", "%2E") : part));
  return text(strings, ...safe);
}

/** A null leaves its key out, and a list repeats it. @param {any} value */
function valuesForKey(value) {
  return [plain(value)].flat().filter((item) => item !== null);
}

/** @param {any} pairs */
function encodePairs(pairs) {
  const encoded = [];
  for (const [name, value] of plain(pairs)) {
    for (const item of valuesForKey(value)) {
      encoded.push(`${percentEncode(name)}=${percentEncode(textOf(item))}`);
    }
  }
  return encoded.join("&");
}

/** @param {Link} link @param {Endpoint} endpoint */
function follow(link, endpoint) {
  if (typeof link.target === "string") {
    const [target] = link.target.split("#");
    if (target.startsWith("/")) return target;
    const url = loopbackUrl(target);
    if (url && Number(url.port || 80) === endpoint.port) {
      return target.replace(/^http:\/\/[^/?]*\/?/i, "/");
    }
  }
  throw new Inconclusive(`${show(link.target)} is neither a path nor a URL of the app`);
}

/** @param {AppRequest} given @param {Endpoint} endpoint @param {string} basePath */
function encodeTarget({ target, query = {} }, endpoint, basePath) {
  let full =
    target instanceof Link ? follow(target, endpoint) : endpoint.prefix + basePath + target;
  const pairs = encodePairs(query);
  if (pairs) full += (full.includes("?") ? "&" : "?") + pairs;
  return escapeBytes(full, /[^!-~]/gu);
}

/** @param {string} name @param {any} value */
function headerValue(name, value) {
  const written = textOf(value);
  if ([...written].some((character) => character < " " || character === "\x7f")) {
    throw new ExpressionError(`the header ${name} would hold a control character`);
  }
  return written;
}

/** @param {any} value */
function quotedInPart(value) {
  return `"${escapeBytes(textOf(value), /["\r\n]/g)}"`;
}

/** @param {any} fields @param {string} boundary */
function encodeMultipart(fields, boundary) {
  const lines = [];
  for (const [name, field] of Array.isArray(fields) ? fields : Object.entries(fields)) {
    const part = field instanceof Upload ? field : new Upload(field);
    let disposition = `Content-Disposition: form-data; name=${quotedInPart(name)}`;
    if (part.filename !== undefined) disposition += `; filename=${quotedInPart(part.filename)}`;
    const headers = [disposition];
    if (part.contentType !== undefined) {
      headers.push(`Content-Type: ${headerValue("Content-Type", part.contentType)}`);
    } else if (part.filename !== undefined) {
      headers.push("Content-Type: application/octet-stream");
    }
    for (const content of valuesForKey(part.content)) {
      lines.push(`--${boundary}`, ...headers, "", textOf(content));
    }
  }
  return [...lines, `--${boundary}--`, ""].join("\r\n");
}

/** Gives the content type, if there is a body, and the body. @param {AppRequest} given */
function encodeBody(given) {
  if ("json" in given) return ["application/json", toJson(plain(given.json))];
  if (given.form) return ["application/x-www-form-urlencoded", encodePairs(given.form)];
  if (given.multipart) {
    const boundary = `rook-${uniqueToken()}`;
    const body = encodeMultipart(given.multipart, boundary);
    return [`multipart/form-data; boundary=${boundary}`, body];
  }
  if ("body" in given) return ["text/plain; charset=utf-8", textOf(given.body)];
  return ["", ""];
}

/** A later layer overrides an earlier one, and a null takes a header away. @param {any[]} layers */
function encodeHeaders(layers) {
  const headers = new Map();
  for (const [name, value] of layers.flatMap((layer) => [...plain(layer)])) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
      throw new ExpressionError(`${show(name)} is not a valid header name`);
    }
    headers.delete(name.toLowerCase());
    if (value !== null) headers.set(name.toLowerCase(), [name, headerValue(name, value)]);
  }
  return headers;
}

/**
 * @param {AppRequest} given @param {any} actorHeaders @param {Jar} jar @param {Endpoint} endpoint
 * @param {string} basePath
 * @returns {Message}
 */
export function encodeRequest(given, actorHeaders, jar, endpoint, basePath) {
  const target = encodeTarget(given, endpoint, basePath);
  const [contentType, body] = encodeBody(given);
  const cookies = { Cookie: jar.header(target) || null };
  const headers = encodeHeaders([cookies, actorHeaders, given.headers ?? {}]);
  if (contentType && !headers.has("content-type")) {
    headers.set("content-type", ["Content-Type", contentType]);
  }
  return { method: given.method, target, headers, body };
}

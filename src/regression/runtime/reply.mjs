// Reads a reply from a socket, within the limits that rook itself keeps to.

import http from "node:http";
import { Duplex } from "node:stream";
import zlib from "node:zlib";
/** @import { Socket } from "node:net" */

/**
 * @typedef {object} Reply
 * @property {number} status
 * @property {[string, string][]} headers
 * @property {string} text
 * @property {string} failure Why there was no reply.
 * @property {boolean} [isTooLarge] That is the test's limit, and no fault of the app's.
 */

const MAX_HEADER_BYTES = 80 << 10;
const MAX_BODY_BYTES = 16 << 20;
// A reply that is only large has ended long before this.
const ENDLESS_BYTES = 256 << 20;
const LATIN_1 = /charset="?(iso-8859-1|latin1)\b/i;

/** @param {string} failure @returns {Reply} */
export function noReply(failure) {
  return { status: 0, headers: [], text: "", failure };
}

/** @returns {Reply} */
function tooLarge() {
  return { ...noReply("got a reply of more than 16 MB"), isTooLarge: true };
}

/**
 * Node's client parses the reply. What it writes goes nowhere, since only a plain socket can hold
 * back a request's last byte.
 * @param {Socket} socket @param {string} method
 * @returns {Promise<http.IncomingMessage>}
 */
function parseReply(socket, method) {
  const relay = new Duplex({ read() {}, write: (_chunk, _encoding, done) => done() });
  socket.on("close", () => relay.push(null));
  socket.on("data", (chunk) => {
    if (socket.bytesRead > ENDLESS_BYTES) socket.destroy();
    else relay.push(chunk);
  });
  if (socket.destroyed) relay.push(null);
  return new Promise((resolve, reject) => {
    // Lenient, as rook is, with a server that ends its lines with a bare line feed.
    const parsing = { maxHeaderSize: MAX_HEADER_BYTES, insecureHTTPParser: true };
    const sent = http.request({ ...parsing, method, createConnection: () => relay }, resolve);
    sent.on("error", reject).on("close", () => reject(new Error("the connection closed")));
    sent.maxHeadersCount = 0;
    sent.end();
  });
}

/**
 * Null if it is too large. Reads on past the limit, keeping nothing, to tell a large body from an
 * endless one.
 * @param {http.IncomingMessage} response
 */
async function readBody(response) {
  if (Number(response.headers["content-length"]) > MAX_BODY_BYTES) return null;
  const kept = [];
  let length = 0;
  for await (const chunk of response) {
    length += chunk.length;
    if (length <= MAX_BODY_BYTES) kept.push(chunk);
  }
  return length > MAX_BODY_BYTES ? null : Buffer.concat(kept);
}

/** @param {Buffer} body @param {http.IncomingHttpHeaders} headers */
function inflated(body, headers) {
  const isPacked = /^((x-)?gzip|deflate)$/i.test(headers["content-encoding"] ?? "");
  if (!isPacked || body.length === 0) return body;
  const limit = { maxOutputLength: MAX_BODY_BYTES };
  try {
    return zlib.unzipSync(body, limit);
  } catch (error) {
    if (error instanceof RangeError) throw error;
    return zlib.inflateRawSync(body, limit);
  }
}

/** @param {Buffer} body @param {http.IncomingHttpHeaders} headers */
function bodyText(body, headers) {
  const asUtf8 = body.toString();
  const isLatin1 = LATIN_1.test(headers["content-type"] ?? "") && !body.equals(Buffer.from(asUtf8));
  return isLatin1 ? body.toString("latin1") : asUtf8;
}

/** @param {string[]} raw Names and values in turn, read as Latin-1. */
function headerPairs(raw) {
  /** @type {[string, string][]} */
  const pairs = [];
  for (let index = 0; index < raw.length; index += 2) {
    pairs.push([raw[index].toLowerCase(), Buffer.from(raw[index + 1], "latin1").toString()]);
  }
  return pairs;
}

/** @param {any} error @returns {Reply} */
function replyAfter(error) {
  if (error.code === "ERR_BUFFER_TOO_LARGE") return tooLarge();
  if (error.code === "HPE_HEADER_OVERFLOW") {
    return noReply("got a reply with more than 80 KB of headers");
  }
  if (/^(HPE|Z)_/.test(error.code)) return noReply("got a reply that is not valid HTTP");
  return noReply("got no reply, or only a part of one, before the connection closed");
}

/** @param {Socket} socket @param {string} method @returns {Promise<Reply>} */
async function readReply(socket, method) {
  const response = await parseReply(socket, method);
  const { statusCode: status = 0, headers, rawHeaders } = response;
  const isEmpty = method === "HEAD" || [204, 304].includes(status);
  const body = isEmpty ? Buffer.alloc(0) : await readBody(response);
  if (!body) return tooLarge();
  const written = bodyText(inflated(body, headers), headers);
  return { status, headers: headerPairs(rawHeaders), text: written, failure: "" };
}

/** @param {Socket} socket @param {string} method */
export async function receive(socket, method) {
  const reply = await readReply(socket, method).catch(replyAfter);
  return socket.bytesRead > ENDLESS_BYTES ? noReply("got a reply that does not end") : reply;
}

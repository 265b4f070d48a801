// HTTP on plain sockets: no proxy, no redirects, and nothing is ever sent twice.

import { once } from "node:events";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Inconclusive, Unreachable } from "./errors.mjs";
import { noReply, receive } from "./reply.mjs";

/** @typedef {{host: string, port: number, prefix: string}} Endpoint */
/**
 * @typedef {object} Message
 * @property {string} method
 * @property {string} target
 * @property {Map<string, [string, string]>} headers By lower-case name: the name and the value.
 * @property {string} body
 */

// Time for the app to accept a group's connections and read what they hold so far.
const WARM_UP_MS = 20;
const HELD_BYTES = 4;

/** The URL, if it is plain HTTP to this machine. @param {string} address */
export function loopbackUrl(address) {
  try {
    const url = new URL(address);
    const isLoopback = /^(localhost|\[::1\]|127(\.\d+){3})$/.test(url.hostname);
    return url.protocol === "http:" && isLoopback && !url.username && !url.password ? url : null;
  } catch {
    return null;
  }
}

/** @param {string} address @returns {Endpoint} */
export function parseBaseUrl(address) {
  const url = loopbackUrl(address);
  if (!url) {
    throw new Inconclusive("ROOK_BASE_URL must be a loopback URL, like http://127.0.0.1:8000");
  }
  const prefix = url.pathname.replace(/\/+$/, "");
  return { host: url.hostname, port: Number(url.port || 80), prefix };
}

/** @param {Endpoint} endpoint */
export async function connect({ host, port }) {
  const address = host.replace(/^\[|\]$/g, "");
  const socket = net.connect({ host: address, port, noDelay: true, autoSelectFamily: true });
  try {
    await once(socket, "connect");
  } catch (error) {
    throw new Unreachable(`cannot reach the app at ${host}:${port}: ${error}`);
  }
  // A broken connection shows as a reply that ends early.
  return socket.on("error", () => socket.destroy());
}

/** @param {Endpoint} endpoint @param {Message} message */
export function serialize(endpoint, { method, target, headers, body }) {
  const all = new Map([
    ["host", ["Host", `${endpoint.host}:${endpoint.port}`]],
    ["user-agent", ["User-Agent", "rook"]],
    ["accept", ["Accept", "*/*"]],
    ...headers,
  ]);
  all.delete("content-length");
  all.delete("transfer-encoding");
  if (body || ["POST", "PUT", "PATCH"].includes(method)) {
    all.set("content-length", ["Content-Length", String(Buffer.byteLength(body))]);
  }
  const lines = [...all.values()].map(([name, value]) => `${name}: ${value}`);
  return Buffer.from([`${method} ${target} HTTP/1.1`, ...lines, "", body].join("\r\n"));
}

/**
 * Holds back the last byte of each request, so that all become complete at once.
 * @param {net.Socket[]} sockets @param {Buffer[]} payloads @param {number[]} offsetsUs
 */
async function writeTogether(sockets, payloads, offsetsUs) {
  sockets.forEach((socket, index) => socket.write(payloads[index].subarray(0, -HELD_BYTES)));
  const members = sockets.map((socket, index) => ({
    socket,
    lastByte: payloads[index].subarray(-1),
    offsetMs: (offsetsUs[index] ?? 0) / 1000,
  }));
  members.sort((left, right) => left.offsetMs - right.offsetMs);
  await sleep(WARM_UP_MS);
  // An app that a last byte has to wake often handles that request before the next is whole, so
  // the bytes before it trickle in to keep the app awake.
  for (let at = -HELD_BYTES; at < -1; at += 1) {
    sockets.forEach((socket, index) => socket.write(payloads[index].subarray(at, at + 1)));
  }
  const start = performance.now();
  for (const { socket, lastByte, offsetMs } of members) {
    while (performance.now() - start < offsetMs) {
      // A timer is far coarser than the offsets.
    }
    socket.write(lastByte);
  }
}

/**
 * Sends each message on a connection of its own. The timeout covers the whole exchange.
 * @param {Endpoint} endpoint @param {Message[]} messages @param {number} timeoutMs
 * @param {number[]} offsetsUs
 */
export async function exchange(endpoint, messages, timeoutMs, offsetsUs = []) {
  /** @type {net.Socket[]} */
  const sockets = [];
  const hangUp = () => sockets.forEach((socket) => socket.destroy());
  let expired = false;
  const timer = setTimeout(() => {
    expired = true;
    hangUp();
  }, timeoutMs);
  try {
    while (sockets.length < messages.length) sockets.push(await connect(endpoint));
    const replies = messages.map(async ({ method }, index) => {
      const reply = await receive(sockets[index], method);
      // A server that serves one connection at a time accepts the next only now.
      sockets[index].destroy();
      return expired ? noReply("got no reply in time") : reply;
    });
    const payloads = messages.map((message) => serialize(endpoint, message));
    if (sockets.length === 1) sockets[0].write(payloads[0]);
    else await writeTogether(sockets, payloads, offsetsUs);
    return await Promise.all(replies);
  } finally {
    clearTimeout(timer);
    hangUp();
  }
}

// An actor's cookies. All are sent; a path only chooses between those of one name.

import { keepSecret } from "./errors.mjs";

/** @typedef {{name: string, value: string, path: string}} Cookie Its path may be empty. */

/** @param {string} pair */
function splitAtEquals(pair) {
  const [name, ...rest] = pair.split("=");
  return [name.trim(), rest.join("=").trim()];
}

/** @param {Map<string, string>} attributes */
function isDeletion(attributes) {
  const maxAge = attributes.get("max-age") ?? "";
  if (/^-?\d+$/.test(maxAge)) return Number(maxAge) <= 0;
  return Date.parse(attributes.get("expires") ?? "") <= Date.now();
}

/** @param {Cookie} cookie @param {Cookie} other */
function replacesCookie(cookie, other) {
  return cookie.name === other.name && (cookie.path === other.path || !cookie.path || !other.path);
}

/**
 * The length of its path if that covers the target, or else -1.
 * @param {Cookie} cookie @param {string} target
 */
function cookieFit(cookie, target) {
  const folder = cookie.path.replace(/\/+$/, "");
  return `${target.split("?")[0]}/`.startsWith(`${folder}/`) ? folder.length : -1;
}

export class Jar {
  /** @type {Cookie[]} */ cookies = [];

  /** @param {[string, string][]} replyHeaders */
  update(replyHeaders) {
    for (const [header, line] of replyHeaders) {
      const [pair, ...rest] = line.split(";");
      const [name, value] = splitAtEquals(pair);
      if (header !== "set-cookie" || !pair.includes("=") || !name) continue;
      const settings = rest.map(splitAtEquals);
      const attributes = new Map(settings.map(([key, setting]) => [key.toLowerCase(), setting]));
      const cookie = { name, value, path: attributes.get("path") ?? "" };
      keepSecret(value);
      this.cookies = this.cookies.filter((other) => !replacesCookie(cookie, other));
      if (!isDeletion(attributes)) this.cookies.push(cookie);
    }
  }

  /** Of those that share a name, the one whose path fits best, and then the newest. */
  byName(target = "/") {
    /** @type {Map<string, Cookie>} */
    const best = new Map();
    for (const cookie of this.cookies) {
      const rival = best.get(cookie.name) ?? cookie;
      if (cookieFit(cookie, target) >= cookieFit(rival, target)) best.set(cookie.name, cookie);
    }
    return new Map([...best].map(([name, cookie]) => [name, cookie.value]));
  }

  /** @param {string} target */
  header(target) {
    return [...this.byName(target)].map(([name, value]) => `${name}=${value}`).join("; ");
  }
}

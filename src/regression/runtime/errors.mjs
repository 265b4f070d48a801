// Ways in which a test can prove nothing, and the secrets that no message may show.

const MIN_SECRET_LENGTH = 6;
const MAX_SHOWN_LENGTH = 300;

/** @type {Set<string>} */
const knownSecrets = new Set();

/** Leaves only letters, digits and "-._~" as they are. @param {string} raw */
export function percentEncode(raw) {
  return escapeBytes(raw, /[^A-Za-z0-9._~-]/gu);
}

/** @param {string} raw @param {RegExp} unsafe */
export function escapeBytes(raw, unsafe) {
  return raw.replace(unsafe, (character) =>
    Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}

/** @param {string} secret */
export function keepSecret(secret) {
  if (secret.length < MIN_SECRET_LENGTH) return;
  knownSecrets.add(secret).add(JSON.stringify(secret).slice(1, -1)).add(percentEncode(secret));
}

/** @param {string} message */
export function redact(message) {
  const longestFirst = [...knownSecrets].sort((left, right) => right.length - left.length);
  return longestFirst.reduce((result, secret) => result.replaceAll(secret, "[secret]"), message);
}

/** Redacts first, so that the cut cannot leave half a secret. @param {string} message */
export function excerpt(message) {
  const safe = redact(message);
  return safe.length <= MAX_SHOWN_LENGTH ? safe : `${safe.slice(0, MAX_SHOWN_LENGTH)}...`;
}

/** The test did not get as far as a verdict on its rule. */
export class Inconclusive extends Error {
  /** @param {string} message */
  constructor(message) {
    super(redact(message));
    this.name = new.target.name;
  }
}

/** An expression met a missing field or a value of the wrong type. */
export class ExpressionError extends Inconclusive {}

/** The steps took another course this time; a further attempt may do better. */
export class NotRepeated extends Inconclusive {}

/** No connection could be made, so nothing was sent. */
export class Unreachable extends Inconclusive {}

/** Requests got a 5xx or no reply. The action of a reader's request is null. */
export class ServerFailure extends Inconclusive {
  /** @param {{action: string | null, description: string}[]} failures @param {boolean} answered */
  constructor(failures, answered) {
    const safe = failures.map((each) => ({ ...each, description: redact(each.description) }));
    super(safe.map((failure) => failure.description).join("; "));
    this.failures = safe;
    this.answered = answered;
  }
}

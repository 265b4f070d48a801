// Ways in which a test can prove nothing, and the secrets that no message may show.

const MIN_SECRET_LENGTH = 6;
const MAX_SHOWN_LENGTH = 300;
const PIECE_LENGTH = 10;
// A random text often goes from letters to digits or to capitals. A word or a date does not.
const CHANGE_OF_KIND = /(?=[a-z][A-Z]|[A-Za-z][0-9]|[0-9][A-Za-z])/g;
const TOKEN_LIKE = /[\w+/%\\-]+/g;

/** @type {Set<string>} */
const knownSecrets = new Set();
/** By these a secret is known when the app has cut it short. @type {Set<string>} */
const knownPieces = new Set();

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
function spellingsOfSecret(secret) {
  const inJson = JSON.stringify(secret).slice(1, -1);
  const inUrl = percentEncode(secret);
  const spellings = [secret, inJson, inJson.replaceAll("/", "\\/"), encodeURIComponent(secret)];
  spellings.push(inUrl, inUrl.replaceAll("%20", "+"));
  // In base64 it may start at three offsets, and shares the digits at its ends with other bytes.
  for (const [before, shared] of [0, 2, 3].entries()) {
    const raw = Buffer.from(" ".repeat(before) + secret);
    for (const digits of [raw.toString("base64"), raw.toString("base64url")]) {
      spellings.push(digits.slice(shared, Math.floor((raw.length * 4) / 3)));
    }
  }
  return spellings;
}

/** @param {string} word */
function piecesOfWord(word) {
  const length = word.length - PIECE_LENGTH + 1;
  return Array.from({ length }, (_, start) => word.slice(start, start + PIECE_LENGTH));
}

/** @param {string} secret */
export function keepSecret(secret) {
  if (secret.length < MIN_SECRET_LENGTH || knownSecrets.has(secret)) return;
  for (const spelling of spellingsOfSecret(secret)) {
    knownSecrets.add(spelling);
    for (const piece of piecesOfWord(spelling)) {
      if ((piece.match(CHANGE_OF_KIND) ?? []).length >= 3) knownPieces.add(piece);
    }
  }
}

/** @param {string} message */
export function redact(message) {
  const longestFirst = [...knownSecrets].sort((left, right) => right.length - left.length);
  return longestFirst
    .reduce((result, secret) => result.replaceAll(secret, "[secret]"), message)
    .replace(TOKEN_LIKE, (word) =>
      piecesOfWord(word).some((piece) => knownPieces.has(piece)) ? "[secret]" : word,
    );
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

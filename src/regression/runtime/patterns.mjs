// Regular expressions in RE2's syntax, rewritten to mean the same to JavaScript.

import { ExpressionError } from "./errors.mjs";
import { asText, exact } from "./values.mjs";

// Each pair of characters is a range.
const NAMED_CLASSES = new Map([
  ["d", "09"],
  ["s", "\t\n\f\r  "],
  ["w", "09AZ__az"],
  ["alnum", "09AZaz"],
  ["alpha", "AZaz"],
  ["ascii", "\x00\x7f"],
  ["blank", "\t\t  "],
  ["cntrl", "\x00\x1f\x7f\x7f"],
  ["digit", "09"],
  ["graph", "!~"],
  ["lower", "az"],
  ["print", " ~"],
  ["punct", "!/:@[`{~"],
  ["space", "\t\r  "],
  ["upper", "AZ"],
  ["word", "09AZ__az"],
  ["xdigit", "09AFaf"],
]);
const BOUNDARIES = new Map([
  ["\\A", "^"],
  ["\\z", "$"],
  ["\\b", "\\b"],
  ["\\B", "\\B"],
]);
const MAX_CODE_POINT = 0x10ffff;
const LAST_CASED_CODE_POINT = 0x1e943;

const ESCAPE = String.raw`\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\0[0-7]{0,2}|\\[1-7][0-7]{1,2}|\\.`;
const CLASS_TOKEN = new RegExp(String.raw`\[:\^?[a-z]+:\]|${ESCAPE}|.`, "gsu");
const PATTERN_TOKEN = new RegExp(
  String.raw`\\Q.*?(?:\\E|$)|${ESCAPE}|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\]` +
    String.raw`|\(\?P<\w+>|\(\?[imsU-]+[:)]|\(\?:|(?:[*+?]|\{\d+(?:,\d*)?\})\??|.`,
  "gsu",
);

/** @type {string[]} */
const casedLetters = [];

/** @param {number | undefined} code */
function codePoint(code = 0) {
  return `\\u{${code.toString(16)}}`;
}

/** What goes between brackets for `\d`, `\pL` or `[:alpha:]`, or null. @param {string} token */
function classMembers(token) {
  const isNegated = /^\\[A-Z]/.test(token) !== token.includes("^");
  if (/^\\p/i.test(token)) {
    const name = token.slice(2).replace(/[{^}]/g, "");
    const property = name.length > 2 && name !== "Any" ? `Script=${name}` : name;
    return `\\${isNegated ? "P" : "p"}{${property}}`;
  }
  if (!/^(\\[dsw]|\[:.*:\])$/i.test(token)) return null;
  const ranges = NAMED_CLASSES.get(token.replace(/\W/g, "").toLowerCase());
  if (!ranges) throw new SyntaxError(`unknown class ${token}`);
  let bounds = [...Buffer.from(ranges)];
  if (isNegated) {
    bounds = [0, ...bounds.map((bound, index) => bound + (index % 2 ? 1 : -1)), MAX_CODE_POINT];
    if (bounds[1] < 0) bounds = bounds.slice(2);
  }
  return bounds.map((bound, index) => (index % 2 ? "-" : "") + codePoint(bound)).join("");
}

/** @param {string} token */
function literalCharacter(token) {
  if (!token.startsWith("\\")) return codePoint(token.codePointAt(0));
  const escaped = token.slice(1);
  if (escaped.startsWith("x")) return `\\u{${escaped.replace(/[x{}]/g, "")}}`;
  if (/^(0|\d{2,3})$/.test(escaped)) return codePoint(parseInt(escaped, 8));
  if (/^[fnrtv]$/.test(escaped)) return token;
  if (escaped === "a") return "\\x07";
  if (/^[a-z\d]?$/i.test(escaped)) throw new SyntaxError(`unknown escape ${token}`);
  return codePoint(escaped.codePointAt(0));
}

/** @param {string} inside The text between a class's brackets. */
function rewriteMembers(inside) {
  const members = [...(inside.match(CLASS_TOKEN) ?? [])];
  let rewritten = "";
  for (let index = 0; index < members.length; index += 1) {
    const named = classMembers(members[index]);
    rewritten += named ?? literalCharacter(members[index]);
    if (!named && members[index + 1] === "-" && index + 2 < members.length) {
      index += 2;
      rewritten += `-${literalCharacter(members[index])}`;
    }
  }
  return rewritten;
}

/** JavaScript can ignore case only in a whole pattern. @param {string} members */
function inEitherCase(members) {
  if (casedLetters.length === 0) {
    for (let code = 0; code <= LAST_CASED_CODE_POINT; code += 1) {
      if (/\p{Cased}/u.test(String.fromCodePoint(code)))
        casedLetters.push(String.fromCodePoint(code));
    }
  }
  const found = casedLetters.join("").match(new RegExp(`[${members}]`, "giu")) ?? [];
  return members + found.join("");
}

/** @param {string} token @param {string} flags @returns {string} */
function rewriteAtom(token, flags) {
  if (token === ".") return flags.includes("s") ? "[^]" : "[^\\n]";
  if (token === "^") return flags.includes("m") ? "(?:(?<![^\\n]))" : "(?:^)";
  if (token === "$") return flags.includes("m") ? "(?:(?![^\\n]))" : "(?:$)";
  if (token === "[") throw new SyntaxError("missing ]");
  if (BOUNDARIES.has(token)) return `(?:${BOUNDARIES.get(token)})`;
  if (token.startsWith("\\Q")) {
    const codes = [...token.slice(2).replace(/\\E$/, "")].map((each) => each.codePointAt(0) ?? 0);
    return codes.map((code) => rewriteAtom(`\\x{${code.toString(16)}}`, flags)).join("");
  }
  const [, negation = "", inside = token] = /^\[(\^?)(.*)\]$/s.exec(token) ?? [];
  const members = rewriteMembers(inside);
  return `[${negation}${flags.includes("i") ? inEitherCase(members) : members}]`;
}

/** Flags are applied to each atom, since they may change in mid-group. @param {string} pattern */
function rewritePattern(pattern) {
  const outerFlags = [];
  let flags = "";
  let rewritten = "";
  for (const token of pattern.match(PATTERN_TOKEN) ?? []) {
    if (token.startsWith("(")) {
      const [isSwitch, on = "", off = ""] = /^\(\?([imsU]*)-?([imsU]*)[:)]$/.exec(token) ?? [];
      if (!token.endsWith(")")) {
        outerFlags.push(flags);
        rewritten += isSwitch ? "(?:" : "(";
      }
      flags = [...(flags + on)].filter((flag) => !off.includes(flag)).join("");
    } else if (token === ")" || token === "|") {
      if (token === ")") flags = outerFlags.pop() ?? "";
      rewritten += token;
    } else if (/^([*+?]|\{\d)/.test(token)) {
      const isLazy = token.length > 1 && token.endsWith("?");
      rewritten += isLazy ? token.slice(0, -1) : token;
      if (isLazy !== flags.includes("U")) rewritten += "?";
    } else {
      rewritten += rewriteAtom(token, flags);
    }
  }
  return rewritten;
}

/** @param {any} pattern @param {any} subject */
function searchFor(pattern, subject) {
  try {
    return new RegExp(rewritePattern(asText(pattern)), "u").exec(asText(subject));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new ExpressionError(`${asText(pattern)} is no regular expression`);
  }
}

/** @param {any} subject @param {any} pattern */
export function matches(subject, pattern) {
  return searchFor(pattern, subject) !== null;
}

/** @param {any} subject @param {any} pattern */
export function extract(subject, pattern) {
  const found = searchFor(pattern, subject);
  return exact(found?.[Math.min(found.length - 1, 1)] ?? null);
}

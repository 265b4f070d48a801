import { h } from "./dom.js";
import { scroller } from "./parts.js";

/** @typedef {"added" | "removed" | "context" | "hunk"} Kind */
/** @typedef {{kind: Kind, text: string, oldNumber?: number, newNumber?: number}} Line */
/** @typedef {{name: string, lines: Line[]}} File */

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const SIGNS = { added: "+", removed: "-", context: " ", hunk: "" };

/**
 * Takes a hunk's lines off the end of `stack`. They are counted, since a removed line may look like
 * a file's header.
 * @param {RegExpExecArray} header
 * @param {string[]} stack
 * @returns {Line[]}
 */
function takeHunk(header, stack) {
  let [oldNumber, newNumber] = [Number(header[1]), Number(header[3])];
  const oldEnd = oldNumber + Number(header[2] ?? 1);
  const newEnd = newNumber + Number(header[4] ?? 1);
  /** @type {Line[]} */
  const lines = [{ kind: "hunk", text: header.input }];
  while (stack.length > 0 && (oldNumber < oldEnd || newNumber < newEnd)) {
    const line = stack.pop() ?? "";
    const text = line.slice(1);
    if (line[0] === "+") lines.push({ kind: "added", text, newNumber: newNumber++ });
    else if (line[0] === "-") lines.push({ kind: "removed", text, oldNumber: oldNumber++ });
    else if (line[0] === "\\") lines.push({ kind: "hunk", text: line });
    else lines.push({ kind: "context", text, oldNumber: oldNumber++, newNumber: newNumber++ });
  }
  return lines;
}

/**
 * Whatever is no hunk and no usual header, such as a new mode, is kept: this is what gets approved.
 * @param {string} diff
 */
function parseDiff(diff) {
  /** @type {File[]} */
  const files = [];
  const stack = diff.replace(/\n$/, "").split(/\r?\n/).reverse();
  for (let line = stack.pop(); line !== undefined; line = stack.pop()) {
    const hasHunks = files.at(-1)?.lines.some(({ kind }) => kind !== "hunk") ?? true;
    const isGitHeader = line.startsWith("diff --git ");
    if (files.length === 0 || isGitHeader || (line.startsWith("--- ") && hasHunks)) {
      files.push({ name: isGitHeader ? line.replace(/^.* b\//, "") : "", lines: [] });
    }
    const file = files[files.length - 1];
    const header = HUNK.exec(line);
    const path = /^(?:---|\+\+\+) (?:[ab]\/)?([^\t]*)/.exec(line)?.[1];
    if (header) file.lines = file.lines.concat(takeHunk(header, stack));
    else if (path) file.name = path === "/dev/null" ? file.name : path;
    else if (!isGitHeader && !line.startsWith("index "))
      file.lines.push({ kind: "hunk", text: line });
  }
  return files;
}

/**
 * Marks that reorder text or take no room could make a line read as something that it is not.
 * @param {string} text
 */
function revealHidden(text) {
  return text.replace(/\p{Cf}/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
}

/** @param {Line} line */
function drawLine({ kind, text, oldNumber, newNumber }) {
  const numbers = [oldNumber, newNumber].map((number) =>
    h("span", { class: "line-number", "aria-hidden": "true" }, number),
  );
  const sign = h("span", { class: "sign" }, SIGNS[kind]);
  return h("div", { class: `line ${kind}` }, numbers, sign, h("span", {}, revealHidden(text)));
}

/** @param {File} file */
function drawFile({ name, lines }) {
  const count = (/** @type {Kind} */ kind) => lines.filter((line) => line.kind === kind).length;
  return h(
    "figure",
    { class: "listing" },
    h(
      "figcaption",
      {},
      h("code", {}, name),
      h("span", { class: "toned good" }, `+${count("added")}`),
      h("span", { class: "toned bad" }, `−${count("removed")}`),
    ),
    scroller(`Changes to ${name}`, h("div", { class: "lines" }, lines.map(drawLine))),
  );
}

/** @param {string} diff In the unified format. */
export const drawDiff = (diff) => h("div", { class: "stack" }, parseDiff(diff).map(drawFile));

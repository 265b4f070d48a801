// Small pieces that every page uses.
import { h } from "./dom.js";
import { sentence } from "./format.js";
import { icon } from "./icons.js";

/** @typedef {import("./dom.js").Content} Content */
/** @typedef {import("./icons.js").IconName} IconName */
/** @typedef {"good" | "bad" | "warning" | "accent" | "neutral"} Tone */
/** @typedef {{label: string, tone: Tone, icon: IconName}} Status */

/** @param {Status} status */
export function badge(status) {
  return h("span", { class: `badge ${status.tone}` }, icon(status.icon), status.label);
}

/** @param {Status} status */
export function mark(status) {
  return h("span", { class: `mark ${status.tone}` }, icon(status.icon));
}

/**
 * @param {Status} status Its label is the title.
 * @param {Content[]} contents
 */
export function callout(status, ...contents) {
  const title = h("p", { class: "callout-title" }, status.label);
  const text = h("div", { class: "callout-text" }, title, ...contents);
  return h("div", { class: `callout ${status.tone}` }, mark(status), text);
}

/**
 * One of the engine's messages, in which `backticks` mark what to type.
 * @param {string | null | undefined} text
 * @param {string} [className]
 */
export function prose(text, className = "") {
  if (!text) return null;
  // One that points at a line of a file needs its columns.
  if (/^ *\d+ \| /m.test(text)) return scroller("Error", h("pre", {}, text));
  const pieces = sentence(text).split(/`([^`\n]+)`/);
  const contents = pieces.map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));
  return h("p", { class: `prose ${className}` }, contents);
}

/**
 * @param {string} title
 * @param {{message: string, hint?: string}} error
 */
export function failure(title, error) {
  const reason = [prose(error.message), prose(error.hint, "muted")];
  return h("div", { role: "alert" }, callout({ label: title, tone: "bad", icon: "alert" }, reason));
}

/**
 * @param {string} name Identifies it, so that the list of steps can lead there.
 * @param {string} title
 * @param {Content} aside
 * @param {Content[]} contents
 */
export function section(name, title, aside, ...contents) {
  const heading = h("h2", { id: name, tabindex: -1, "data-key": name }, title);
  const head = h("div", { class: "section-head" }, heading, h("p", { class: "muted" }, aside));
  return h("section", { "aria-labelledby": name }, head, ...contents);
}

/**
 * @param {string} key
 * @param {Content} summary
 * @param {Content[]} contents
 */
export function disclosure(key, summary, ...contents) {
  const handle = h("summary", { "data-key": `${key}-summary` }, summary);
  return h("details", { "data-key": key }, handle, h("div", { class: "disclosed" }, ...contents));
}

/** @param {[label: string, value: Content][]} rows Those without a value are left out. */
export function facts(rows) {
  const items = rows
    .filter(([, value]) => value)
    .flatMap(([label, value]) => [h("dt", {}, label), h("dd", {}, value)]);
  return h("dl", { class: "facts" }, items);
}

/**
 * What is too wide scrolls by itself, by keyboard too, and does not widen the page.
 * @param {string} label
 * @param {Content[]} contents
 */
export function scroller(label, ...contents) {
  const attributes = { class: "scroller", role: "group", "aria-label": label, tabindex: 0 };
  return h("div", attributes, ...contents);
}

/**
 * @param {string} label
 * @param {{title: string, numeric?: boolean}[]} columns
 * @param {Content[][]} rows
 */
export function table(label, columns, rows) {
  const classOf = (/** @type {number} */ index) => columns[index].numeric && "numeric";
  const titles = columns.map(({ title }, at) =>
    h("th", { scope: "col", class: classOf(at) }, title),
  );
  const body = rows.map((row) => {
    const cells = row.map((cell, at) => h("td", { class: classOf(at) }, cell));
    return h("tr", {}, cells);
  });
  const head = h("thead", {}, h("tr", {}, titles));
  return scroller(label, h("table", {}, head, h("tbody", {}, body)));
}

/** @param {string | null | undefined} text */
export const code = (text) => (text ? h("code", {}, text) : null);

/** @param {string | null | undefined} text */
export const output = (text) => (text ? h("pre", { class: "output" }, text.trimEnd()) : null);

/** @param {string} text */
export const loading = (text) => h("p", { class: "loading" }, icon("spinner"), text);

/**
 * @param {IconName} picture
 * @param {Content} title
 * @param {Content[]} contents
 */
export function emptyState(picture, title, ...contents) {
  const top = h("span", { class: "empty-picture" }, icon(picture));
  return h("div", { class: "card empty" }, top, title, ...contents);
}

/**
 * @param {string} url
 * @param {string} label
 * @param {string} [fileName] By default, the one that the server gives.
 */
export function download(url, label, fileName) {
  const attributes = { href: url, download: fileName ?? true, "data-key": url };
  const spoken = h("span", { class: "visually-hidden" }, "Download ");
  return h("a", { class: "button", ...attributes }, icon("download"), spoken, label);
}

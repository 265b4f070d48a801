import { h } from "./dom.js";
import { disclosure } from "./parts.js";

const SWITCHES = {
  propose: "Propose more rules, even if the model has some",
  auto: "Ask nothing: approve the rules with evidence, and a verified fix",
  no_fix: "Only find bugs, and fix none",
};

const LIMITS = [
  { name: "seconds", label: "Seconds at most", min: 1, placeholder: "Default" },
  { name: "sequences", label: "Sequences at most", min: 1, placeholder: "Default" },
  { name: "seed", label: "Seed", min: 0, placeholder: "Random" },
];

/** The settings of a new run, folded away. */
export function runOptions() {
  const switches = Object.entries(SWITCHES).map(([name, label]) =>
    h("label", { class: "checkbox" }, h("input", { type: "checkbox", name }), label),
  );
  const limits = LIMITS.map(({ label, ...attributes }) => {
    const input = h("input", { type: "number", max: Number.MAX_SAFE_INTEGER, ...attributes });
    return h("label", { class: "field" }, label, input);
  });
  const rules = h("input", {
    name: "rules",
    placeholder: "All; or ids, with commas",
    spellcheck: "false",
  });
  const fields = h(
    "div",
    { class: "limits" },
    limits,
    h("label", { class: "field" }, "Only these rules", rules),
  );
  const element = disclosure(
    "options",
    "Options",
    fields,
    h("div", { class: "switches" }, switches),
  );
  // A browser can't point at a bad value that is folded away.
  element.addEventListener("invalid", () => (element.open = true), { capture: true });
  return element;
}

/**
 * @param {HTMLFormElement} form That holds the options.
 * @returns {Record<string, boolean | number | string[]>} What the user has set.
 */
export function readOptions(form) {
  const data = new FormData(form);
  const switches = Object.keys(SWITCHES).filter((name) => data.has(name));
  const limits = LIMITS.filter(({ name }) => data.get(name));
  const rules = String(data.get("rules")).match(/[^\s,]+/g);
  return Object.fromEntries([
    ...(rules ? [["rules", rules]] : []),
    ...switches.map((name) => [name, true]),
    ...limits.map(({ name }) => [name, Number(data.get(name))]),
  ]);
}

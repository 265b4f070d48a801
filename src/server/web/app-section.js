// What rook understood of the app, and the terminal's account of the run.
/** @import {Story} from "./story.js" */
/** @import {Mapping} from "./types.js" */
import { h } from "./dom.js";
import { counted } from "./format.js";
import { code, disclosure, facts, prose, scroller, section, table } from "./parts.js";

const USES = { action: "Action", reader: "Reader", set_up: "Set-up", left_out: "Left out" };

/** @param {string[] | undefined} names */
function tags(names) {
  const items = names?.map((name) => h("li", { class: "tag" }, code(name)));
  return items?.length ? h("ul", { class: "tags" }, items) : null;
}

/** @param {Mapping} mapping */
function drawMapping({ source, operations, notes }) {
  const used = operations.filter(({ kind }) => kind !== "left_out").length;
  const summary = `Mapped ${used} of ${counted(operations.length, "operation")} from ${source || "the source"}`;
  const rows = operations.map(({ method, path, kind, name, reason }) => [
    code(`${method} ${path}`),
    USES[kind],
    [code(name), reason && h("p", { class: "toned warning" }, reason)],
  ]);
  const uses = table(
    "Operations",
    [{ title: "Operation" }, { title: "Use" }, { title: "As" }],
    rows,
  );
  const remarks = notes.map((note) => prose(note, "small"));
  return h("div", { class: "card-foot" }, disclosure("mapping", summary, uses, remarks));
}

/** @param {Story} story */
export function drawApp({ survey, app, mapping, model, run }) {
  const list = facts([
    ["Written in", [survey?.language, survey?.framework].filter(Boolean).join(", ")],
    ["Entry point", code(survey?.entry_point)],
    ["Set-up", code(app.set_up)],
    ["Start", code(app.start)],
    ["Sandbox", app.sandbox],
    ["Roles", tags(model?.roles)],
    ["Actions", tags(model?.actions)],
    ["Agent", app.agent],
  ]);
  if (!list.hasChildNodes() || run.kind === "replay") return null;
  const card = h(
    "div",
    { class: "card divided" },
    h("div", { class: "padded" }, list),
    mapping && drawMapping(mapping),
  );
  return section("app", "App", "As rook understands it", card);
}

/** @param {string[]} log */
export function drawLog(log) {
  if (log.length === 0) return null;
  const text = scroller("Log", h("pre", {}, log.join("").trim()));
  return h(
    "div",
    { class: "card card-foot" },
    disclosure("log", "The run as a terminal shows it", text),
  );
}

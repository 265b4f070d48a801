/** @import {Run} from "./types.js" */
import { Action } from "./action.js";
import { listRuns } from "./api.js";
import { h } from "./dom.js";
import { dateAndTime, timeAgo } from "./format.js";
import { icon } from "./icons.js";
import { badge, emptyState } from "./parts.js";
import { Region } from "./region.js";
import { HOME_LINK, runLink, setTitle } from "./routes.js";
import { durationOf, isLive, statusOf, titleOf } from "./run-status.js";

const PAGE_SIZE = 25;
const REFRESH_MS = 3000;

/** @param {Run} run */
function drawRow(run) {
  const source = run.replay_of ? run.name : (run.repo ?? "Bundled example");
  const time = { datetime: run.created_at, title: dateAndTime(run.created_at) };
  const link = h(
    "a",
    { class: "run-row", href: runLink(run.id), "data-key": run.id },
    icon(run.replay_of ? "replay" : "folder"),
    h("span", { class: "run-name" }, h("b", {}, titleOf(run)), " ", h("small", {}, source)),
    badge(statusOf(run, run.counterexamples.length)),
    h("small", { class: "run-duration" }, durationOf(run)),
    h("small", {}, h("time", time, timeAgo(run.created_at))),
  );
  return h("li", {}, link);
}

/**
 * The newest runs, which keep themselves up to date.
 * @param {number} pageSize
 * @param {AbortSignal} signal
 * @param {HTMLElement} whenEmpty
 */
async function runList(pageSize, signal, whenEmpty) {
  const region = new Region(h("div", { class: "stack" }));
  const older = new Action("Older runs could not be loaded");
  let runs = await listRuns(pageSize);
  let hasOlder = pageSize === PAGE_SIZE && runs.length === pageSize;

  async function addOlder() {
    const more = await listRuns(pageSize, runs.at(-1)?.id);
    runs = [...runs, ...more];
    hasOlder = more.length === pageSize;
    draw();
  }

  async function refresh() {
    // If the server is away, the list stays as it was until the next try.
    const newest = await listRuns(pageSize).catch(() => []);
    const ids = new Set(newest.map(({ id }) => id));
    runs = [...newest, ...runs.filter(({ id }) => !ids.has(id))];
    draw();
  }

  function draw() {
    const shown = runs.map((run) => run.id + run.state + timeAgo(run.created_at)).join();
    region.update([shown, hasOlder], () => [
      runs.length === 0 ? whenEmpty : h("ul", { class: "card divided runs" }, runs.map(drawRow)),
      older.failure,
      hasOlder && older.button({ "data-key": "older" }, addOlder, "Show older runs"),
    ]);
  }

  signal.throwIfAborted();
  const timer = setInterval(() => (runs.some(isLive) ? refresh() : draw()), REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  draw();
  return region.element;
}

/** @param {HTMLElement[]} more */
const noRuns = (...more) =>
  emptyState(
    "clock",
    h("p", {}, "No runs yet. Each one is kept here, with its counterexamples, tests and patches."),
    more,
  );

/** @param {AbortSignal} signal */
export const recentRuns = (signal) => runList(5, signal, noRuns());

/** @param {AbortSignal} signal */
export async function runsPage(signal) {
  setTitle("Runs");
  const start = h("a", { class: "button primary", href: HOME_LINK }, "Start a run");
  const list = await runList(PAGE_SIZE, signal, noRuns(start));
  return { element: h("div", { class: "page" }, h("h1", {}, "Runs"), list) };
}

// The top of a run's page: what it is, and what it is doing.
/** @import {Story} from "./story.js" */
/** @import {Run} from "./types.js" */
import { Action } from "./action.js";
import { cancelRun, reportUrl, startReplay, startRun } from "./api.js";
import { h } from "./dom.js";
import { counted, dateAndTime, duration } from "./format.js";
import { icon } from "./icons.js";
import { badge, code, download, loading } from "./parts.js";
import { Region } from "./region.js";
import { runLink } from "./routes.js";
import { durationOf, statusOf, titleOf } from "./run-status.js";

/** @param {Run} run */
function drawOrigin(run) {
  const { replay_of, name, repo, created_at } = run;
  const source = replay_of
    ? h("a", { href: runLink(replay_of.run_id, replay_of.cx_id) }, `Back to the run of ${name}`)
    : (repo ?? "Bundled example");
  const times = [dateAndTime(created_at), durationOf(run)].map((text) => text && ` · ${text}`);
  return h("p", { class: "muted small" }, source, times);
}

/**
 * @param {Run} run
 * @param {Action} action
 */
function cancelButton(run, action) {
  async function cancel() {
    await cancelRun(run.id);
    button.replaceChildren(icon("spinner"), "Stopping");
  }
  const button = action.button({ "data-key": "cancel" }, cancel, icon("stop"), "Cancel");
  return button;
}

/**
 * @param {Run} run
 * @param {Action} action
 */
function againButton({ replay_of, example, repo }, action) {
  async function start() {
    const next = replay_of
      ? await startReplay(replay_of.run_id, replay_of.cx_id)
      : await startRun(example ? { example } : { repo });
    location.hash = runLink(next.id);
  }
  const attributes = { title: !replay_of && "With the default options" };
  return action.button(attributes, start, icon("replay"), replay_of ? "Replay again" : "Run again");
}

/** @param {Story} story */
export function drawHead({ run, cases, report, isLive }) {
  const action = new Action(isLive ? "The run is not cancelled" : "The run did not start");
  const status = badge(statusOf(run, cases.length));
  const title = h("div", { class: "row" }, h("h1", {}, titleOf(run)), status);
  const controls = h(
    "div",
    { class: "row" },
    report && download(reportUrl(run.id), "Report", "report.json"),
    isLive ? cancelButton(run, action) : againButton(run, action),
  );
  return [
    h("div", { class: "head" }, h("div", {}, title, drawOrigin(run)), controls),
    action.failure,
  ];
}

/**
 * @param {Story} story
 * @returns {string} Empty if nothing is under way.
 */
function activityOf({ run, isLive, activity, shrinking, step, isSearching }) {
  if (!isLive || run.state === "waiting") return "";
  if (run.state === "queued") return "Waiting for other runs to finish";
  if (activity) return activity.text;
  if (shrinking) {
    const sizes = shrinking.sizes.slice(0, -1).map((size) => `${size} → `);
    const best = counted(shrinking.sizes.at(-1) ?? 0, "step");
    return `Shrinking a break of ${shrinking.ruleId}: ${sizes.join("")}${best}`;
  }
  if (!isSearching) return "Working";
  return step === "shrink"
    ? "Confirming a break"
    : "Sending requests, and checking every rule after each";
}

/** What a run is doing, with a clock that shows that it is alive. */
export class ActivityLine {
  #doing = new Region(h("div", { class: "doing" }));
  #clock = h("small", { class: "clock", role: "timer", "aria-label": "Time since the start" });
  element = h("div", { class: "activity" }, this.#doing.element, this.#clock);

  /** @param {Story} story */
  update(story) {
    const [text, command] = [activityOf(story), story.activity?.command];
    const seconds = (Date.now() - Date.parse(story.run.created_at)) / 1000;
    this.element.hidden = text === "";
    this.#doing.update([text, command], () => [loading(text), code(command)]);
    this.#clock.textContent = duration(Math.max(0, Math.floor(seconds)));
  }
}

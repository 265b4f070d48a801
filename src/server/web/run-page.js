// One run or replay, drawn from its events as they arrive.
/** @import {Page, Route} from "./routes.js" */
import { getRun } from "./api.js";
import { drawApp, drawLog } from "./app-section.js";
import { announce, h } from "./dom.js";
import { FindingsSection } from "./findings-section.js";
import { drawFix } from "./fix-section.js";
import { loading, section } from "./parts.js";
import { QuestionPanel } from "./question-panel.js";
import { Region } from "./region.js";
import { setTitle } from "./routes.js";
import { drawRules } from "./rules-section.js";
import { ActivityLine, drawHead } from "./run-head.js";
import { statusOf, titleOf } from "./run-status.js";
import { SearchSection } from "./search-section.js";
import { StepList } from "./steps.js";
import { Story } from "./story.js";
import { watchRun } from "./stream.js";
import { drawTimeline } from "./timeline.js";
import { drawLostConnection, drawNotices, drawVerdict, verdictOf } from "./verdict.js";

const REDRAW_DELAY_MS = 80;

/** @param {import("./types.js").Replay} replay */
function drawReplayed({ seen, verdict }) {
  if (!seen?.steps.length) return null;
  const timeline = h("div", { class: "card padded" }, drawTimeline(seen, verdict === "broken"));
  return section("replayed", "What the app did this time", seen.rule.text, timeline);
}

class RunView {
  #connection = new Region(h("div", { class: "floating", role: "status" }));
  #head = new Region(h("div", { class: "stack" }));
  #steps = new StepList();
  #activity = new ActivityLine();
  #verdict = new Region(h("div", { class: "region stack" }));
  #question = new QuestionPanel();
  #replayed = new Region();
  #search = new SearchSection();
  #findings = new FindingsSection();
  #fix = new Region();
  #rules = new Region();
  #app = new Region();
  #log = new Region();

  #top = h("div", { class: "card divided progress" }, this.#steps.element, this.#activity.element);
  #body = [
    this.#question,
    this.#replayed,
    this.#search,
    this.#findings,
    this.#fix,
    this.#rules,
    this.#app,
    this.#log,
  ];
  #placeholder = loading("Loading the run");
  element = h("div", { class: "page" }, this.#connection.element, this.#placeholder);

  /** @param {boolean} isUp */
  showConnection(isUp) {
    this.#connection.update([isUp], () => !isUp && drawLostConnection());
  }

  /**
   * @param {Story} story
   * @param {string | undefined} cxId
   */
  update(story, cxId) {
    const { run, cases, report, rules, dropped, isLive } = story;
    const isFirst = this.#placeholder.parentNode !== null;
    if (isFirst) this.#lay(run.kind);
    const chosen = this.#findings.update(story, cxId);
    this.#question.update(story);
    this.#search.update(story);
    this.#replayed.update([story.replay], () => story.replay && drawReplayed(story.replay));
    this.#fix.update([chosen, isLive], () => chosen && drawFix(run, chosen));
    this.#rules.update([rules, dropped, cases, report, story.isSearching], () => drawRules(story));
    this.#app.update([story.survey, story.app, story.mapping, story.model], () => drawApp(story));
    this.#log.update([story.log.length], () => drawLog(story.log));
    this.#updateTop(story);
    if (isFirst && cxId && !story.question) this.#findings.element.scrollIntoView();
  }

  /** @param {string} kind */
  #lay(kind) {
    this.#steps.element.hidden = kind === "replay";
    const top = h("div", { class: "stack" }, this.#top, this.#verdict.element);
    const body = this.#body.map(({ element }) => element);
    this.#placeholder.replaceWith(this.#head.element, top, ...body, this.#question.reminder);
  }

  /** @param {Story} story */
  #updateTop(story) {
    const { run, cases, report, notices } = story;
    this.#head.update([run, cases.length, report], () => {
      setTitle(`${statusOf(run, cases.length).label} · ${titleOf(run)}`);
      return drawHead(story);
    });
    this.#steps.update(story);
    this.#activity.update(story);
    this.#top.hidden = run.kind === "replay" && !story.isLive;
    this.#verdict.update([story.isLive, notices], () => {
      const verdict = verdictOf(story);
      if (verdict) announce(verdict.label);
      return [verdict && drawVerdict(verdict), drawNotices(notices)];
    });
  }
}

/**
 * @param {Route & {page: "run"}} route
 * @param {AbortSignal} signal
 * @returns {Promise<Page>}
 */
export async function runPage({ runId, cxId }, signal) {
  const story = new Story(await getRun(runId));
  signal.throwIfAborted();
  const view = new RunView();
  // Half the story of a run that has ended would show a wrong verdict.
  let canShow = story.isLive;
  let timer = 0;

  function redraw() {
    timer = 0;
    if (canShow && !signal.aborted) view.update(story, cxId);
  }

  function redrawSoon() {
    timer ||= setTimeout(redraw, REDRAW_DELAY_MS);
  }

  /** @param {import("./types.js").RunEvent} event */
  function onEvent(event) {
    story.add(event);
    canShow ||= event.type === "ended";
    if (event.type === "found") announce(`${event.finding.counterexample.rule.id} is broken`);
    redrawSoon();
  }

  /** @param {Route} next */
  function follow(next) {
    if (next.page !== "run" || next.runId !== runId) return false;
    cxId = next.cxId;
    redraw();
    return true;
  }

  watchRun(runId, { onEvent, onConnection: (isUp) => view.showConnection(isUp) }, signal);
  const ticking = setInterval(() => story.isLive && redrawSoon(), 1000);
  signal.addEventListener("abort", () => clearInterval(ticking));
  redrawSoon();
  return { element: view.element, follow };
}

/** @import * as api from "./types.js" */
import { isLive } from "./run-status.js";

/**
 * @typedef {object} Round One try at a fix.
 * @property {number} number
 * @property {api.Diagnosis} [diagnosis]
 * @property {string} [diff]
 * @property {boolean} [isPrepared]
 * @property {string[]} [refusals]
 * @property {api.Check[]} checks
 */

/**
 * @typedef {object} Case A finding, and all that was done about it.
 * @property {string} id
 * @property {api.Finding} finding
 * @property {number[]} sizes Of the best sequence, as it shrank.
 * @property {Round[]} rounds
 * @property {api.Fix} [fix]
 */

const PHASES = {
  copying: "Copying the repo to a workspace",
  setting_up: "Setting up the app",
  starting: "Starting the app",
};

const ORDER_OF_QUESTIONS = ["cited", "mined", "builtin"];

/** @type {Record<string, api.Rule["status"]>} */
const STATUS_AFTER = { approve: "approved", reject: "rejected" };

/**
 * What a run's events have told so far. A field that changes gets a new value, so that a Region sees
 * the change; only `progress` and `log`, which get long, grow in place.
 */
export class Story {
  /** @type {api.StepName[]} Each once, the current one last. */
  steps = [];
  /** @type {{text: string, command?: string} | undefined} */
  activity;
  /** @type {api.Survey | undefined} */
  survey;
  /** @type {{set_up?: string, start?: string, sandbox?: string, agent?: string}} */
  app = {};
  /** @type {api.Mapping | undefined} */
  mapping;
  /** @type {api.Model | undefined} */
  model;
  /** @type {api.Rule[]} */
  rules = [];
  /** @type {api.HeardRule[]} Those that the Critic turned down. */
  dropped = [];
  /** @type {api.Budget | undefined} */
  budget;
  /** @type {api.Effort[]} */
  progress = [];
  /** @type {{ruleId: string, sizes: number[]} | undefined} */
  shrinking;
  /** @type {Case[]} */
  cases = [];
  /** @type {api.Question | undefined} */
  question;
  /** @type {string | undefined} The answer to it, until the next rule is asked about. */
  choice;
  /** @type {api.Replay | undefined} */
  replay;
  /** @type {api.Report | undefined} */
  report;
  /** @type {string[]} */
  notices = [];
  /** @type {string[]} */
  log = [];

  /** @param {api.Run} run */
  constructor(run) {
    this.run = run;
  }

  get isLive() {
    return isLive(this.run);
  }

  /** The step that is under way, or that the run ended in. */
  get step() {
    return this.steps.at(-1);
  }

  /** @param {api.RunEvent} event One of a type that is not known here only adds to the log. */
  add(event) {
    const { lines = "", errors = "" } = event.narration ?? {};
    if (lines || errors) this.log.push(lines + errors);
    this.activity = undefined;
    this.#followRun(event);
    this.#followApp(event);
    this.#followRules(event);
    this.#followSearch(event);
    this.#followFix(event);
  }

  /** @param {api.RunEvent} event */
  #followRun(event) {
    if (event.type === "started") this.#setState("running");
    if (event.type === "working") this.activity = { text: event.text };
    if (event.type === "replaying") this.activity = { text: `Replaying ${event.cx_id}` };
    if (event.type === "replayed") this.replay = event;
    if (event.type === "notice") this.notices = [...this.notices, event.text];
    if (event.type === "step_started") this.#enter(event.step);
    // The search and the fixing are taken up again without a word.
    if (event.type === "found" || event.type === "search_progress") this.#enter("search");
    if (event.type === "fix_ended") this.#enter("fix");
    if (event.type === "question") {
      this.question = event.question;
      this.choice = undefined;
      this.#setState("waiting");
    }
    if (event.type === "answered") {
      this.choice = event.choice;
      if (this.question?.kind !== "rule") this.question = undefined;
      this.#setState("running");
    }
    if (event.type === "ended") {
      const { state, exit_code, error, at } = event;
      this.run = { ...this.run, state, exit_code, error, ended_at: at };
      this.question = undefined;
    }
  }

  /** @param {api.StepName} step */
  #enter(step) {
    this.steps = [...this.steps.filter((other) => other !== step), step];
    this.question = undefined;
  }

  /** @param {api.RunState} state */
  #setState(state) {
    if (this.isLive) this.run = { ...this.run, state };
  }

  /** @param {api.RunEvent} event */
  #followApp(event) {
    if (event.type === "scouted") this.survey = event;
    if (event.type === "mapped") this.mapping = event;
    if (event.type === "model_loaded") this.model = event;
    if (event.type === "agent_used") this.app = { ...this.app, agent: event.cost };
    if (event.type === "app_ready") this.app = { ...this.app, sandbox: event.sandbox };
    if (event.type === "app_preparing") {
      this.activity = { text: PHASES[event.phase], command: event.command };
      if (event.phase === "setting_up") this.app = { ...this.app, set_up: event.command };
      if (event.phase === "starting") this.app = { ...this.app, start: event.command };
    }
  }

  /** @param {api.RunEvent} event */
  #followRules(event) {
    if (event.type === "rules_heard") {
      this.rules = ORDER_OF_QUESTIONS.flatMap((basis) =>
        event.rules.filter((rule) => rule.basis === basis && !rule.objection),
      );
      this.dropped = event.rules.filter((rule) => rule.objection);
    }
    if (event.type === "answered" && this.question?.kind === "rule") {
      const asked = { ...this.question.rule, status: STATUS_AFTER[event.choice] ?? "proposed" };
      this.rules = this.rules.map((rule) => (rule.id === asked.id ? asked : rule));
    }
    if (event.type === "rules_saved" || event.type === "model_loaded") {
      this.rules = event.rules;
      this.question = undefined;
    }
  }

  /** @param {api.RunEvent} event */
  #followSearch(event) {
    if (event.type === "search_started") this.budget = event;
    if (event.type === "search_progress") this.progress.push(event);
    if (event.type === "step_started" || event.type === "search_progress")
      this.shrinking = undefined;
    if (event.type === "shrinking") {
      const sizes = this.shrinking?.sizes ?? [];
      if (sizes.at(-1) === event.steps) return;
      this.shrinking = { ruleId: event.rule_id, sizes: [...sizes, event.steps] };
    }
    if (event.type === "found") {
      const { finding } = event;
      const id = finding.counterexample.cx_id || finding.counterexample.rule.id;
      this.cases = [...this.cases, { id, finding, sizes: this.shrinking?.sizes ?? [], rounds: [] }];
      this.shrinking = undefined;
      const isLatest = finding.found_after.sequences > this.effort.sequences;
      if (isLatest) this.progress.push(finding.found_after);
    }
    if (event.type === "concluded") this.report = event.report;
  }

  /** @param {api.RunEvent} event */
  #followFix(event) {
    if (event.type === "diagnosed") {
      this.#changeRound(event.cx_id, event.round, () => ({ diagnosis: event.diagnosis }));
    }
    if (event.type === "patch_proposed") {
      const patch = { diff: event.diff, isPrepared: event.prepared, refusals: [], checks: [] };
      this.#changeRound(event.cx_id, event.round, () => patch);
    }
    if (event.type === "patch_refused") {
      this.#changeRound(event.cx_id, undefined, () => ({ refusals: event.reasons }));
    }
    if (event.type === "checked") {
      this.#changeRound(event.cx_id, undefined, ({ checks }) => ({
        checks: [...checks, event.check],
      }));
    }
    if (event.type === "fix_ended") this.#changeCase(event.fix.cx_id, () => ({ fix: event.fix }));
  }

  /**
   * @param {string} id
   * @param {(old: Case) => Partial<Case>} change
   */
  #changeCase(id, change) {
    this.cases = this.cases.map((old) => (old.id === id ? { ...old, ...change(old) } : old));
  }

  /**
   * @param {string} id
   * @param {number | undefined} number Of the round; by default, the last.
   * @param {(old: Round) => Partial<Round>} change
   */
  #changeRound(id, number, change) {
    this.#changeCase(id, ({ rounds }) => {
      const last = rounds.at(-1);
      const goesOn = last && (number ?? last.number) === last.number;
      const round = goesOn ? last : { number: number ?? 1, diagnosis: last?.diagnosis, checks: [] };
      return {
        rounds: [...rounds.filter((other) => other !== round), { ...round, ...change(round) }],
      };
    });
  }

  /** @returns {api.Effort} */
  get effort() {
    if (this.report) return { ...this.report, seconds: this.report.search_seconds };
    return this.progress.at(-1) ?? { sequences: 0, requests: 0, seconds: 0 };
  }

  get isSearching() {
    return this.isLive && !this.report && (this.step === "search" || this.step === "shrink");
  }
}

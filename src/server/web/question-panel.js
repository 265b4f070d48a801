// The question that a run waits on, with what is needed to answer it.
/** @import {Answering} from "./rule-question.js" */
/** @import {Case, Story} from "./story.js" */
/** @import {Answer, Confirmation, Question, RuleEdit} from "./types.js" */
import { Action } from "./action.js";
import { answerQuestion } from "./api.js";
import { announce, h } from "./dom.js";
import { drawChecks, drawDiagnosis, drawPatch } from "./fix-parts.js";
import { icon } from "./icons.js";
import { mark } from "./parts.js";
import { Region } from "./region.js";
import { drawRuleQuestion } from "./rule-question.js";

/** @param {Question} question */
function titleOf(question) {
  if (question.kind !== "rule") return question.text;
  return `Rule ${question.number} of ${question.count}: must this always hold?`;
}

/**
 * @param {Confirmation} question
 * @param {Case | undefined} subject
 * @param {Answering} answering
 */
function drawConfirmation({ kind, suggests_yes }, subject, { action, send }) {
  const round = subject?.rounds.at(-1);
  const grounds =
    kind === "diagnosis"
      ? [drawDiagnosis(round?.diagnosis)]
      : round && [drawPatch(round), drawChecks(round, false)];
  /** @type {(label: string, isSuggested: boolean) => HTMLElement} */
  const choose = (label, isSuggested) => {
    const attributes = { class: isSuggested ? "button primary" : "button" };
    return action.button(attributes, () => send({ choice: label.toLowerCase() }), label);
  };
  const rule = subject?.finding.counterexample.rule.text;
  return [
    h(
      "div",
      { class: "padded stack roomy" },
      rule && h("h3", { class: "statement" }, rule),
      grounds,
    ),
    h("div", { class: "row card-foot" }, choose("Yes", suggests_yes), choose("No", !suggests_yes)),
  ];
}

/** @param {KeyboardEvent} event */
function pressShortcut(event) {
  const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey && !event.repeat;
  const panel = /** @type {HTMLElement} */ (event.currentTarget);
  const button = [...panel.querySelectorAll("button")].find(
    (candidate) => candidate.ariaKeyShortcuts === event.key.toUpperCase(),
  );
  if (!isPlain || !button?.checkVisibility()) return;
  event.preventDefault();
  button.click();
}

export class QuestionPanel {
  #region = new Region();
  element = this.#region.element;
  /** Leads to a question that comes while the user reads further down. */
  reminder = h(
    "button",
    { class: "button primary floating", type: "button", hidden: true, click: () => this.#focus() },
    icon("question"),
    "rook needs your answer",
  );
  /** @type {Question | undefined} */
  #question;
  /** @type {RuleEdit} */
  #lastEdit = {};

  constructor() {
    this.element.addEventListener("keydown", pressShortcut);
    new IntersectionObserver((sightings) => {
      this.reminder.hidden = !this.#question || sightings.at(-1)?.isIntersecting === true;
    }).observe(this.element);
  }

  /** @param {Story} story */
  update(story) {
    const { question } = story;
    const isNew = question !== this.#question;
    const focused = document.activeElement;
    const isIdle = !focused || focused.matches("body, main") || this.element.contains(focused);
    this.#question = question;
    this.#region.update([question], () => question && this.#draw(story, question));
    // An answered rule stays until the next one comes, so that the page does not jump.
    this.element.inert = story.choice !== undefined;
    if (!isNew) return;

    const isInSight = this.element.getBoundingClientRect().bottom > 0;
    this.reminder.hidden = !question || isInSight;
    if (question && isIdle && isInSight) this.#focus();
    else if (question) announce(titleOf(question));
  }

  #focus() {
    this.element.querySelector("h2")?.focus();
  }

  /**
   * @param {Story} story
   * @param {Question} question
   */
  #draw(story, question) {
    const action = new Action("The answer was not taken");
    const send = async (/** @type {Answer} */ answer) => {
      this.#lastEdit = answer.rule ?? {};
      await answerQuestion(story.run.id, question.id, answer);
    };
    const body =
      question.kind === "rule"
        ? drawRuleQuestion(question, this.#lastEdit, { action, send })
        : drawConfirmation(
            question,
            story.cases.find(({ id }) => id === question.cx_id),
            { action, send },
          );
    const sign = mark({ label: "", tone: "accent", icon: "question" });
    const head = h(
      "div",
      { class: "question-head" },
      sign,
      h("h2", { id: "question", tabindex: -1 }, titleOf(question)),
    );
    const card = h("div", { class: "card divided question" }, head, body);
    return h("section", { class: "stack", "aria-labelledby": "question" }, card, action.failure);
  }
}

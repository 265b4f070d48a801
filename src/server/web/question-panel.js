// The question that a run waits on, with what is needed to answer it.
/** @import {Answering} from "./rule-question.js" */
/** @import {Case, Story} from "./story.js" */
/** @import {Answer, Confirmation, Question, RuleEdit} from "./types.js" */
import { Action } from "./action.js";
import { answerQuestion } from "./api.js";
import { announce, h } from "./dom.js";
import { drawChecks, drawDiagnosis, drawPatch } from "./fix-parts.js";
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
  /** @type {RuleEdit} */
  #lastEdit = {};
  element = this.#region.element;

  constructor() {
    this.element.addEventListener("keydown", pressShortcut);
  }

  /** @param {Story} story */
  update(story) {
    const { question } = story;
    // It does not take the focus from a user who is busy elsewhere on the page.
    const focused = document.activeElement;
    const mayFocus = !focused || focused.matches("body, main") || this.element.contains(focused);
    let isNew = false;
    this.#region.update([question], () => {
      isNew = true;
      return question && this.#draw(story, question);
    });
    if (!question) return;
    // An answered rule stays until the next one comes, so that the page does not jump.
    this.element.inert = story.choice !== undefined;
    if (!isNew) return;
    if (mayFocus)
      this.element.querySelector("h2")?.focus({ preventScroll: focused?.matches("body, main") });
    else announce(titleOf(question));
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

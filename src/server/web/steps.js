// The six steps, and how far each has come.
/** @import {Story} from "./story.js" */
/** @import {StepName} from "./types.js" */
import { h } from "./dom.js";
import { counted } from "./format.js";
import { icon } from "./icons.js";

/** @typedef {"ahead" | "active" | "waiting" | "done" | "stopped" | "skipped"} Progress */
/** @typedef {{name: StepName, progress: Progress, summary: string}} Step */

/** @type {Record<StepName, {title: string, purpose: string, section: string, idle?: string}>} */
const STEPS = {
  understand: { title: "Understand", purpose: "Start the app", section: "app" },
  rules: { title: "Rules", purpose: "What must hold", section: "rules" },
  search: { title: "Search", purpose: "Try to break them", section: "search" },
  shrink: { title: "Shrink", purpose: "Fewest steps", section: "findings", idle: "Nothing found" },
  fix: { title: "Fix", purpose: "Patch and check", section: "fix", idle: "No patch" },
  ship: { title: "Ship", purpose: "Make a branch", section: "fix", idle: "Nothing to ship" },
};
const NAMES = /** @type {StepName[]} */ (Object.keys(STEPS));

/** @type {Record<Progress, {spoken: string, icon?: import("./icons.js").IconName}>} */
const LOOKS = {
  ahead: { spoken: "not started" },
  active: { spoken: "under way", icon: "spinner" },
  waiting: { spoken: "needs your answer", icon: "question" },
  done: { spoken: "done", icon: "check" },
  stopped: { spoken: "not completed", icon: "alert" },
  skipped: { spoken: "left out", icon: "dash" },
};

/**
 * @param {Story} story
 * @returns {Record<StepName, string | false | undefined>} What each step has achieved, if anything.
 */
function achievements({ model, rules, budget, effort, cases, step }) {
  const approved = rules.filter((rule) => rule.status === "approved").length;
  // A fix is verified before it is shipped, but its end is told after that.
  const shipping = step === "ship" ? 1 : 0;
  const verified = cases.filter(({ fix }) => fix?.verdict === "verified").length + shipping;
  const shipped = cases.filter(({ fix }) => fix?.shipment?.branch).length;
  return {
    understand: model && counted(model.actions.length, "action"),
    rules: approved > 0 && `${approved} approved`,
    search: budget && counted(effort.sequences, "sequence"),
    shrink: cases.length > 0 && `${cases.length} proven`,
    fix: verified > 0 && `${verified} verified`,
    ship:
      shipped > 0 ? `${shipped} committed` : cases.some(({ fix }) => fix?.shipment) && "As a patch",
  };
}

/**
 * @param {StepName} name
 * @param {Story} story
 * @param {boolean} hasAchieved
 * @returns {Progress}
 */
function progressOf(name, story, hasAchieved) {
  const isCurrent = name === story.step;
  if (isCurrent && story.isLive) return story.run.state === "waiting" ? "waiting" : "active";
  if (name === "search" && story.isSearching) return "active";
  if (isCurrent && story.run.state !== "finished") return "stopped";
  const isPassed = story.steps.some((step) => NAMES.indexOf(step) > NAMES.indexOf(name));
  if (hasAchieved || (name === "understand" && isPassed)) return "done";
  if (story.isLive && !isPassed) return "ahead";
  const hasTriedFix = story.cases.some(({ rounds }) => rounds.some(({ diff }) => diff));
  if (name === "fix") return hasTriedFix ? "stopped" : "skipped";
  return isCurrent && name !== "shrink" && name !== "ship" ? "stopped" : "skipped";
}

/**
 * @param {StepName} name
 * @param {Progress} progress
 * @param {Story} story
 */
function summaryWithout(name, progress, story) {
  if (progress === "stopped")
    return name === "fix" && story.run.state === "finished" ? "Not verified" : "Stopped here";
  if (progress === "skipped") return (story.budget && STEPS[name].idle) ?? "Not reached";
  return progress === "done" ? "App mapped" : STEPS[name].purpose;
}

/**
 * @param {Story} story
 * @returns {Step[]}
 */
function stepsOf(story) {
  const achieved = achievements(story);
  return NAMES.map((name) => {
    const progress = progressOf(name, story, Boolean(achieved[name]));
    const summary = achieved[name] || summaryWithout(name, progress, story);
    return { name, progress, summary };
  });
}

/** @param {StepName} name */
function goToSection(name) {
  const heading = document.getElementById(STEPS[name].section);
  heading?.focus({ preventScroll: true });
  heading?.scrollIntoView();
}

/** The list is made once and then changed in place, so that a step can be clicked while it counts. */
export class StepList {
  #items = NAMES.map((name) => {
    const sign = h("span", { class: "mark" });
    const spoken = h("span", { class: "visually-hidden" });
    const summary = h("small");
    const click = () => goToSection(name);
    const button = h(
      "button",
      { type: "button", click },
      sign,
      h("b", {}, STEPS[name].title),
      spoken,
      summary,
    );
    return { element: h("li", {}, button), button, sign, spoken, summary };
  });

  element = h(
    "ol",
    { class: "steps", "aria-label": "Steps" },
    this.#items.map(({ element }) => element),
  );

  /** @param {Story} story */
  update(story) {
    for (const [index, step] of stepsOf(story).entries()) {
      const { element, button, sign, spoken, summary } = this.#items[index];
      summary.textContent = step.summary;
      button.disabled = !document.getElementById(STEPS[step.name].section)?.checkVisibility();
      button.ariaCurrent = story.isLive && step.name === story.step ? "step" : null;
      if (element.dataset.progress === step.progress) continue;
      const look = LOOKS[step.progress];
      element.dataset.progress = step.progress;
      sign.replaceChildren(look.icon ? icon(look.icon) : String(index + 1));
      spoken.textContent = `, ${look.spoken}: `;
    }
  }
}

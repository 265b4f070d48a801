// A proposed rule beside its evidence, to approve, reject or edit.
/** @import {Action} from "./action.js" */
/** @import {Answer, HeardRule, RuleEdit, RuleQuestion} from "./types.js" */
import { h } from "./dom.js";
import { counted } from "./format.js";
import { callout, code, prose } from "./parts.js";
import { drawDefinition, drawEvidence } from "./rule-parts.js";

/** @typedef {{action: Action, send(answer: Answer): Promise<void>}} Answering */

/** @param {HeardRule} rule */
function drawTrial({ checks, broke, note }) {
  const held = checks > 0 ? `It held in ${counted(checks, "check")} of a short trial.` : "";
  const trial = broke ? "It broke in a short trial: either the app or the rule is wrong." : held;
  return [prose(trial, broke ? "small toned warning" : "small muted"), prose(note, "small muted")];
}

/**
 * @param {HeardRule} rule
 * @param {RuleEdit} draft
 * @param {Answering} answering
 * @param {() => void} close
 */
function drawEditor(rule, draft, { action, send }, close) {
  const { text, when, check } = { ...rule, ...draft };
  const fields = {
    text: h("textarea", { rows: 2, required: true }, text),
    when: h(
      "textarea",
      { rows: 1, class: "monospaced", spellcheck: "false", placeholder: "Always" },
      when,
    ),
    check: h(
      "textarea",
      { rows: 2, class: "monospaced", spellcheck: "false", required: true },
      check,
    ),
  };
  const submit = h("button", { class: "button primary" }, "Try the edit");
  const discard = h("button", { class: "button", type: "button", click: close }, "Discard");
  const form = h(
    "form",
    { class: "stack", "aria-label": "Edit the rule" },
    h("label", { class: "field" }, "In words", fields.text),
    h("label", { class: "field" }, "When", fields.when),
    rule.kind !== "builtin" && h("label", { class: "field" }, "Check", fields.check),
    h("div", { class: "row" }, submit, discard),
  );
  form.addEventListener("keydown", (event) => event.key === "Escape" && close());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const edit = Object.entries(fields).map(([name, field]) => [name, field.value.trim()]);
    action.perform(submit, () => send({ choice: "edit", rule: Object.fromEntries(edit) }));
  });
  return form;
}

/**
 * @param {HeardRule} rule
 * @param {Answering} answering
 * @param {() => void} edit
 */
function drawChoices(rule, { action, send }, edit) {
  /** @param {string} label Its first letter is its key. */
  const labelled = (label) => [label, h("kbd", { "aria-hidden": "true" }, label[0])];
  /** @type {(label: string, choice: string, isPrimary?: boolean) => HTMLElement} */
  const choose = (label, choice, isPrimary) => {
    const attributes = {
      class: isPrimary ? "button primary" : "button",
      "aria-keyshortcuts": label[0],
    };
    return action.button(attributes, () => send({ choice }), labelled(label));
  };
  const rest = {
    class: "button quiet rest",
    title: "Approves those that rook recommends, and skips the others",
  };
  return h(
    "div",
    { class: "row card-foot" },
    choose("Approve", "approve", rule.recommended),
    choose("Reject", "reject"),
    h(
      "button",
      { class: "button", type: "button", "aria-keyshortcuts": "E", click: edit },
      labelled("Edit"),
    ),
    choose("Skip", "leave_proposed"),
    action.button(rest, () => send({ choice: "decide_the_rest" }), "Let rook decide the rest"),
  );
}

/**
 * @param {RuleQuestion} question
 * @param {RuleEdit} lastEdit Shown again, for mending, if it was not taken.
 * @param {Answering} answering
 */
export function drawRuleQuestion({ rule, objection_to_edit: objection }, lastEdit, answering) {
  const definition = h(
    "div",
    { class: "stack" },
    h("h3", { class: "statement" }, rule.text),
    drawDefinition(rule),
  );
  const editor = drawEditor(rule, objection ? lastEdit : {}, answering, () => setEditing(false));
  const choices = drawChoices(rule, answering, () => setEditing(true));

  /** @param {boolean} isEditing */
  function show(isEditing) {
    editor.hidden = !isEditing;
    definition.hidden = isEditing;
    choices.hidden = isEditing;
  }

  /** @param {boolean} isEditing */
  function setEditing(isEditing) {
    show(isEditing);
    if (isEditing) editor.querySelector("textarea")?.focus();
    else choices.querySelector("button")?.focus();
  }

  show(objection !== "");
  const refusal =
    objection &&
    callout({ label: "The edit is not taken", tone: "bad", icon: "cross" }, prose(objection));
  const proposal = h(
    "div",
    { class: "stack" },
    h("p", { class: "muted" }, code(rule.id)),
    refusal && h("div", { role: "alert" }, refusal),
    definition,
    editor,
  );
  const grounds = h(
    "div",
    { class: "stack" },
    h("h3", { class: "label" }, "Evidence"),
    drawEvidence(rule),
    drawTrial(rule),
  );
  return [h("div", { class: "padded halves" }, proposal, grounds), choices];
}

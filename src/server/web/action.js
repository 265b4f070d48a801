/** @import {Attributes, Content} from "./dom.js" */
import { h } from "./dom.js";
import { failure } from "./parts.js";

/** Something that controls ask of the server, one request at a time. */
export class Action {
  /** Says why the last try failed. Its owner puts it near the controls. */
  failure = h("div", { class: "region" });
  #titleOfFailure;
  #isBusy = false;

  /** @param {string} titleOfFailure */
  constructor(titleOfFailure) {
    this.#titleOfFailure = titleOfFailure;
  }

  /**
   * @param {HTMLElement} control
   * @param {() => Promise<unknown>} work
   */
  async perform(control, work) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    // A control that is really disabled would drop the focus.
    control.ariaDisabled = "true";
    this.failure.replaceChildren();
    try {
      await work();
    } catch (error) {
      this.failure.append(failure(this.#titleOfFailure, /** @type {Error} */ (error)));
      this.failure.scrollIntoView({ block: "nearest" });
    } finally {
      this.#isBusy = false;
      control.ariaDisabled = null;
    }
  }

  /**
   * @param {Attributes} attributes
   * @param {() => Promise<unknown>} work
   * @param {Content[]} contents
   */
  button(attributes, work, ...contents) {
    const button = h("button", { class: "button", type: "button", ...attributes }, ...contents);
    button.addEventListener("click", () => this.perform(button, work));
    return button;
  }
}

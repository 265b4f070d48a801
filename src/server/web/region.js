import { h, toNodes } from "./dom.js";

/**
 * A part of a page that is drawn again when what it shows has changed. An element with a `data-key`
 * keeps the focus and, if it is a <details>, stays open or closed.
 */
export class Region {
  /** @type {unknown[] | undefined} */
  #shown;

  /** @param {HTMLElement} [element] */
  constructor(element = h("div", { class: "region" })) {
    this.element = element;
  }

  /**
   * @param {unknown[]} inputs Compared with those of the last call, by identity.
   * @param {() => import("./dom.js").Content} draw
   */
  update(inputs, draw) {
    const shown = this.#shown;
    if (shown?.length === inputs.length && inputs.every((input, at) => input === shown[at])) return;
    this.#shown = inputs;

    const before = this.#keyedElements();
    const focused = document.activeElement;
    this.element.replaceChildren(...toNodes([draw()]));
    for (const [key, element] of this.#keyedElements()) {
      const old = before.get(key);
      if (old instanceof HTMLDetailsElement) element.toggleAttribute("open", old.open);
      if (old === focused) element.focus({ preventScroll: true });
    }
  }

  #keyedElements() {
    /** @type {NodeListOf<HTMLElement>} */
    const elements = this.element.querySelectorAll("[data-key]");
    return new Map([...elements].map((element) => [element.dataset.key, element]));
  }
}

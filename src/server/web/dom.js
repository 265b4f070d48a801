// The only place where elements are made. Strings become text nodes, and are never parsed as markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Content */
/** @typedef {Record<string, string | number | boolean | EventListener | null | undefined>} Attributes */

/**
 * @param {Content[]} contents
 * @returns {(Node | string)[]}
 */
export function toNodes(contents) {
  return contents.flat(2).flatMap((leaf) => {
    if (!leaf && leaf !== 0) return [];
    return leaf instanceof Node ? leaf : String(leaf);
  });
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes A function listens to the event of its name.
 * @param {Content[]} contents
 */
function fill(element, attributes, contents) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0) element.setAttribute(name, String(value));
  }
  element.append(...toNodes(contents));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Content[]} contents
 */
export function h(tag, attributes = {}, ...contents) {
  return fill(document.createElement(tag), attributes, contents);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} [attributes]
 * @param {Content[]} contents
 */
export function svg(tag, attributes = {}, ...contents) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, contents);
}

/** @param {string} id Of an element of index.html. */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Has screen readers say it.
 * @param {string} text
 */
export function announce(text) {
  byId("announcer").textContent = text;
}

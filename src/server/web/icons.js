import { svg } from "./dom.js";

// Strokes on a grid of 16 by 16.
const PATHS = {
  check: "M3.5 8.5l3 3 6-7",
  cross: "M4 4l8 8M12 4l-8 8",
  dash: "M4.5 8h7",
  question: "M5.5 5.8a2.5 2.4 0 1 1 3.6 2.2c-.7.4-1.1.8-1.1 1.6M8 12.4v.1",
  alert: "M8 3.5v5.5M8 12.3v.1",
  spinner: "M8 2.5A5.5 5.5 0 1 1 2.5 8",
  clock: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3l2 1.5",
  stop: "M4.5 4.5h7v7h-7z",
  play: "M5 3.2v9.6L12.5 8z",
  replay: "M2.8 8.5a5.2 5.2 0 1 0 1.6-4.2L2.5 6M2.5 2.8V6h3.2",
  download: "M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M3 13.5h10",
  arrow: "M3 8h10M9 4l4 4-4 4",
  folder: "M2 4h4l1.5 1.5H14V13H2z",
  branch:
    "M5 2v8M5 10a2 2 0 1 0 0 4 2 2 0 0 0 0-4M11.5 3a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4M11.5 6.4c0 3.5-2.5 5.4-4.5 5.6",
  sun: "M8 5.3a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
  moon: "M13.5 9.5A5.8 5.8 0 1 1 6.5 2.5a4.8 4.8 0 0 0 7 7",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
};

/** @typedef {keyof typeof PATHS} IconName */

/**
 * Decoration: the text beside it says the same.
 * @param {IconName} name
 */
export function icon(name) {
  const attributes = { class: `icon icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}

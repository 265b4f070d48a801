// Sequences over time. All is placed in percent, so the plot fits any width and its text keeps its size.
/** @import {Effort} from "./types.js" */
import { h, svg } from "./dom.js";
import { compact, counted, duration } from "./format.js";

/** @typedef {{label: string, title: string, at: Effort}} Pin */

const MOST_POINTS = 400;
const PIN_DISTANCE_PERCENT = 3;
const PIN_RADIUS = 8;
const MOST_PIN_LEVELS = 6;

/**
 * Round values from 0 to `most` or just beyond.
 * @param {number} most
 */
function ticksUpTo(most) {
  const rough = Math.max(most / 4, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const count = Math.max(Math.ceil(most / step), 1);
  return Array.from({ length: count + 1 }, (_, index) => index * step);
}

/**
 * @param {Effort[]} points
 * @param {(point: Effort) => [number, number]} place
 */
function drawCurve(points, place) {
  const stride = Math.ceil(points.length / MOST_POINTS);
  const kept = points.filter((_, index) => (points.length - 1 - index) % stride === 0).map(place);
  const line = `M0,100 ${kept.map(([x, y]) => `L${x.toFixed(2)},${y.toFixed(2)}`).join(" ")}`;
  return svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    svg("path", { class: "plot-area", d: `${line} V100 Z` }),
    svg("path", { class: "plot-line", d: line }),
  );
}

/**
 * Pins hang from the top, and those that would cover each other hang one below another.
 * @param {Pin[]} pins
 * @param {(point: Effort) => [number, number]} place
 */
function drawPins(pins, place) {
  /** @type {number[]} */
  const lastAtLevel = [];
  const placed = pins
    .toSorted((one, other) => one.at.seconds - other.at.seconds)
    .map((pin, index) => {
      const [x] = place(pin.at);
      const free = lastAtLevel.findIndex((last) => x - last >= PIN_DISTANCE_PERCENT);
      const next =
        lastAtLevel.length < MOST_PIN_LEVELS ? lastAtLevel.length : index % MOST_PIN_LEVELS;
      const level = free >= 0 ? free : next;
      lastAtLevel[level] = x;
      return { ...pin, x: `${x}%`, y: PIN_RADIUS + level * (2 * PIN_RADIUS + 2) };
    });
  const stems = placed.map(({ x, y }) => svg("line", { x1: x, x2: x, y1: y, y2: "100%" }));
  const heads = placed.map(({ x, y, label, title }) => {
    const head = svg("circle", { cx: x, cy: y, r: PIN_RADIUS });
    return svg("g", {}, svg("title", {}, title), head, svg("text", { x, y }, label));
  });
  return svg("g", { class: "plot-pins" }, stems, heads);
}

/**
 * @param {Effort[]} points In order of time; one at least.
 * @param {Pin[]} pins
 */
export function drawPlot(points, pins) {
  const last = points[points.length - 1];
  const mostSeconds = Math.max(1, last.seconds, ...pins.map(({ at }) => at.seconds));
  const counts = ticksUpTo(last.sequences);
  const across = (/** @type {number} */ seconds) => (100 * seconds) / mostSeconds;
  const down = (/** @type {number} */ count) => 100 - (100 * count) / counts[counts.length - 1];
  /** @type {(point: Effort) => [number, number]} */
  const place = ({ seconds, sequences }) => [across(seconds), down(sequences)];

  const rows = counts.map((count) => {
    const y = `${down(count)}%`;
    const label = svg("text", { class: "plot-count", x: -10, y }, compact(count));
    return [svg("line", { class: "plot-grid", x2: "100%", y1: y, y2: y }), label];
  });
  const times = ticksUpTo(mostSeconds)
    .filter((time) => time <= mostSeconds)
    .map((time) =>
      svg("text", { class: "plot-time", x: `${across(time)}%`, y: "100%", dy: 18 }, `${time} s`),
    );
  const label = `Progress of the search: ${counted(last.sequences, "sequence")} in ${duration(last.seconds)}`;
  const picture = [rows.flat(), times, drawCurve(points, place), drawPins(pins, place)];
  return h("div", { class: "plot" }, svg("svg", { role: "img", "aria-label": label }, ...picture));
}

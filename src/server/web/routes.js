/**
 * @typedef {{page: "home" | "runs" | "unknown"} | {page: "run", runId: string, cxId?: string}} Route
 */

/**
 * @typedef {object} Page
 * @property {HTMLElement} element
 * @property {(route: Route) => boolean} [follow] Whether it shows that route too, and now does.
 */

export const HOME_LINK = "#/";
export const RUNS_LINK = "#/runs";

/** @type {(runId: string, cxId?: string) => string} */
export const runLink = (runId, cxId) => [RUNS_LINK, runId, cxId].filter(Boolean).join("/");

/** @returns {Route} */
export function currentRoute() {
  const path = location.hash.replace(/^#\/?|\/$/g, "");
  if (path === "") return { page: "home" };
  if (path === "runs") return { page: "runs" };
  const match = /^runs\/([\w-]+)(?:\/([\w-]+))?$/.exec(path);
  return match ? { page: "run", runId: match[1], cxId: match[2] } : { page: "unknown" };
}

/** @param {string} title */
export function setTitle(title) {
  document.title = `${title} · rook`;
}

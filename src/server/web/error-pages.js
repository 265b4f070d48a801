import { h } from "./dom.js";
import { emptyState, prose } from "./parts.js";
import { RUNS_LINK, setTitle } from "./routes.js";

export function notFoundPage() {
  setTitle("Not found");
  const element = emptyState(
    "question",
    h("h1", {}, "There is nothing here"),
    h("p", {}, "The link may be mistyped, or lead to someone else's run."),
    h("a", { class: "button", href: RUNS_LINK }, "See your runs"),
  );
  return { element };
}

/**
 * @param {{message: string, hint?: string}} error
 * @param {() => void} retry
 */
export function errorPage(error, retry) {
  const element = emptyState(
    "alert",
    h("h1", {}, "This page could not be loaded"),
    prose(error.message),
    prose(error.hint),
    h("button", { class: "button primary", type: "button", click: retry }, "Try again"),
  );
  element.role = "alert";
  return { element };
}

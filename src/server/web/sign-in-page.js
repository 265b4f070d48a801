import { h } from "./dom.js";
import { emptyState, prose } from "./parts.js";
import { setTitle } from "./routes.js";

const DESTINATION_KEY = "rook-destination";
const FAILED = "The sign-in did not work. Try again.";
const REFUSALS = new Map([
  ["denied", "The sign-in was cancelled."],
  ["not_allowed", "That account is not allowed here. Ask the server's operator, or use another."],
]);

let refusal = "";

/** Notes how a sign-in ended, and goes back to the link that it began on. */
export function returnFromSignIn() {
  const reason = new URLSearchParams(location.search).get("sign_in_error");
  if (reason) refusal = REFUSALS.get(reason) ?? FAILED;
  const destination = location.hash || sessionStorage.getItem(DESTINATION_KEY) || "";
  sessionStorage.removeItem(DESTINATION_KEY);
  history.replaceState(null, "", `/${destination}`);
}

function byProvider() {
  const click = () => sessionStorage.setItem(DESTINATION_KEY, location.hash);
  return [
    h("p", {}, "This server shows each person their own runs."),
    refusal && h("div", { class: "toned bad", role: "alert" }, refusal),
    h("a", { class: "button primary", href: "/auth/login", click }, "Sign in"),
  ];
}

const byLink = () =>
  prose("Open the link that `rook serve` printed when it started. Its token lets you in.");

/** @param {import("./types.js").Session} session */
export function signInPage(session) {
  setTitle("Sign in");
  const way = session.sign_in === "oidc" ? byProvider() : byLink();
  refusal = "";
  return { element: emptyState("lock", h("h1", {}, "You are not signed in"), way) };
}

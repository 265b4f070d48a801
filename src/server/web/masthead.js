/** @import {Session} from "./types.js" */
import { Action } from "./action.js";
import { signOut } from "./api.js";
import { byId, h } from "./dom.js";
import { HOME_LINK, RUNS_LINK } from "./routes.js";
import { themeSwitch } from "./theme.js";

const theme = themeSwitch();
byId("account").append(theme);

/** @type {(href: string, text: string, isCurrent: boolean) => HTMLElement} */
const link = (href, text, isCurrent) =>
  h("a", { class: "button quiet", href, "aria-current": isCurrent && "page" }, text);

/**
 * @param {Session} session
 * @param {import("./routes.js").Route} route
 * @param {() => void} onSignedOut
 */
export function drawMasthead({ user, sign_in }, route, onSignedOut) {
  byId("navigation").replaceChildren();
  byId("account").replaceChildren(theme);
  if (!user) return;

  byId("navigation").append(
    link(HOME_LINK, "New run", route.page === "home"),
    link(RUNS_LINK, "Runs", route.page === "runs"),
  );
  if (sign_in === "oidc") theme.before(h("span", { class: "account-name muted small" }, user.name));
  const leaving = new Action("You are still signed in");
  const leave = async () => {
    byId("page").prepend(leaving.failure);
    await signOut();
    onSignedOut();
  };
  theme.after(leaving.button({ class: "button quiet" }, leave, "Sign out"));
}

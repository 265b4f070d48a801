// Shows the page that the address names, to whoever is signed in.
/** @import {Page, Route} from "./routes.js" */
import { ApiError, getSession, sessionEvents } from "./api.js";
import { byId } from "./dom.js";
import { errorPage, notFoundPage } from "./error-pages.js";
import { homePage } from "./home-page.js";
import { drawMasthead } from "./masthead.js";
import { loading } from "./parts.js";
import { currentRoute } from "./routes.js";
import { runsPage } from "./run-list.js";
import { runPage } from "./run-page.js";
import { returnFromSignIn, signInPage } from "./sign-in-page.js";

const main = byId("page");
let visit = new AbortController();
/** @type {Page | undefined} */
let page;

/**
 * @param {Route} route
 * @param {AbortSignal} signal Aborted when the page is left.
 * @returns {Promise<Page>}
 */
async function open(route, signal) {
  const session = await getSession();
  signal.throwIfAborted();
  drawMasthead(session, route, load);
  if (!session.user) return signInPage(session);
  if (route.page === "home") return homePage(signal);
  if (route.page === "runs") return runsPage(signal);
  return route.page === "run" ? runPage(route, signal) : notFoundPage();
}

async function load() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  page = undefined;
  main.replaceChildren(loading("Loading"));
  const opened = await open(currentRoute(), signal).catch((error) =>
    error instanceof ApiError && error.status === 404 ? notFoundPage() : errorPage(error, load),
  );
  if (signal.aborted) return;
  page = opened;
  main.replaceChildren(page.element);
}

addEventListener("hashchange", () => {
  if (page?.follow?.(currentRoute())) return;
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  load();
});
sessionEvents.addEventListener("ended", load);
byId("skip").addEventListener("click", () => main.focus());
returnFromSignIn();
load();

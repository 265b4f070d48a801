/** @import {Example, Repo, Server} from "./types.js" */
import { Action } from "./action.js";
import { getServer, listExamples, listRepos, startRun } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { emptyState, prose, section } from "./parts.js";
import { RUNS_LINK, runLink, setTitle } from "./routes.js";
import { recentRuns } from "./run-list.js";
import { readOptions, runOptions } from "./run-options.js";

function introduction() {
  const promise =
    "rook learns your app's rules, searches for requests that break one, and shrinks them to the " +
    "fewest that still do. You get a counterexample that replays, and a test that fails.";
  const title = h("h1", {}, "Find the bugs in your business logic, with proof");
  return h("div", { class: "introduction" }, title, h("p", { class: "muted" }, promise));
}

/**
 * Each of its submit buttons starts a run, with the form's options.
 * @param {string} className
 * @param {HTMLElement} choice
 * @param {(button: HTMLButtonElement) => object} subject What to run on.
 */
function startForm(className, choice, subject) {
  const starting = new Action("The run did not start");
  const form = h("form", { class: className }, choice, runOptions(), starting.failure);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const button = /** @type {HTMLButtonElement} */ (event.submitter);
    starting.perform(button, async () => {
      const run = await startRun({ ...subject(button), ...readOptions(form) });
      location.hash = runLink(run.id);
    });
  });
  return form;
}

/** @param {Example} example */
function drawExample({ name, title, description, language, needs }) {
  const attributes = { class: "button primary", value: name, "aria-label": `Try rook on ${title}` };
  const button = h("button", attributes, icon("play"), "Try rook");
  const spoken = h("span", { class: "visually-hidden" }, ` on ${title}`);
  const review = h(
    "button",
    { class: "button", name: "propose", value: name },
    "Review new rules first",
    spoken,
  );
  return h(
    "li",
    { class: "card padded example" },
    h("div", { class: "row" }, h("h3", {}, title), h("span", { class: "tag" }, language)),
    prose(description, "muted"),
    h("small", { class: "muted" }, `Needs ${needs}`),
    h("div", { class: "row" }, button, review),
  );
}

/** @param {Example[]} examples */
function examplesForm(examples) {
  const cards = h("ul", { class: "examples" }, examples.map(drawExample));
  return startForm("stack", cards, (button) => ({
    example: button.value,
    propose: button.name === "propose",
  }));
}

/** @param {Repo[]} repos */
function repoForm(repos) {
  const choices = repos.map(({ path, name, has_model }) => {
    const isAmbiguous = repos.some((other) => other.name === name && other.path !== path);
    return h("option", { value: path }, isAmbiguous ? path : name, !has_model && " (no model yet)");
  });
  const select = h("select", {}, choices);
  const button = h("button", { class: "button primary" }, "Start run", icon("arrow"));
  const field = h("label", { class: "field" }, "Repo", select);
  const choice = h("div", { class: "repo-choice" }, field, button);
  return startForm("card padded stack", choice, () => ({ repo: select.value }));
}

/** @param {string[]} roots */
function noRepos(roots) {
  const why = roots.length
    ? `There is no repo under ${roots.join(" or ")}.`
    : "No folder is shared.";
  const how =
    "Start the server with `rook serve --root FOLDER` to run on the repos in that folder.";
  return emptyState("folder", prose(`${why} ${how}`));
}

/** @param {Server} server */
function footer({ version, agent, sandbox }) {
  const api = h("a", { href: "/openapi.json" }, "API description");
  const settings = `rook ${version} · Agent: ${agent ?? "none"} · Sandbox: ${sandbox} · `;
  return h("p", { class: "muted small" }, settings, api);
}

/** @param {AbortSignal} signal */
export async function homePage(signal) {
  setTitle("New run");
  const [server, examples, repos, runs] = await Promise.all([
    getServer(),
    listExamples(),
    listRepos(),
    recentRuns(signal),
  ]);
  const own = repos.length > 0 ? repoForm(repos) : noRepos(server.roots);
  const element = h(
    "div",
    { class: "page" },
    introduction(),
    section(
      "examples",
      "Try rook",
      "On a small app with bugs planted in it",
      examplesForm(examples),
    ),
    section("repos", "Run on your repo", "The app runs from a copy", own),
    section("recent", "Recent runs", h("a", { href: RUNS_LINK }, "See all"), runs),
    footer(server),
  );
  return { element };
}

/** @import {Example, Repo, Server} from "./types.js" */
import { Action } from "./action.js";
import { getServer, listExamples, listRepos, startRun } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { emptyState, prose, section } from "./parts.js";
import { RUNS_LINK, runLink, setTitle } from "./routes.js";
import { recentRuns } from "./run-list.js";
import { readOptions, runOptions } from "./run-options.js";

const NOT_STARTED = "The run did not start";

/** @param {object} settings */
async function start(settings) {
  location.hash = runLink((await startRun(settings)).id);
}

function introduction() {
  const promise =
    "rook learns your app's rules, searches for requests that break one, and shrinks them to the " +
    "fewest that still do. You get a counterexample that replays, and a test that fails.";
  const title = h("h1", {}, "Find the bugs in your business logic, with proof");
  return h("div", { class: "introduction" }, title, h("p", { class: "muted" }, promise));
}

/** @param {Example[]} examples */
function examplesSection(examples) {
  const starting = new Action(NOT_STARTED);
  const cards = examples.map(({ name, title, description, language, needs }) => {
    const attributes = { class: "button primary", "aria-label": `Try rook on ${title}` };
    const button = starting.button(
      attributes,
      () => start({ example: name }),
      icon("play"),
      "Try rook",
    );
    return h(
      "li",
      { class: "card padded example" },
      h("div", { class: "row" }, h("h3", {}, title), h("span", { class: "tag" }, language)),
      prose(description, "muted"),
      h("div", { class: "row" }, button, h("small", { class: "muted" }, `Needs ${needs}`)),
    );
  });
  const list = h(
    "div",
    { class: "stack" },
    h("ul", { class: "examples" }, cards),
    starting.failure,
  );
  return section("examples", "Try rook", "on a small app with bugs planted in it", list);
}

/** @param {Repo[]} repos */
function repoForm(repos) {
  const starting = new Action(NOT_STARTED);
  const choices = repos.map(({ path, name, has_model }) => {
    const isAmbiguous = repos.some((other) => other.name === name && other.path !== path);
    return h("option", { value: path }, isAmbiguous ? path : name, !has_model && " (no model yet)");
  });
  const select = h("select", {}, choices);
  const button = h("button", { class: "button primary" }, "Start run", icon("arrow"));
  const form = h(
    "form",
    { class: "card padded stack" },
    h("div", { class: "repo-choice" }, h("label", { class: "field" }, "Repo", select), button),
    runOptions(),
    starting.failure,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    starting.perform(button, () => start({ repo: select.value, ...readOptions(form) }));
  });
  return form;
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
    examplesSection(examples),
    section("repos", "Run on your repo", "The app runs from a copy", own),
    section("recent", "Recent runs", h("a", { href: RUNS_LINK }, "See all"), runs),
    footer(server),
  );
  return { element };
}

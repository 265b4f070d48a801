/** @import {Answer, Example, Repo, Run, Server, Session} from "./types.js" */
import { parseJson } from "./values.js";

export class ApiError extends Error {
  /**
   * @param {number} status 0 if there was no reply.
   * @param {string} message
   * @param {string} hint
   */
  constructor(status, message, hint) {
    super(message);
    this.status = status;
    this.hint = hint;
  }
}

/** Emits "ended" when the server no longer knows this browser's session. */
export const sessionEvents = new EventTarget();

/** @param {Response} response */
async function refusalOf(response) {
  // A proxy in front of the server may answer with something else than rook's JSON.
  const body = await response.json().catch(() => null);
  const message = body?.error ?? `the server answered ${response.status}`;
  return new ApiError(response.status, message, body?.hint ?? "");
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
async function send(method, path, body) {
  const content = body && {
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(path, { method, ...content }).catch(() => {
    throw new ApiError(0, "the server does not answer", "check that `rook serve` is running");
  });
  if (response.status === 401) sessionEvents.dispatchEvent(new Event("ended"));
  if (!response.ok) throw await refusalOf(response);
  return response;
}

/** @param {Parameters<typeof send>} request */
async function call(...request) {
  return parseJson(await (await send(...request)).text());
}

/** @param {string[]} segments */
const runPath = (...segments) => `/api/runs/${segments.map(encodeURIComponent).join("/")}`;

/** @returns {Promise<Session>} */
export const getSession = () => call("GET", "/api/session");

export const signOut = () => send("DELETE", "/api/session");

/** @returns {Promise<Server>} */
export const getServer = () => call("GET", "/api/server");

/** @returns {Promise<Example[]>} */
export const listExamples = async () => (await call("GET", "/api/examples")).examples;

/** @returns {Promise<Repo[]>} */
export const listRepos = async () => (await call("GET", "/api/repos")).repos;

/** @type {(limit: number, before?: string) => Promise<Run[]>} */
export const listRuns = async (limit, before) => {
  const query = new URLSearchParams({ limit: String(limit), ...(before && { before }) });
  return (await call("GET", `/api/runs?${query}`)).runs;
};

/** @type {(settings: object) => Promise<Run>} */
export const startRun = (settings) => call("POST", "/api/runs", settings);

/** @type {(id: string) => Promise<Run>} */
export const getRun = (id) => call("GET", runPath(id));

/** @param {string} id */
export const cancelRun = (id) => send("POST", runPath(id, "cancel"), {});

/** @type {(id: string, question: number, answer: Answer) => Promise<Response>} */
export const answerQuestion = (id, question, answer) =>
  send("POST", runPath(id, "questions", String(question)), answer);

/** @type {(id: string, cx: string) => Promise<Run>} */
export const startReplay = (id, cx) =>
  call("POST", runPath(id, "counterexamples", cx, "replay"), {});

/** @type {(id: string, after: number) => string} */
export const eventsUrl = (id, after) => `${runPath(id, "events")}?after=${after}`;

/** @param {string} id */
export const reportUrl = (id) => runPath(id, "report");

/** @type {(id: string, cx: string, ...file: ("test" | "patch" | "helper")[]) => string} */
export const counterexampleUrl = (id, cx, ...file) => runPath(id, "counterexamples", cx, ...file);

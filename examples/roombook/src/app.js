import { createServer } from "node:http";

import { readForm, Refusal, sessionCookie } from "./http.js";
import { page } from "./pages.js";
import { routes } from "./routes.js";
import { Store } from "./store.js";

/**
 * @param {Store} store
 * @param {import("node:http").IncomingMessage} request
 * @returns {Promise<import("./routes.js").Reply>}
 */
async function answer(store, request) {
  try {
    const [path] = (request.url ?? "/").split("?");
    const route = routes[`${request.method} ${path.replace(/\d+/, ":id")}`];
    if (!route) throw new Refusal(404, "There is no such page.");
    const id = /\d+/.exec(path)?.[0] ?? "";
    return route({ store, id, cookie: sessionCookie(request), form: await readForm(request) });
  } catch (error) {
    if (error instanceof Refusal) return { status: error.status, html: page(error.message) };
    console.error(error);
    return { status: 500, html: page("Something went wrong.") };
  }
}

/** @param {string} dataFolder */
export function createApp(dataFolder) {
  const store = new Store(dataFolder);
  return createServer(async (request, response) => {
    const { status, headers, html } = await answer(store, request);
    response.writeHead(status, { "content-type": "text/html; charset=utf-8", ...headers });
    response.end(html);
  });
}

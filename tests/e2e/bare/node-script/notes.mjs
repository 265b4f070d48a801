import { createServer } from "node:http";
import { json } from "node:stream/consumers";

if (process.argv[2] !== "serve") throw new Error("usage: notes.mjs serve");
const notes = [];

async function answer(request) {
  if (request.method === "POST") {
    const { text } = await json(request);
    notes.push({ id: notes.length + 1, text });
    return [201, notes.at(-1)];
  }
  const note = notes.find(({ id }) => request.url === `/notes/${id}`);
  return note ? [200, note] : [404, {}];
}

createServer(async (request, response) => {
  const [status, body] = await answer(request);
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}).listen(process.env.PORT, "127.0.0.1");

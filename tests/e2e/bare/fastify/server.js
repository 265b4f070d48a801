// A fixed port, and a start script that wants a .env file.
import Fastify from "fastify";

const notes = [];
const app = Fastify();

app.post("/notes", async (request, reply) => {
  notes.push({ id: notes.length + 1, text: request.body.text });
  return reply.code(201).send(notes.at(-1));
});

app.get("/notes/:id", async (request, reply) => {
  return notes[request.params.id - 1] ?? reply.code(404).send({});
});

await app.listen({ port: 3000 });

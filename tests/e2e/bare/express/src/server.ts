// TypeScript with a build step, and a data file in the working folder.
import { writeFileSync } from "node:fs";

import express from "express";

const notes: { id: number; text: string }[] = [];
const app = express().use(express.json());

app.post("/notes", (request, response) => {
  notes.push({ id: notes.length + 1, text: request.body.text });
  writeFileSync("notes.json", JSON.stringify(notes));
  response.status(201).json(notes.at(-1));
});

app.get("/notes/:id", (request, response) => {
  const note = notes[Number(request.params.id) - 1];
  response.status(note ? 200 : 404).json(note ?? {});
});

app.listen(Number(process.env.PORT ?? 3000), "127.0.0.1");

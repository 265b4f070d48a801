import { mkdirSync } from "node:fs";

import { createApp } from "./app.js";

const port = Number(process.env.PORT ?? 3000);
const dataFolder = process.env.ROOMBOOK_DATA ?? "data";

mkdirSync(dataFolder, { recursive: true });
createApp(dataFolder).listen(port, "127.0.0.1", () => {
  console.log(`Roombook is at http://127.0.0.1:${port}`);
});

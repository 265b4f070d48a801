// Regression test for cx_001, written by rook.
//
// Rule charged-once: A ticket is charged once.
//
// Run it from the root of the repo: node --test rook/regressions/cx_001.test.mjs
//
// It starts the app itself, unless ROOK_BASE_URL names one that is running.

import assert from "node:assert";
import test from "node:test";
import {
  App,
  EachEntity,
  Readers,
  action,
  equal,
  explain,
  has,
  path,
  replay,
  request,
  text,
} from "./rook_helper.mjs";

const RULE = "A ticket is charged once.";
const APP = new App({
  start: "exec python3 -S kiosk.py",
  env: { FIXED: ({ env }) => text`${has(env, "FIXED") ? env.FIXED : 0}` },
  ready: ({ env }) => text`${has(env, "READY") ? env.READY : "/health"}`,
  basePath: ({ env }) => text`/${has(env, "API") ? env.API : "v1"}`,
});

function readTicket({ ticket }) {
  return request("GET", path`/tickets/${ticket.id}`);
}

const READERS = new Readers({
  entities: { ticket: [{ request: readTicket }] },
  identity: { ticket: ["id"] },
});

const buy = action("buy", ({ unique }) =>
  request("POST", "/tickets", {
    headers: { "Idempotency-Key": unique.step },
    capture: ({ response }) => ({ ticket: { id: response.body.id } }),
  }),
);

async function steps(run) {
  await run.step(buy());
  await run.retry();
}

function checkChargedOnce({ ticket }) {
  assert.ok(equal(ticket.charges, 1), explain(RULE, { "ticket.charges": () => ticket.charges }));
}

test("charged-once", async () => {
  await replay(APP, READERS, steps, checkChargedOnce, new EachEntity("ticket"));
});

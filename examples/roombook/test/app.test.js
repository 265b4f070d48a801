import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { createApp } from "../src/app.js";
import { Store } from "../src/store.js";

/** Starts an office with one room of four seats, and a member who is signed in. */
async function openOffice(t) {
  const folder = mkdtempSync(join(tmpdir(), "roombook-"));
  const server = createApp(folder).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
    rmSync(folder, { recursive: true });
  });

  const send = (path, options) =>
    fetch(`http://127.0.0.1:${server.address().port}${path}`, { redirect: "manual", ...options });
  const visitor = (cookie = "") => ({
    read: async (path) => (await send(path, { headers: { cookie } })).text(),
    post: (path, form) =>
      send(path, { method: "POST", headers: { cookie }, body: new URLSearchParams(form) }),
  });
  const signIn = async (form) => {
    const response = await visitor().post("/session", form);
    return visitor(response.headers.get("set-cookie").split(";")[0]);
  };

  const manager = await signIn({ name: "manager", password: "development" });
  await manager.post("/rooms", { name: "Attic", seats: 4 });
  return { folder, signIn, stranger: visitor(), member: await signIn({ name: "first" }) };
}

async function book(visitor, from, hours, people = 1) {
  return (await visitor.post("/rooms/1/bookings", { from, hours, people })).status;
}

test("a booking shows on the room's page", async (t) => {
  const { member } = await openOffice(t);
  assert.equal(await book(member, 9, 2), 303);
  assert.match(await member.read("/rooms/1"), /Taken from 9:00 until 11:00/);
});

test("a taken room cannot be booked", async (t) => {
  const { member } = await openOffice(t);
  await book(member, 10, 2);
  assert.equal(await book(member, 10, 2), 409);
  assert.equal(await book(member, 9, 2), 409);
  assert.equal(await book(member, 11, 2), 409);
});

test("bookings may be back to back", async (t) => {
  const { member } = await openOffice(t);
  await book(member, 10, 2);
  assert.equal(await book(member, 9, 1), 303);
  assert.equal(await book(member, 12, 1), 303);
});

test("a booking must fit the room and the day", async (t) => {
  const { member } = await openOffice(t);
  assert.equal(await book(member, 9, 1, 5), 422);
  assert.equal(await book(member, 17, 2), 422);
});

test("cancelling frees the room", async (t) => {
  const { member } = await openOffice(t);
  await book(member, 9, 1);
  await member.post("/bookings/1/cancel");
  assert.equal(await book(member, 9, 1), 303);
});

test("each visitor may do only what is theirs to do", async (t) => {
  const { member, signIn, stranger } = await openOffice(t);
  const other = await signIn({ name: "second" });
  await book(member, 9, 1);
  assert.equal(await book(stranger, 12, 1), 401);
  assert.equal((await stranger.post("/session", { name: "manager" })).status, 401);
  assert.equal((await other.post("/bookings/1/cancel")).status, 403);
  assert.equal((await other.post("/rooms", { name: "Cellar", seats: 2 })).status, 403);
});

test("bookings are kept on disk", async (t) => {
  const { folder, member } = await openOffice(t);
  await book(member, 9, 1);
  assert.equal(new Store(folder).bookings.get("1").from, 9);
});

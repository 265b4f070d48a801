import { randomUUID } from "node:crypto";

import { book, cancel, confirmedBookings, findBooking } from "./bookings.js";
import { numberField, Refusal, textField } from "./http.js";
import { bookingPage, roomPage, roomsPage, signInPage } from "./pages.js";

/**
 * @typedef {object} Visit
 * @property {import("./store.js").Store} store
 * @property {string} cookie
 * @property {string} id The number in the path, if it has one.
 * @property {URLSearchParams} form
 *
 * @typedef {{ status: number, headers?: Record<string, string>, html?: string }} Reply
 */

const MANAGER_PASSWORD = process.env.ROOMBOOK_MANAGER_PASSWORD ?? "development";
const MAX_SEATS = 100;

/** @param {string} html */
const show = (html) => ({ status: 200, html });

/** @param {string} location */
const redirect = (location, headers = {}) => ({ status: 303, headers: { location, ...headers } });

/** @param {Visit} visit */
function sessionOf({ store, cookie }) {
  const session = store.sessions.get(cookie);
  if (!session) throw new Refusal(401, "Please sign in.");
  return session;
}

/** @param {Visit} visit */
function roomOf({ store, id }) {
  const room = store.rooms.get(id);
  if (!room) throw new Refusal(404, "There is no such room.");
  return room;
}

/** @param {Visit} visit */
function signIn({ store, form }) {
  const name = textField(form, "name");
  const manager = name === "manager";
  if (manager && form.get("password") !== MANAGER_PASSWORD) {
    throw new Refusal(401, "Wrong password.");
  }
  const { id } = store.sessions.save({ id: randomUUID(), name, manager });
  return redirect("/rooms", { "set-cookie": `session=${id}; Path=/; HttpOnly; SameSite=Lax` });
}

/** @param {Visit} visit */
function addRoom(visit) {
  const { store, form } = visit;
  if (!sessionOf(visit).manager) throw new Refusal(403, "Only the manager adds rooms.");
  const room = store.rooms.save({
    id: store.rooms.nextId(),
    name: textField(form, "name"),
    seats: numberField(form, "seats", 1, MAX_SEATS),
  });
  return redirect(`/rooms/${room.id}`);
}

/** @type {Record<string, (visit: Visit) => Reply>} */
export const routes = {
  "GET /": () => show(signInPage()),
  "POST /session": signIn,
  "GET /rooms": ({ store }) => show(roomsPage(store.rooms.all())),
  "POST /rooms": addRoom,
  "GET /rooms/:id": (visit) => {
    const room = roomOf(visit);
    return show(roomPage(room, confirmedBookings(visit.store, room)));
  },
  "POST /rooms/:id/bookings": (visit) => {
    const booking = book(visit.store, sessionOf(visit), roomOf(visit), visit.form);
    return redirect(`/bookings/${booking.id}`);
  },
  "GET /bookings/:id": (visit) => {
    return show(bookingPage(findBooking(visit.store, sessionOf(visit), visit.id)));
  },
  "POST /bookings/:id/cancel": (visit) => {
    const booking = cancel(visit.store, sessionOf(visit), visit.id);
    return redirect(`/bookings/${booking.id}`);
  },
};

import { numberField, Refusal } from "./http.js";

/**
 * @typedef {import("./store.js").Booking} Booking
 * @typedef {import("./store.js").Room} Room
 * @typedef {import("./store.js").Session} Session
 * @typedef {import("./store.js").Store} Store
 */

const OPENS = 8;
const CLOSES = 18;

/**
 * @param {Store} store
 * @param {Room} room
 */
export function confirmedBookings(store, room) {
  return store.bookings
    .all()
    .filter((booking) => booking.roomId === room.id && booking.status === "confirmed");
}

/**
 * @param {Booking} booking
 * @param {number} from
 * @param {number} until
 */
function clashes(booking, from, until) {
  const startsDuring = from >= booking.from && from < booking.until;
  const endsDuring = until > booking.from && until <= booking.until;
  return startsDuring || endsDuring;
}

/**
 * @param {Store} store
 * @param {Session} session
 * @param {Room} room
 * @param {URLSearchParams} form
 */
export function book(store, session, room, form) {
  const from = numberField(form, "from", OPENS, CLOSES - 1);
  const until = from + numberField(form, "hours", 1, CLOSES - from);
  const people = numberField(form, "people", 1, room.seats);
  if (confirmedBookings(store, room).some((booking) => clashes(booking, from, until))) {
    throw new Refusal(409, "The room is taken at that time.");
  }
  return store.bookings.save({
    id: store.bookings.nextId(),
    roomId: room.id,
    bookedBy: session.name,
    from,
    until,
    people,
    status: "confirmed",
  });
}

/**
 * @param {Store} store
 * @param {Session} session
 * @param {string} id
 */
export function findBooking(store, session, id) {
  const booking = store.bookings.get(id);
  if (!booking) throw new Refusal(404, "There is no such booking.");
  if (booking.bookedBy !== session.name && !session.manager) {
    throw new Refusal(403, "This booking is someone else's.");
  }
  return booking;
}

/**
 * @param {Store} store
 * @param {Session} session
 * @param {string} id
 */
export function cancel(store, session, id) {
  const booking = findBooking(store, session, id);
  booking.status = "cancelled";
  return booking;
}

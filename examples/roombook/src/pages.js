/**
 * @typedef {import("./store.js").Booking} Booking
 * @typedef {import("./store.js").Room} Room
 */

/** @param {string} text */
function escapeHtml(text) {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * @param {string} title
 * @param {string[]} parts
 */
export function page(title, ...parts) {
  const heading = escapeHtml(title);
  return [`<!doctype html><title>${heading}</title><h1>${heading}</h1>`, ...parts].join("\n");
}

/**
 * @param {string} action
 * @param {string} button
 * @param {string[]} fields
 */
function form(action, button, ...fields) {
  const inputs = fields.map((name) => `<label>${name} <input name="${name}"></label> `).join("");
  return `<form method="post" action="${action}">${inputs}<button>${button}</button></form>`;
}

export function signInPage() {
  return page(
    "Roombook",
    "<p>Only the office manager needs a password.</p>",
    form("/session", "Sign in", "name", "password"),
  );
}

/** @param {Room[]} rooms */
export function roomsPage(rooms) {
  const links = rooms.map(({ id, name }) => `<p><a href="/rooms/${id}">${escapeHtml(name)}</a>`);
  return page("Rooms", ...links, form("/rooms", "Add a room", "name", "seats"));
}

/**
 * @param {Room} room
 * @param {Booking[]} bookings
 */
export function roomPage(room, bookings) {
  return page(
    room.name,
    `<p><b id="seats">${room.seats}</b> seats`,
    ...bookings.map(({ from, until }) => `<p>Taken from ${from}:00 until ${until}:00`),
    form(`/rooms/${room.id}/bookings`, "Book", "from", "hours", "people"),
  );
}

/** @param {Booking} booking */
export function bookingPage(booking) {
  return page(
    `Booking ${booking.id}`,
    `<p><a href="/rooms/${booking.roomId}">The room</a>, for <b id="people">${booking.people}</b>`,
    `<p>From <b id="from">${booking.from}</b>:00 until <b id="until">${booking.until}</b>:00`,
    `<p>Status: <b id="status">${booking.status}</b>`,
    form(`/bookings/${booking.id}/cancel`, "Cancel"),
  );
}

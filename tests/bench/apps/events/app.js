'use strict';
// Tickets for events. Bearer tokens, JSON:API-style replies, handlers that await, and a clock.

const {
  App,
  Sessions,
  Table,
  bug,
  callService,
  created,
  ensure,
  integer,
  text,
} = require('../common/web.js');

/**
 * @typedef {{id: number, organiser: boolean, bookings: number, stamps: number,
 *   mostStamps: number, vouchers: number}} User
 * @typedef {{id: number, capacity: number, sold: number, onSale: boolean}} Event
 * @typedef {{id: number, event: Event, buyer: User, holder: User, seats: number, tier: string,
 *   refunded: boolean, admitted: boolean}} Ticket
 * @typedef {import('../common/web.js').Request} Request
 */

const STAMPS_PER_VOUCHER = 5;

const app = new App((data) => ({ data }));
/** @type {Sessions<User>} */
const sessions = new Sessions();
/** @type {Table<User>} */
const users = new Table('user');
/** @type {Table<Event>} */
const events = new Table('event');
/** @type {Table<Ticket>} */
const tickets = new Table('ticket');

/** @param {boolean} organiser */
function signUp(organiser) {
  const user = users.add({ organiser, bookings: 0, stamps: 0, mostStamps: 0, vouchers: 0 });
  return created({ id: user.id, token: sessions.open(user) });
}

/** @param {Request} request */
function ensureOrganiser(request) {
  ensure(sessions.bearer(request).organiser, 403, 'organisers only');
}

/** @param {Ticket} ticket */
function ensureUnused(ticket) {
  ensure(!ticket.refunded && !ticket.admitted, 409, 'the ticket is used or refunded');
}

/** @param {Request} request */
function heldTicket(request) {
  const user = sessions.bearer(request);
  const ticket = tickets.get(request.id);
  ensure(ticket.holder === user, 403, 'it is not your ticket');
  ensureUnused(ticket);
  return ticket;
}

/**
 * Awaits another service and runs `check`. Only a check made afterwards is still true on return.
 * @template Checked
 * @param {boolean} checkFirst @param {() => Checked} check
 * @param {(checked: Checked) => unknown} write
 */
async function aroundService(checkFirst, check, write) {
  const early = checkFirst ? check() : undefined;
  await callService();
  return write(early ?? check());
}

/** @param {Event} event */
function showEvent({ id, capacity, sold, onSale }) {
  const attributes = { capacity, sold, left: capacity - sold, on_sale: onSale };
  return { type: 'event', id, attributes: { ...attributes, checked_at: new Date().toISOString() } };
}

/** @param {Ticket} ticket */
function showTicket({ id, event, holder, seats, tier, refunded, admitted }) {
  const attributes = { event_id: event.id, holder_id: holder.id, seats, tier, refunded, admitted };
  return { type: 'ticket', id, attributes };
}

/** @param {User} user */
function addStamp(user) {
  user.bookings += 1;
  user.stamps += 1;
  const firstTime = bug('voucher-farming') || user.stamps > user.mostStamps;
  if (firstTime && user.stamps % STAMPS_PER_VOUCHER === 0) user.vouchers += 1;
  user.mostStamps = Math.max(user.mostStamps, user.stamps);
}

app.on('POST /fans', () => signUp(false));

app.on('POST /organiser-login', (request) => {
  ensure(request.body.password === 'encore', 401, 'wrong password');
  return signUp(true);
});

app.on('GET /me', (request) => {
  const { id, bookings, vouchers } = sessions.bearer(request);
  return { type: 'fan', id, attributes: { bookings, vouchers } };
});

app.on('POST /events', (request) => {
  ensureOrganiser(request);
  const capacity = integer(request.body.capacity, 1, 500);
  return created(showEvent(events.add({ capacity, sold: 0, onSale: true })));
});

app.on('GET /events/:id', (request) => showEvent(events.get(request.id)));

app.on('PATCH /events/:id', (request) => {
  ensureOrganiser(request);
  const event = events.get(request.id);
  const capacity = integer(request.body.capacity, 1, 500);
  ensure(capacity >= event.sold, 409, 'more seats than that are sold');
  event.capacity = capacity;
  return showEvent(event);
});

for (const [verb, onSale] of Object.entries({ open: true, close: false })) {
  app.on(`POST /events/:id/${verb}`, (request) => {
    ensureOrganiser(request);
    const event = events.get(request.id);
    ensure(event.onSale !== onSale, 409, 'nothing to change');
    event.onSale = onSale;
    return showEvent(event);
  });
}

app.on('POST /events/:id/tickets', (request) => {
  const buyer = sessions.bearer(request);
  const seats = integer(request.body.seats, 1, 20);
  const findRoom = () => {
    const event = events.get(request.id);
    ensure(event.onSale, 409, 'sales are closed');
    ensure(event.sold + seats <= event.capacity, 409, 'not enough seats');
    return event;
  };
  return aroundService(bug('oversell'), findRoom, (event) => {
    event.sold += seats;
    addStamp(buyer);
    const unused = { tier: 'standard', refunded: false, admitted: false };
    return created(showTicket(tickets.add({ event, buyer, holder: buyer, seats, ...unused })));
  });
});

app.on('GET /tickets/:id', (request) => {
  ensureOrganiser(request);
  return showTicket(tickets.get(request.id));
});

app.on('POST /tickets/:id/refund', (request) => {
  const findTicket = () => heldTicket(request);
  return aroundService(bug('refund-at-the-door'), findTicket, (ticket) => {
    ticket.refunded = true;
    ticket.event.sold -= ticket.seats;
    ticket.buyer.stamps -= 1;
    return showTicket(ticket);
  });
});

app.on('POST /tickets/:id/admit', (request) => {
  ensureOrganiser(request);
  const findTicket = () => {
    const ticket = tickets.get(request.id);
    ensureUnused(ticket);
    return ticket;
  };
  return aroundService(bug('refund-at-the-door'), findTicket, (ticket) => {
    ticket.admitted = true;
    return showTicket(ticket);
  });
});

app.on('POST /tickets/:id/gift', (request) => {
  const ticket = heldTicket(request);
  const friend = users.get(request.body.fan_id);
  ensure(friend !== ticket.holder, 409, 'you hold it already');
  ticket.holder = friend;
  return showTicket(ticket);
});

app.on('POST /tickets/:id/tier', (request) => {
  const ticket = heldTicket(request);
  ticket.tier = text(request.body.tier);
  return showTicket(ticket);
});

app.listen();

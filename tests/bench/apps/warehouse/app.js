'use strict';
// Stock, and orders from draft to return. API keys, a `result` envelope, a running total.

const { App, Sessions, Table, bug, created, ensure, integer } = require('../common/web.js');

/**
 * @typedef {{id: number, units: number}} Site
 * @typedef {{id: number, site: Site, onHand: number, reserved: number}} Item
 * @typedef {{item: Item, quantity: number}} Line
 * @typedef {{id: number, site: Site, status: string, lines: Line[]}} Order
 * @typedef {import('../common/web.js').Request} Request
 */

const app = new App((result) => ({ success: true, result }));
/** @type {Sessions<Site>} */
const keys = new Sessions();
/** @type {Table<Site>} */
const sites = new Table('site');
/** @type {Table<Item>} */
const items = new Table('item');
/** @type {Table<Order>} */
const orders = new Table('order');

/** @param {Request} request */
function siteOf(request) {
  return keys.user(request.headers['x-api-key']);
}

/**
 * @template {{site: Site}} Row
 * @param {Table<Row>} table @param {Request} request @param {unknown} id
 */
function own(table, request, id = request.id) {
  const site = siteOf(request);
  const row = table.get(id);
  ensure(row.site === site, 403, 'it belongs to another site');
  return row;
}

/** @param {Item} item */
function available(item) {
  return item.onHand - item.reserved;
}

/** @param {Item} item */
function showItem(item) {
  return { id: item.id, on_hand: item.onHand, reserved: item.reserved, available: available(item) };
}

/** @param {Order} order */
function showOrder({ id, status, lines }) {
  return { id, status, lines: lines.map(({ item, quantity }) => ({ item_id: item.id, quantity })) };
}

/** @param {Request} request */
function readLine(request) {
  const item = own(items, request, request.body.item_id);
  return { item, quantity: integer(request.body.quantity, 1, 1000) };
}

/** @param {Item} item @param {number} change */
function adjustStock(item, change) {
  item.onHand += change;
  item.site.units += change;
}

/** @param {Order} order */
function ensureInStock(order) {
  /** @type {Map<Item, number>} */
  const needed = new Map();
  for (const { item, quantity } of order.lines) {
    const total = quantity + (bug('repeated-line') ? 0 : (needed.get(item) ?? 0));
    ensure(total <= available(item), 409, 'not enough stock');
    needed.set(item, total);
  }
}

/** @param {Order} order */
function reserve(order) {
  const checkAsWeGo = bug('half-reserved');
  if (!checkAsWeGo) ensureInStock(order);
  for (const { item, quantity } of order.lines) {
    if (checkAsWeGo) ensure(quantity <= available(item), 409, 'not enough stock');
    item.reserved += quantity;
  }
}

/** @param {Order} order */
function release(order) {
  for (const { item, quantity } of order.lines) item.reserved -= quantity;
}

/**
 * @param {string} verb @param {string[]} from @param {string} to
 * @param {(order: Order) => void} [effect]
 */
function transition(verb, from, to, effect) {
  app.on(`POST /orders/:id/${verb}`, (request) => {
    const order = own(orders, request);
    ensure(from.includes(order.status), 409, `the order is ${order.status}`);
    effect?.(order);
    order.status = to;
    return showOrder(order);
  });
}

app.on('POST /sites', () => created({ api_key: keys.open(sites.add({ units: 0 })) }));

app.on('GET /totals', (request) => ({ units: siteOf(request).units }));

app.on('POST /items', (request) => {
  const site = siteOf(request);
  const stock = integer(request.body.opening_stock, 0, 1000);
  const item = items.add({ site, onHand: 0, reserved: 0 });
  adjustStock(item, stock);
  return created(showItem(item));
});

app.on('GET /items/:id', (request) => showItem(own(items, request)));

app.on('POST /items/:id/receipts', (request) => {
  const item = own(items, request);
  adjustStock(item, integer(request.body.quantity, 1, 1000));
  return showItem(item);
});

app.on('POST /items/:id/write-offs', (request) => {
  const item = own(items, request);
  const quantity = integer(request.body.quantity, 1, 1000);
  ensure(quantity <= available(item), 409, 'not enough stock');
  adjustStock(item, -quantity);
  return showItem(item);
});

app.on('POST /orders', (request) => {
  const lines = [readLine(request)];
  return created(showOrder(orders.add({ site: siteOf(request), status: 'draft', lines })));
});

app.on('GET /orders/:id', (request) => showOrder(own(orders, request)));

app.on('POST /orders/:id/lines', (request) => {
  const order = own(orders, request);
  ensure(order.status === 'draft', 409, `the order is ${order.status}`);
  order.lines.push(readLine(request));
  return showOrder(order);
});

transition('confirm', ['draft'], 'confirmed', reserve);
transition('pick', ['confirmed'], 'picked');
transition('ship', ['picked'], 'shipped', (order) => {
  release(order);
  for (const { item, quantity } of order.lines) adjustStock(item, -quantity);
});
transition('deliver', ['shipped'], 'delivered');
transition('return', ['delivered'], 'returning');
transition('restock', ['returning'], 'returned', (order) => {
  for (const { item, quantity } of order.lines) {
    if (bug('uncounted-return')) item.onHand += quantity;
    else adjustStock(item, quantity);
  }
});
transition('cancel', ['draft', 'confirmed', 'picked'], 'cancelled', (order) => {
  const holdsStock = bug('cancel-picked') ? order.status === 'confirmed' : order.status !== 'draft';
  if (holdsStock) release(order);
});

app.listen();

'use strict';
// Subscriptions and invoices. API keys, a `data` envelope, money as text.

const { App, Sessions, Table, bug, created, ensure, integer } = require('../common/web.js');

/**
 * @typedef {{id: number}} Merchant
 * @typedef {{id: number, merchant: Merchant, price: number}} Plan
 * @typedef {{id: number, merchant: Merchant, plan: Plan, seats: number, status: string,
 *   discountClaimed: boolean, discountPending: boolean, invoices: Invoice[]}} Subscription
 * @typedef {{id: number, merchant: Merchant, subscription: Subscription, status: string,
 *   total: number, paid: number, refunded: number, discounted: boolean, instalments: number[],
 *   declines: number, attemptsLeft: number}} Invoice
 * @typedef {import('../common/web.js').Request} Request
 */

const CHARGE_ATTEMPTS = 6;
const WELCOME_FACTOR = 0.8;

const app = new App((data) => ({ data }));
/** @type {Sessions<Merchant>} */
const keys = new Sessions();
/** @type {Table<Merchant>} */
const merchants = new Table('merchant');
/** @type {Table<Plan>} */
const plans = new Table('plan');
/** @type {Table<Subscription>} */
const subscriptions = new Table('subscription');
/** @type {Table<Invoice>} */
const invoices = new Table('invoice');

/** @param {unknown} amount */
function toCents(amount) {
  ensure(typeof amount === 'string' && /^\d{1,9}\.\d\d$/.test(amount), 422, 'not an amount');
  return integer(amount.replace('.', ''), 1, Number.MAX_SAFE_INTEGER);
}

/** @param {number} cents */
function money(cents) {
  return (cents / 100).toFixed(2);
}

/**
 * @template {{merchant: Merchant}} Row
 * @param {Table<Row>} table @param {Request} request @param {unknown} id
 */
function own(table, request, id = request.id) {
  const merchant = keys.user(request.headers['x-api-key']);
  const row = table.get(id);
  ensure(row.merchant === merchant, 403, 'it belongs to another merchant');
  return row;
}

/** @param {Request} request @param {string[]} statuses */
function subscriptionIn(request, ...statuses) {
  const subscription = own(subscriptions, request);
  ensure(statuses.includes(subscription.status), 409, `it is ${subscription.status}`);
  return subscription;
}

/** @param {Request} request */
function openInvoice(request) {
  const invoice = own(invoices, request);
  ensure(invoice.status === 'open', 409, `it is ${invoice.status}`);
  return invoice;
}

/** @param {Invoice} invoice */
function showInvoice(invoice) {
  return {
    id: invoice.id,
    status: invoice.status,
    total: money(invoice.total),
    paid: money(invoice.paid),
    due: money(invoice.total - invoice.paid),
    refunded: money(invoice.refunded),
    discounted: invoice.discounted,
    instalments: invoice.instalments.map(money),
    declines: invoice.declines,
  };
}

/** @param {Subscription} subscription */
function showSubscription({ id, status, seats, invoices }) {
  return { id, status, seats, invoices: invoices.map(showInvoice) };
}

/** @param {Subscription} subscription @param {number} total @param {boolean} discounted */
function issueInvoice(subscription, total, discounted) {
  const invoice = invoices.add({
    merchant: subscription.merchant,
    subscription,
    status: 'open',
    total,
    paid: 0,
    refunded: 0,
    discounted,
    instalments: [],
    declines: 0,
    attemptsLeft: CHARGE_ATTEMPTS,
  });
  subscription.invoices.push(invoice);
  return invoice;
}

app.on('POST /merchants', () => created({ api_key: keys.open(merchants.add({})) }));

app.on('POST /plans', (request) => {
  const merchant = keys.user(request.headers['x-api-key']);
  const plan = plans.add({ merchant, price: toCents(request.body.price) });
  return created({ id: plan.id, price: money(plan.price) });
});

app.on('POST /subscriptions', (request) => {
  const plan = own(plans, request, request.body.plan_id);
  const subscription = subscriptions.add({
    merchant: plan.merchant,
    plan,
    seats: integer(request.body.seats, 1, 10),
    status: 'active',
    discountClaimed: false,
    discountPending: false,
    invoices: [],
  });
  return created(showSubscription(subscription));
});

app.on('GET /subscriptions/:id', (request) => showSubscription(own(subscriptions, request)));

app.on('PATCH /subscriptions/:id', (request) => {
  const subscription = subscriptionIn(request, 'active');
  subscription.seats = integer(request.body.seats, 1, 10);
  return showSubscription(subscription);
});

app.on('POST /subscriptions/:id/welcome-discount', (request) => {
  const subscription = subscriptionIn(request, 'active');
  ensure(!subscription.discountClaimed, 409, 'already claimed');
  subscription.discountClaimed = true;
  subscription.discountPending = true;
  return showSubscription(subscription);
});

app.on('POST /subscriptions/:id/cancel', (request) => {
  const subscription = subscriptionIn(request, 'active', 'suspended');
  subscription.status = 'cancelled';
  return showSubscription(subscription);
});

app.on('POST /subscriptions/:id/reactivate', (request) => {
  const subscription = subscriptionIn(request, 'cancelled');
  subscription.status = 'active';
  if (bug('welcome-back')) subscription.discountClaimed = false;
  return showSubscription(subscription);
});

app.on('POST /subscriptions/:id/invoices', (request) => {
  const subscription = subscriptionIn(request, 'active');
  const discounted = subscription.discountPending;
  const price = subscription.plan.price * subscription.seats;
  const total = discounted ? Math.round(price * WELCOME_FACTOR) : price;
  subscription.discountPending = false;
  return created(showInvoice(issueInvoice(subscription, total, discounted)));
});

app.on('GET /invoices/:id', (request) => showInvoice(own(invoices, request)));

app.on('POST /invoices/:id/payments', (request) => {
  const invoice = openInvoice(request);
  const amount = toCents(request.body.amount);
  ensure(amount <= invoice.total - invoice.paid, 422, 'more than is due');
  invoice.paid += amount;
  if ((bug('last-payment') ? amount : invoice.paid) === invoice.total) {
    invoice.status = 'paid';
    if (invoice.subscription.status === 'suspended') invoice.subscription.status = 'active';
  }
  return showInvoice(invoice);
});

app.on('POST /invoices/:id/declines', (request) => {
  const invoice = openInvoice(request);
  ensure(invoice.attemptsLeft > 0, 409, 'no attempts are left');
  invoice.declines += 1;
  invoice.attemptsLeft -= 1;
  if (invoice.attemptsLeft === 0 && invoice.subscription.status === 'active') {
    invoice.subscription.status = 'suspended';
  }
  return showInvoice(invoice);
});

app.on('POST /invoices/:id/refunds', (request) => {
  const invoice = own(invoices, request);
  const amount = toCents(request.body.amount);
  const refundable = bug('refund-cap') ? invoice.paid : invoice.paid - invoice.refunded;
  ensure(amount <= refundable, 422, 'more than can be refunded');
  invoice.refunded += amount;
  return showInvoice(invoice);
});

app.on('POST /invoices/:id/instalments', (request) => {
  const invoice = openInvoice(request);
  const count = integer(request.body.count, 2, 12);
  const share = Math.floor(invoice.total / count);
  invoice.instalments = new Array(count).fill(share);
  if (!bug('instalment-rounding')) invoice.instalments[0] += invoice.total - share * count;
  return showInvoice(invoice);
});

app.on('POST /invoices/:id/reissue', (request) => {
  const invoice = openInvoice(request);
  ensure(invoice.paid === 0, 409, 'it is partly paid');
  invoice.status = 'void';
  const replacement = issueInvoice(invoice.subscription, invoice.total, invoice.discounted);
  if (bug('inherited-attempts')) replacement.attemptsLeft = invoice.attemptsLeft;
  return created(showInvoice(replacement));
});

app.listen();

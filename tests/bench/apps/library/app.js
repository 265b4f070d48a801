'use strict';
// A lending library with a queue of holds. Session cookies and form posts.

const { App, Sessions, Table, bug, created, ensure, integer, text } = require('../common/web.js');

/**
 * @typedef {{id: number, librarian: boolean}} User
 * @typedef {{id: number, copies: number, onShelf: number, setAside: number, loans: Set<Loan>,
 *   queue: Hold[], hasQueue: boolean, patrons: Set<User>, reviews: Review[],
 *   rating: number | null}} Book
 * @typedef {{id: number, member: User, book: Book, status: string, days: number,
 *   renewals: number, branch: string}} Loan
 * @typedef {{id: number, member: User, book: Book, status: string}} Hold
 * @typedef {{id: number, member: User, book: Book, stars: number}} Review
 * @typedef {import('../common/web.js').Request} Request
 */

const LOAN_DAYS = 14;
const MAX_RENEWALS = 3;

const app = new App();
/** @type {Sessions<User>} */
const sessions = new Sessions();
/** @type {Table<User>} */
const users = new Table('user');
/** @type {Table<Book>} */
const books = new Table('book');
/** @type {Table<Loan>} */
const loans = new Table('loan');
/** @type {Table<Hold>} */
const holds = new Table('hold');
/** @type {Table<Review>} */
const reviews = new Table('review');

/** @param {User} user */
function signIn(user) {
  return created({ id: user.id }, { 'set-cookie': `sid=${sessions.open(user)}; Path=/; HttpOnly` });
}

/** @param {Request} request */
function visitor(request) {
  return sessions.user(request.headers.cookie?.match(/sid=([\w-]+)/)?.[1]);
}

/**
 * @template {{member: User}} Row
 * @param {Table<Row>} table @param {Request} request
 */
function own(table, request) {
  const member = visitor(request);
  const row = table.get(request.id);
  ensure(row.member === member, 403, "it is another member's");
  return row;
}

/** @param {Request} request */
function activeLoan(request) {
  const loan = own(loans, request);
  ensure(loan.status === 'active', 409, `the loan is ${loan.status}`);
  return loan;
}

/** @param {Book} book */
function showBook(book) {
  return {
    id: book.id,
    copies: book.copies,
    on_shelf: book.onShelf,
    on_loan: book.loans.size,
    set_aside: book.setAside,
    waiting: book.queue.length,
    rating: book.rating,
  };
}

/** @param {Loan} loan */
function showLoan({ id, book, status, days, branch }) {
  return { id, book_id: book.id, status, days, branch };
}

/** @param {Hold} hold */
function showHold({ id, book, status }) {
  return { id, book_id: book.id, status };
}

/** Gives a free copy to the first member in the queue, or else shelves it. @param {Book} book */
function placeCopy(book) {
  const next = book.hasQueue ? book.queue.shift() : undefined;
  if (next) {
    next.status = 'ready';
    book.setAside += 1;
  } else {
    book.onShelf += 1;
  }
}

/** @param {Book} book @param {User} member */
function lend(book, member) {
  const terms = { status: 'active', days: LOAN_DAYS, renewals: 0, branch: 'central' };
  const loan = loans.add({ member, book, ...terms });
  book.loans.add(loan);
  book.patrons.add(member);
  return created(showLoan(loan));
}

/** @param {Loan} loan @param {string} status */
function endLoan(loan, status) {
  loan.status = status;
  loan.book.loans.delete(loan);
  loan.book.patrons.delete(loan.member);
}

/** @param {Book} book */
function updateRating(book) {
  const stars = book.reviews.map((review) => review.stars);
  if (stars.length === 0 && !bug('last-review')) {
    book.rating = null;
    return;
  }
  book.rating = Math.round((10 * stars.reduce((a, b) => a + b)) / stars.length) / 10;
}

app.on('POST /members', () => signIn(users.add({ librarian: false })));

app.on('POST /staff-login', (request) => {
  ensure(request.body.password === 'dewey', 401, 'wrong password');
  return signIn(users.add({ librarian: true }));
});

app.on('POST /books', (request) => {
  ensure(visitor(request).librarian, 403, 'librarians only');
  const copies = integer(request.body.copies, 1, 5);
  const book = books.add({
    copies,
    onShelf: copies,
    setAside: 0,
    loans: new Set(),
    queue: [],
    hasQueue: false,
    patrons: new Set(),
    reviews: [],
    rating: null,
  });
  return created(showBook(book));
});

app.on('GET /books/:id', (request) => showBook(books.get(request.id)));

app.on('POST /books/:id/copies', (request) => {
  ensure(visitor(request).librarian, 403, 'librarians only');
  const book = books.get(request.id);
  book.copies += 1;
  placeCopy(book);
  return showBook(book);
});

app.on('POST /books/:id/loans', (request) => {
  const member = visitor(request);
  const book = books.get(request.id);
  ensure(!book.patrons.has(member), 409, 'you have a loan or a hold already');
  ensure(book.onShelf > 0, 409, 'no copy is on the shelf');
  book.onShelf -= 1;
  return lend(book, member);
});

app.on('GET /loans/:id', (request) => showLoan(own(loans, request)));

app.on('POST /loans/:id/return', (request) => {
  const loan = own(loans, request);
  const returnable = bug('return-lost') ? loan.status !== 'returned' : loan.status === 'active';
  ensure(returnable, 409, `the loan is ${loan.status}`);
  endLoan(loan, 'returned');
  placeCopy(loan.book);
  return showLoan(loan);
});

app.on('POST /loans/:id/lost', (request) => {
  const loan = activeLoan(request);
  endLoan(loan, 'lost');
  loan.book.copies -= 1;
  return showLoan(loan);
});

app.on('POST /loans/:id/renew', (request) => {
  const loan = activeLoan(request);
  ensure(loan.book.queue.length === 0, 409, 'others are waiting');
  ensure(loan.renewals < MAX_RENEWALS, 409, 'no renewals are left');
  loan.renewals += 1;
  loan.days += LOAN_DAYS;
  return showLoan(loan);
});

app.on('POST /loans/:id/branch', (request) => {
  const loan = activeLoan(request);
  const branch = text(request.body.branch);
  ensure(branch !== loan.branch, 409, 'the loan is at that branch');
  loan.branch = branch;
  if (bug('renewals-reset')) loan.renewals = 0;
  return showLoan(loan);
});

app.on('POST /books/:id/holds', (request) => {
  const member = visitor(request);
  const book = books.get(request.id);
  ensure(!book.patrons.has(member), 409, 'you have a loan or a hold already');
  ensure(book.onShelf === 0, 409, 'a copy is on the shelf');
  const hold = holds.add({ member, book, status: 'waiting' });
  book.queue.push(hold);
  book.hasQueue = true;
  book.patrons.add(member);
  return created(showHold(hold));
});

app.on('GET /holds/:id', (request) => showHold(own(holds, request)));

app.on('POST /holds/:id/collect', (request) => {
  const hold = own(holds, request);
  ensure(hold.status === 'ready', 409, `the hold is ${hold.status}`);
  hold.status = 'collected';
  hold.book.setAside -= 1;
  hold.book.hasQueue = bug('forgotten-queue') ? false : hold.book.queue.length > 0;
  return lend(hold.book, hold.member);
});

app.on('POST /holds/:id/cancel', (request) => {
  const hold = own(holds, request);
  const { book, status } = hold;
  ensure(status === 'waiting' || status === 'ready', 409, `the hold is ${status}`);
  hold.status = 'cancelled';
  book.patrons.delete(hold.member);
  book.queue = book.queue.filter((other) => other !== hold);
  if (status === 'ready') {
    book.setAside -= 1;
    placeCopy(book);
  }
  return showHold(hold);
});

app.on('POST /books/:id/reviews', (request) => {
  const member = visitor(request);
  const book = books.get(request.id);
  const review = reviews.add({ member, book, stars: integer(request.body.stars, 1, 5) });
  book.reviews.push(review);
  updateRating(book);
  return created({ id: review.id });
});

app.on('DELETE /reviews/:id', (request) => {
  const review = own(reviews, request);
  reviews.rows.delete(request.id);
  review.book.reviews = review.book.reviews.filter((other) => other !== review);
  updateRating(review.book);
  return {};
});

app.listen();

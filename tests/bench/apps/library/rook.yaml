version: 1
app:
  start: node library/app.js
  ready: /health
  env: {BUGS: "{{ has(env.BUGS) ? env.BUGS : '' }}"}
actors:
  member:
    count: 3
    setup:
      - request: POST /members
  librarian:
    shared: true
    setup:
      - request: POST /staff-login
        form: {password: dewey}
actions:
  add_book:
    actor: librarian
    params: {copies: {int: [1, 5], edges: [0]}}
    request: POST /books
    form: {copies: "{{ params.copies }}"}
    capture: {book: {id: response.body.id}}
  add_copy:
    actor: librarian
    requires: {book: book}
    request: POST /books/{{ book.id }}/copies
  borrow:
    actor: member
    requires: {book: book}
    request: POST /books/{{ book.id }}/loans
    capture: {loan: {id: response.body.id}}
  give_back:
    actor: member
    requires: {loan: {type: loan, owner: self}}
    request: POST /loans/{{ loan.id }}/return
  report_lost:
    actor: member
    requires: {loan: {type: loan, owner: self}}
    request: POST /loans/{{ loan.id }}/lost
  renew:
    actor: member
    requires: {loan: {type: loan, owner: self}}
    request: POST /loans/{{ loan.id }}/renew
  change_branch:
    actor: member
    requires: {loan: {type: loan, owner: self}}
    params: {branch: {choice: [central, north, harbour]}}
    request: POST /loans/{{ loan.id }}/branch
    form: {branch: "{{ params.branch }}"}
  place_hold:
    actor: member
    requires: {book: book}
    request: POST /books/{{ book.id }}/holds
    capture: {hold: {id: response.body.id}}
  collect:
    actor: member
    requires: {hold: {type: hold, owner: self}}
    request: POST /holds/{{ hold.id }}/collect
    capture: {loan: {id: response.body.id}}
  cancel_hold:
    actor: member
    requires: {hold: {type: hold, owner: self}}
    request: POST /holds/{{ hold.id }}/cancel
  write_review:
    actor: member
    requires: {book: book}
    params: {stars: {int: [1, 5], edges: [0, 6]}}
    request: POST /books/{{ book.id }}/reviews
    form: {stars: "{{ params.stars }}"}
    capture: {review: {id: response.body.id}}
  delete_review:
    actor: member
    requires: {review: {type: review, owner: self}}
    request: DELETE /reviews/{{ review.id }}
state:
  book:
    request: GET /books/{{ book.id }}
  loan:
    request: GET /loans/{{ loan.id }}
  hold:
    request: GET /holds/{{ hold.id }}
rules:
  - id: copies-add-up
    text: Every copy is on the shelf, on loan or set aside.
    kind: state
    scope: book
    check: book.on_shelf + book.on_loan + book.set_aside == book.copies
  - id: queue-comes-first
    text: No copy is on the shelf while a member waits for one.
    kind: state
    scope: book
    check: book.on_shelf == 0 || book.waiting == 0
  - id: eight-weeks-at-most
    text: A loan lasts eight weeks at most, renewals included.
    kind: state
    scope: loan
    check: loan.days <= 56
  - id: no-server-error
    text: Every request is answered, and never with a 5xx.
    kind: builtin
    scope: any
    check: no_server_error
  - id: refusals-change-nothing
    text: A refused request leaves everything as it was.
    kind: builtin
    scope: any
    check: refused_changes_nothing
  - id: serializable
    text: Requests sent at once act as if they had come one at a time.
    kind: builtin
    scope: any
    check: serializable

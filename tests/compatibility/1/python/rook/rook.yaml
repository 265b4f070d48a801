# Every key of version 1.
version: 1

x-token: &token {Authorization: "Bearer {{ actor.token }}"}
x-own-ticket: &own-ticket
  actor: visitor
  requires: {ticket: {type: ticket, owner: self, where: ticket.charges > 0}}

app:
  setup: test -f kiosk.py
  start: exec python3 -S kiosk.py
  stop: "true"
  ready: /health
  start_timeout_s: 90
  test: python3 -m pytest -q
  image: python:3.11
  env: {FIXED: "{{ has(env.FIXED) ? env.FIXED : 0 }}"}
  openapi: /openapi.json
  base_path: "/{{ has(env.API) ? env.API : 'v1' }}"
  reset: POST /reset

actors:
  visitor:
    count: 2
    setup:
      - request: POST /login
        json: {email: "{{ unique.actor }}@example.test"}
        ok: response.status == 200
        capture: {token: response.body.token}
    headers: *token
  clerk:
    shared: true
    setup:
      - request: POST /login
        form: {user: clerk}
        capture: {token: response.body.token}
    headers: *token

actions:
  buy:
    actor: visitor
    params:
      seats: {int: [1, 4], edges: [0]}
      tip: {decimal: [0.5, 5], places: 1}
      row: {choice: [front, back]}
    request: POST /tickets
    query: {row: "{{ params.row }}"}
    headers: {Idempotency-Key: "{{ unique.step }}"}
    json: {seats: "{{ params.seats }}", tip: "{{ params.tip }}"}
    capture: {ticket: {id: response.body.id}}
    idempotent: true
    weight: 2
  refund:
    <<: *own-ticket
    request: POST /tickets/{{ ticket.id }}/refund
    body: all of it
  add-note:
    actor: [visitor, clerk]
    requires: {ticket: ticket}
    params: {words: {text: [1, 8]}}
    request: PUT /tickets/{{ ticket.id }}/note
    multipart:
      title: Note
      file: {filename: note.txt, content: "{{ params.words }}", content_type: text/plain}
    parallel: false
  tear-up:
    requires: {ticket: ticket}
    request: DELETE /tickets/{{ ticket.id }}
    expect: refused

state:
  ticket:
    - request: GET /tickets/{{ ticket.id }}
      select: response.body
      ignore: [seen_at]
    - request: GET /tickets/{{ ticket.id }}/ledger
      actor: clerk
      fields: {refunded: response.body.refunds}
  sign:
    request: GET /sign

rules:
  - id: refunded-once
    text: A ticket is refunded at most once.
    kind: state
    scope: ticket
    when: ticket.charges > 0
    check: ticket.refunded <= 1
    evidence: [the sign at the counter]
  - id: charged-once
    text: A ticket is charged once, même si l'on réessaie.
    kind: state
    scope: ticket
    check: ticket.charges == 1
    status: approved
    settle_ms: 5
  - id: survives-a-crash
    text: Nothing is lost in a crash.
    kind: builtin
    scope: any
    check: durable
  - id: stays-open
    text: Selling does not close the kiosk.
    kind: step
    scope: [buy, refund]
    check: state.sign.open == before.state.sign.open
    status: proposed
  - id: never-sells
    text: The kiosk sells nothing.
    kind: state
    scope: global
    check: size(all.ticket) == 0
    status: rejected

scenarios:
  - name: two refunds at once
    steps:
      - action: buy
        actor: visitor1
        params: {seats: 2}
        captures: {ticket: ticket1}
        status: 201
        ok: true
      - parallel: [refund, {action: refund, refs: {ticket: ticket1}}]
        offsets_us: [0, 150]
  - name: a lost reply
    steps: [buy, {fault: retry}]
  - name: a crash
    steps: [buy, add-note, {fault: restart}]

search:
  max_steps: 4
  sequences: 20
  seconds: 100
  shrink_seconds: 100
  replays: 3
  timeout_ms: 20000
  faults: [restart, retry]

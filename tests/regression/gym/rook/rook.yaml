# Some names and values here are awkward on purpose: a generated test must keep them as text.
version: 1

app:
  setup: touch installed
  start: python3 app.py
  stop: touch stopped
  test: python3 -m pytest
  ready: /health
  base_path: /api
  reset: POST /reset
  env:
    BUGS: "{{ env.BUGS }}"
    TROUBLE: "{{ has(env.TROUBLE) ? env.TROUBLE : '' }}"

actors:
  member:
    count: 2
    setup:
      - request: POST /join
        json: {name: "{{ unique.actor }}"}
  coach:
    shared: true
    setup:
      - request: POST /login
        form: {password: "{{ env.PASSWORD }}"}
        capture: {token: response.body.token}
    headers: {Authorization: "Bearer {{ actor.token }}"}

actions:
  open:
    actor: coach
    params: {seats: {int: [1, 3]}}
    request: POST /open
    json: {seats: "{{ params.seats }}"}
    capture: {class: {id: response.body.id, link: response.body.link}}
  book:
    actor: member
    requires: {class: class}
    idempotent: true
    request: POST /book/{{ class.id }}
    headers: {Idempotency-Key: "{{ unique.step }}"}
  pay:
    actor: member
    requires: {amount: class}
    params: {amount: {choice: [0.1, 0.2]}}
    parallel: false
    request: POST /pay/{{ amount.id }}
    json: {amount: "{{ params.amount }}"}
  resize:
    requires: {class: class}
    request: PUT /resize/{{ class.id }}
    ok: "!has(response.body.error)"
    expect: refused
  test:
    actor: coach
    requires: {class: class}
    params: {text: {text: [1, 5]}}
    request: PUT {{ class.link }}
    body: "`${1}` {0} {{ params.text }}"
  export:
    requires: {class: class}
    weight: 0
    request: GET /export/{{ class.id }}
  sensor-record:
    actor: coach
    params:
      from: {choice: ["a b"]}
      self: {choice: ["50% a/b?#&=+ \"\\\n订单🙂"]}
    request: POST /echo/{{ params.self }}/{{ '..' }}
    query: {q: ["{{ params.from }}", "{{ params.self }}"], absent: null}
    headers: {X-Password: "{{ env.PASSWORD }}"}
    multipart:
      plain: "{{ 7 / 2 }}"
      file: {filename: "a\"b.txt", content: "{{ params.self }}"}

state:
  class:
    actor: coach
    request: GET /read/{{ class.id }}
    ignore: [now]
  report:
    request: GET /report

rules:
  - id: no-overbooking
    text: A class has no more bookings than seats.
    kind: state
    scope: class
    check: size(class.items) <= class.seats
  - id: booked-once
    text: A class has no more bookings than were asked for.
    kind: state
    scope: class
    check: >-
      size(class.items) <= size(history.filter(h, h.action == 'book' && h.refs.class == class._name))
  - id: exact-payments
    text: A payment adds exactly its amount.
    kind: step
    scope: [pay, book]
    when: amount != null && response.ok
    check: number(amount.paid) == number(before.amount.paid) + params.amount
  - id: report-catches-up
    text: The report soon counts every class.
    kind: state
    scope: global
    check: state.report.classes == size(all.class)
    settle_ms: 1000
  - id: values-stay-text
    text: "coding: utf-16 \"\"\" ''' \\ */ `${x}`\nprint(1)\u2028\\"
    kind: step
    scope: sensor-record
    check: >-
      response.body.constructor == [params.self, params.from, params.self, '3.5', params.self]
      && response.body.keys == ['q'] && size(response.body.credentials) == 2
      && response.body.credentials[0] != '' && response.body.sound
  - {id: no-errors, text: Nothing fails., kind: builtin, scope: any, check: no_server_error}
  - id: refusals
    text: A refusal changes nothing.
    kind: builtin
    scope: resize
    when: response.status == 200
    check: refused_changes_nothing
  - {id: in-turn, text: Bookings take turns., kind: builtin, scope: book, check: serializable}
  - {id: survives, text: A restart loses nothing., kind: builtin, scope: any, check: durable}

# One for each rule, under its id.
scenarios:
  - name: no-overbooking
    steps: &race
      - &open {action: open, actor: coach, params: {seats: 1}, captures: {class: class1}}
      - parallel:
          - &book {action: book, actor: member1, refs: {class: class1}}
          - *book
  - name: in-turn
    steps: *race
  - name: booked-once
    steps: [{<<: *open, params: {seats: 2}}, *book, {fault: retry}]
  - name: exact-payments
    steps:
      - *open
      - &pay {action: pay, actor: member1, refs: {amount: class1}, params: {amount: 0.1}}
      - {<<: *pay, params: {amount: 0.2}}
  - name: report-catches-up
    steps: [*open, {<<: *open, captures: {class: class2}}]
  - name: values-stay-text
    steps: [{action: sensor-record, actor: coach}]
  - name: no-errors
    steps: [*open, {action: export, refs: {class: class1}}]
  - name: refusals
    steps: [*open, {action: resize, refs: {class: class1}}]
  - name: survives
    steps: [*open, {action: test, actor: coach, refs: {class: class1}}, {fault: restart}]

search: {sequences: 30, replays: 2, shrink_seconds: 0.2, faults: [restart, retry]}

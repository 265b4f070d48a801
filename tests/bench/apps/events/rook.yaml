version: 1
app:
  start: node events/app.js
  ready: /health
  env: {BUGS: "{{ has(env.BUGS) ? env.BUGS : '' }}"}
actors:
  fan:
    count: 2
    setup:
      - request: POST /fans
        capture: {id: response.body.data.id, token: response.body.data.token}
    headers: {Authorization: "Bearer {{ actor.token }}"}
  organiser:
    shared: true
    setup:
      - request: POST /organiser-login
        json: {password: encore}
        capture: {token: response.body.data.token}
    headers: {Authorization: "Bearer {{ actor.token }}"}
actions:
  create_event:
    actor: organiser
    params: {capacity: {int: [1, 500], edges: [0]}}
    request: POST /events
    json: {capacity: "{{ params.capacity }}"}
    capture: {event: {id: response.body.data.id}}
  resize:
    actor: organiser
    requires: {event: event}
    params: {capacity: {int: [1, 500], edges: [0]}}
    request: PATCH /events/{{ event.id }}
    json: {capacity: "{{ params.capacity }}"}
  close_sales:
    actor: organiser
    requires: {event: event}
    request: POST /events/{{ event.id }}/close
  open_sales:
    actor: organiser
    requires: {event: event}
    request: POST /events/{{ event.id }}/open
  book:
    actor: fan
    requires: {event: event}
    params: {seats: {int: [1, 20], edges: [0, -1]}}
    request: POST /events/{{ event.id }}/tickets
    json: {seats: "{{ params.seats }}"}
    capture: {ticket: {id: response.body.data.id}}
  refund:
    actor: fan
    requires: {ticket: ticket}
    request: POST /tickets/{{ ticket.id }}/refund
  admit:
    actor: organiser
    requires: {ticket: ticket}
    request: POST /tickets/{{ ticket.id }}/admit
  gift:
    actor: fan
    requires: {ticket: ticket, friend: {type: fan, owner: other}}
    request: POST /tickets/{{ ticket.id }}/gift
    json: {fan_id: "{{ friend.id }}"}
  change_tier:
    actor: fan
    requires: {ticket: ticket}
    params: {tier: {choice: [standard, balcony, backstage]}}
    request: POST /tickets/{{ ticket.id }}/tier
    json: {tier: "{{ params.tier }}"}
state:
  event:
    request: GET /events/{{ event.id }}
    select: response.body.data.attributes
  ticket:
    actor: organiser
    request: GET /tickets/{{ ticket.id }}
    select: response.body.data.attributes
  fan:
    request: GET /me
    select: response.body.data.attributes
rules:
  - id: within-capacity
    text: An event never sells more seats than it has.
    kind: state
    scope: event
    check: event.sold <= event.capacity
  - id: used-or-refunded
    text: A ticket is never both used and refunded.
    kind: state
    scope: ticket
    check: "!(ticket.admitted && ticket.refunded)"
  - id: vouchers-are-earned
    text: Each voucher takes five bookings.
    kind: state
    scope: fan
    check: fan.vouchers * 5 <= fan.bookings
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

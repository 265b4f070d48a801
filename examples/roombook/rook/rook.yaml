version: 1

app:
  start: ROOMBOOK_DATA="$ROOK_DATA_DIR" node src/main.js
  test: npm test

# Signing in sets a cookie, which each actor keeps and sends like a browser.
actors:
  member:
    count: 2
    setup:
      - request: POST /session
        form: {name: "{{ unique.actor }}"}
  manager:
    shared: true
    setup:
      - request: POST /session
        form: {name: manager, password: development}

# A form that is accepted answers with a redirect to the page of what it made or changed.
x-form: &form
  ok: response.status == 303

actions:
  add_room:
    <<: *form
    actor: manager
    params: {seats: {int: [1, 12], edges: [0]}}
    request: POST /rooms
    form: {name: Attic, seats: "{{ params.seats }}"}
    capture:
      room:
        id: extract(response.headers.location, "/rooms/([0-9]+)")
  book:
    <<: *form
    actor: member
    weight: 3
    requires: {room: room}
    params:
      from: {int: [8, 17], edges: [7, 18]}
      hours: {int: [1, 4], edges: [0]}
      people: {int: [1, 4]}
    request: POST /rooms/{{ room.id }}/bookings
    form: {from: "{{ params.from }}", hours: "{{ params.hours }}", people: "{{ params.people }}"}
    capture:
      booking:
        id: extract(response.headers.location, "/bookings/([0-9]+)")
        room_id: room.id
  cancel:
    <<: *form
    actor: member
    idempotent: true
    requires: {booking: {type: booking, owner: self}}
    request: POST /bookings/{{ booking.id }}/cancel
  cancel_for_another:
    <<: *form
    actor: member
    requires: {booking: {type: booking, owner: other}}
    request: POST /bookings/{{ booking.id }}/cancel
    expect: refused

# The app has no JSON, so the readers pick their fields out of its pages.
state:
  room:
    request: GET /rooms/{{ room.id }}
    fields:
      seats: number(extract(response.text, 'id="seats">([0-9]+)'))
  booking:
    request: GET /bookings/{{ booking.id }}
    fields:
      from: number(extract(response.text, 'id="from">([0-9]+)'))
      until: number(extract(response.text, 'id="until">([0-9]+)'))
      people: number(extract(response.text, 'id="people">([0-9]+)'))
      status: extract(response.text, 'id="status">([a-z]+)')

rules:
  - id: no-double-booking
    text: A new booking never overlaps a confirmed booking of the same room.
    kind: step
    scope: book
    when: response.ok
    check: >-
      all.booking
        .filter(other, other.id != booking.id && other.room_id == room.id)
        .filter(other, other.status == "confirmed")
        .all(other, other.until <= booking.from || booking.until <= other.from)
  - id: everyone-has-a-seat
    text: A room is never booked for more people than it has seats.
    kind: step
    scope: book
    when: response.ok
    check: booking.people <= room.seats
  - id: within-office-hours
    text: A booking lies between 8:00 and 18:00.
    kind: state
    scope: booking
    check: 8 <= booking.from && booking.from < booking.until && booking.until <= 18
  - id: survives-a-restart
    text: Rooms and bookings are the same after the server is killed and started again.
    kind: builtin
    scope: any
    check: durable
  - id: no-server-error
    text: No request ends in a server error.
    kind: builtin
    scope: any
    check: no_server_error
  - id: refusals-change-nothing
    text: A refused request leaves rooms and bookings as they were.
    kind: builtin
    scope: any
    check: refused_changes_nothing
  - id: one-at-a-time
    text: Requests that arrive together act as if they came one after another.
    kind: builtin
    scope: any
    check: serializable

search:
  seconds: 30
  faults: [restart, retry]

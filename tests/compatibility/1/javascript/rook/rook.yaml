version: 1
app:
  start: exec python3 -S kiosk.py
  ready: "{{ has(env.READY) ? env.READY : '/health' }}"
  test: node --test
  env: {FIXED: "{{ has(env.FIXED) ? env.FIXED : 0 }}"}
  base_path: "/{{ has(env.API) ? env.API : 'v1' }}"
actions:
  buy:
    request: POST /tickets
    headers: {Idempotency-Key: "{{ unique.step }}"}
    capture: {ticket: {id: response.body.id}}
    idempotent: true
state:
  ticket:
    request: GET /tickets/{{ ticket.id }}
rules:
  - id: charged-once
    text: A ticket is charged once.
    kind: state
    scope: ticket
    check: ticket.charges == 1
search: {max_steps: 3, sequences: 50, replays: 3, faults: [retry]}

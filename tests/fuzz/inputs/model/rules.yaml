actions:
  tick: {request: POST /tick, body: "\u00e9\n"}
state:
  clock:
    - request: GET /clock
      fields: {now: response.body.now}
      ignore: [now]
rules:
- id: forward
  text: >-
    Time never
    runs back.
  kind: step
  scope: [tick]
  when: response.ok  # Only then.
  check: state.clock.now >= before.state.clock.now
  settle_ms: 5
- {id: up, text: No errors., kind: builtin, scope: any, check: no_server_error, status: proposed}

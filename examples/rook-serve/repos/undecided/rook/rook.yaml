# With no rule here, a run proposes some and waits for an answer.
app:
  start: python3 -m http.server $PORT --bind 127.0.0.1
  openapi: openapi.yaml
search: {max_steps: 1}

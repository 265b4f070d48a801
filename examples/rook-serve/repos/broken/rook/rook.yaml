# A run on this ends at once, with a counterexample.
app:
  start: python3 -m http.server $PORT --bind 127.0.0.1
actions:
  look: {request: GET /, expect: refused}

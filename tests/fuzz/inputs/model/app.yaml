---
app:
  setup: make
  start: |
    ./serve --port $PORT
  ready: /up
  env: {KEY: "{{ env.KEY }}"}
  base_path: /v1
  reset: restart
search: {max_steps: 5, seconds: 1.5, faults: [restart]}

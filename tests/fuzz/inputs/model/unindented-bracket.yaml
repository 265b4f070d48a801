actions:
  tick: {request: POST /tick}
rules:
- {id: up, text: No errors.,
kind: builtin, scope: any, check: no_server_error}

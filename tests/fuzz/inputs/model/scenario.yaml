actions:
  post:
    params:
      fee: {decimal: [0.5, 2], places: 1}
      tag: {text: [1, 3]}
      way: {choice: [air, 2]}
    request: POST /mail
    query: {way: "{{ params.way }}"}
    multipart: {file: {filename: a.txt, content: 'it''s'}}
    weight: 2
  peek: {request: GET /mail, ok: response.status == 303, expect: refused}
scenarios:
  - name: both
    steps: [post, {parallel: [post, peek]}, {action: post, params: {tag: a}}]

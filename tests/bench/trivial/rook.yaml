version: 1
app:
  start: node server.js
actions:
  create:
    params: {quantity: {int: [1, 1000]}}
    request: POST /items
    json: {quantity: "{{ params.quantity }}"}
    capture: {item: {id: response.body.id}}
  restock:
    requires: {item: item}
    params: {quantity: {int: [1, 1000]}}
    request: POST /items/{{ item.id }}
    json: {quantity: "{{ params.quantity }}"}
state:
  item:
    request: GET /items/{{ item.id }}
rules:
  - id: stock-not-negative
    text: Stock is never negative.
    kind: state
    scope: item
    check: item.stock >= 0

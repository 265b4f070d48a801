version: 1
actors: {customer: }
actions:
  buy:
    actor: customer
    params: {qty: {int: [1, 5]}}
    request: POST /orders
    capture: {order: {id: response.body.id}}
rules:
  - id: orders-are-sound
    text: Orders are sound.
    kind: step
    scope: buy
    check: response.ok ? params.qty > 0 : true

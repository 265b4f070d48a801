version: 1
actors: {customer: }
actions:
  buy:
    actor: customer
    params: {qty: {int: [1, 5]}}
    request: POST /orders
    capture: {order: {id: response.body.id}}
state:
  orders:
    request: GET /orders/{{ order.id }}
rules:
  - id: orders-are-sound
    text: Orders are sound.
    kind: state
    scope: order
    check: order.paid >= 0

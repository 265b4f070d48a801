version: 1
app:
  start: python3 -S server.py
  test: python3 -m unittest discover -s tests
  env: {TILL_KEY: "{{ env.TILL_KEY }}"}
actions:
  buy:
    params: {price: {int: [1, 9]}}
    request: POST /orders
    json: {price: "{{ params.price }}"}
    capture: {order: {id: response.body.id}}
  refund:
    requires: {order: order}
    params: {amount: {int: [1, 9]}}
    request: POST /orders/{{ order.id }}/refunds
    json: {amount: "{{ params.amount }}"}
  tip:
    requires: {order: order}
    params: {amount: {int: [1, 9], edges: [-1]}}
    request: POST /orders/{{ order.id }}/tips
    json: {amount: "{{ params.amount }}"}
state:
  order:
    request: GET /orders/{{ order.id }}
rules:
  - id: refunds-within-paid
    text: An order is never refunded more than was paid for it.
    kind: state
    scope: order
    check: order.refunded <= order.paid
  - id: price-stays
    text: What was paid for an order never changes.
    kind: step
    scope: [refund, tip]
    check: order.paid == before.order.paid
  - id: tips-not-negative
    text: The tips of an order are never below zero.
    kind: state
    scope: order
    check: order.tips >= 0
    status: proposed
search: {max_steps: 6}

version: 1

app:
  setup: python3 -m venv .venv && .venv/bin/pip install --quiet -r requirements.txt
  start: .venv/bin/python -m uvicorn minishop.main:app --port $PORT --no-access-log
  ready: /health
  test: .venv/bin/python -m pytest -q
  openapi: /openapi.json

actors:
  customer:
    count: 2
    setup:
      - request: POST /signup
        json: {email: "{{ unique.actor }}@example.test"}
        capture: {id: response.body.id, token: response.body.token}
    headers: {Authorization: "Bearer {{ actor.token }}"}
  admin:
    shared: true
    setup:
      - request: POST /login
        json: {email: admin@minishop.test, password: development}
        capture: {token: response.body.token}
    headers: {Authorization: "Bearer {{ actor.token }}"}

actions:
  create_product:
    actor: admin
    params:
      price: {int: [1, 500], edges: [0]}
      stock: {int: [1, 5]}
    request: POST /products
    json: {name: Mug, price: "{{ params.price }}", stock: "{{ params.stock }}"}
    capture: {product: {id: response.body.id}}
  buy:
    actor: customer
    requires: {product: product}
    params: {quantity: {int: [1, 3], edges: [0, -1]}}
    request: POST /orders
    json: {product_id: "{{ product.id }}", quantity: "{{ params.quantity }}"}
    capture: {order: {id: response.body.id}}
  refund:
    actor: customer
    requires: {order: {type: order, owner: self}}
    params: {amount: {int: [1, 500], edges: [0, -1]}}
    request: POST /orders/{{ order.id }}/refunds
    json: {amount: "{{ params.amount }}"}
  cancel:
    actor: customer
    requires: {order: {type: order, owner: self}}
    request: POST /orders/{{ order.id }}/cancel
  ship:
    actor: admin
    requires: {order: order}
    request: POST /orders/{{ order.id }}/ship
  cancel_for_another:
    actor: customer
    requires: {order: {type: order, owner: other}}
    request: POST /orders/{{ order.id }}/cancel
    expect: refused

state:
  product:
    request: GET /products/{{ product.id }}
  order:
    request: GET /orders/{{ order.id }}

rules:
  - id: refunds-within-paid
    text: An order is never refunded more than was paid for it.
    kind: state
    scope: order
    check: order.refunded_total <= order.paid
  - id: shipped-orders-stay-shipped
    text: Once an order has been shipped, its status never changes.
    kind: step
    scope: [refund, cancel, ship]
    when: before.order.status == "shipped"
    check: order.status == "shipped"
  - id: stock-never-negative
    text: The shop never sells more items than it has.
    kind: state
    scope: product
    check: product.stock >= 0
  - id: pays-the-listed-price
    text: An order costs the product's price times the quantity.
    kind: step
    scope: buy
    when: response.ok
    check: order.paid == product.price * params.quantity
  - id: no-server-error
    text: No request ends in a server error.
    kind: builtin
    scope: any
    check: no_server_error
  - id: refusals-change-nothing
    text: A refused request leaves products and orders as they were.
    kind: builtin
    scope: any
    check: refused_changes_nothing
  - id: one-at-a-time
    text: Requests that arrive together act as if they came one after another.
    kind: builtin
    scope: any
    check: serializable

search:
  seconds: 30

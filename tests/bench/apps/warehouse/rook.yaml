version: 1
app:
  start: node warehouse/app.js
  ready: /health
  env: {BUGS: "{{ has(env.BUGS) ? env.BUGS : '' }}"}
actors:
  clerk:
    setup:
      - request: POST /sites
        capture: {key: response.body.result.api_key}
    headers: {X-Api-Key: "{{ actor.key }}"}
actions:
  create_item:
    actor: clerk
    params: {stock: {int: [0, 1000], edges: [-1]}}
    request: POST /items
    json: {opening_stock: "{{ params.stock }}"}
    capture: {item: {id: response.body.result.id}}
  receive:
    actor: clerk
    requires: {item: item}
    params: {quantity: {int: [1, 1000], edges: [0, -1]}}
    request: POST /items/{{ item.id }}/receipts
    json: {quantity: "{{ params.quantity }}"}
  write_off:
    actor: clerk
    requires: {item: item}
    params: {quantity: {int: [1, 1000], edges: [0, -1]}}
    request: POST /items/{{ item.id }}/write-offs
    json: {quantity: "{{ params.quantity }}"}
  create_order:
    actor: clerk
    requires: {item: item}
    params: {quantity: {int: [1, 1000], edges: [0, -1]}}
    request: POST /orders
    json: {item_id: "{{ item.id }}", quantity: "{{ params.quantity }}"}
    capture: {order: {id: response.body.result.id}}
  add_line:
    actor: clerk
    requires: {order: order, item: item}
    params: {quantity: {int: [1, 1000], edges: [0, -1]}}
    request: POST /orders/{{ order.id }}/lines
    json: {item_id: "{{ item.id }}", quantity: "{{ params.quantity }}"}
  confirm:
    actor: clerk
    requires: {order: order}
    request: POST /orders/{{ order.id }}/confirm
  pick:
    actor: clerk
    requires: {order: order}
    request: POST /orders/{{ order.id }}/pick
  ship:
    actor: clerk
    requires: {order: order}
    request: POST /orders/{{ order.id }}/ship
  deliver:
    actor: clerk
    requires: {order: order}
    request: POST /orders/{{ order.id }}/deliver
  request_return:
    actor: clerk
    requires: {order: order}
    request: POST /orders/{{ order.id }}/return
  restock:
    actor: clerk
    requires: {order: order}
    request: POST /orders/{{ order.id }}/restock
  cancel:
    actor: clerk
    requires: {order: order}
    request: POST /orders/{{ order.id }}/cancel
state:
  item:
    request: GET /items/{{ item.id }}
    select: response.body.result
  order:
    request: GET /orders/{{ order.id }}
    select: response.body.result
  totals:
    actor: clerk
    request: GET /totals
    select: response.body.result
rules:
  - id: reserved-within-stock
    text: No more is reserved than is on hand.
    kind: state
    scope: item
    check: item.reserved <= item.on_hand
  - id: reserved-for-orders
    text: What is reserved is what confirmed and picked orders need.
    kind: state
    scope: item
    check: >-
      item.reserved == sum(all.order.filter(o, o.status in ['confirmed', 'picked'])
      .map(o, sum(o.lines.filter(l, l.item_id == item.id).map(l, l.quantity))))
  - id: totals-match
    text: The site's total is the sum of its items' stock.
    kind: state
    scope: global
    check: state.totals.units == sum(all.item.map(i, i.on_hand))
  - id: no-server-error
    text: Every request is answered, and never with a 5xx.
    kind: builtin
    scope: any
    check: no_server_error
  - id: refusals-change-nothing
    text: A refused request leaves everything as it was.
    kind: builtin
    scope: any
    check: refused_changes_nothing
  - id: serializable
    text: Requests sent at once act as if they had come one at a time.
    kind: builtin
    scope: any
    check: serializable

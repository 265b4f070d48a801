# A model that uses every key of the format.
version: 1

x-token: &token {Authorization: "Bearer {{ actor.token }}"}
x-own-order: &own-order
  actor: customer
  requires: {order: {type: order, owner: self, where: order.paid > 0}}

app:
  setup: make install
  start: ./shop --port $PORT
  stop: ./shop --stop
  ready: /health
  start_timeout_s: 5
  test: make test
  image: debian:12
  env: {REGION: "{{ has(env.REGION) ? env.REGION : 'north' }}", WORKERS: 2}
  openapi: /openapi.json
  base_path: /v2/
  reset: POST /reset/{{ unique.sequence }}

actors:
  customer:
    count: 2
    setup:
      - request: POST /signup
        json: {email: "{{ unique.actor }}@example.test"}
        capture: {id: response.body.id}
      - request: POST /customers/{{ actor.id }}/tokens
        query: {scope: [read, write]}
        headers: {X-Csrf: "{{ cookies.csrf }}"}
        ok: response.ok || response.status == 303
        capture: {token: response.body.token}
    headers: *token
  admin:
    shared: true
    setup:
      - request: POST /login
        form: {password: "{{ env.ADMIN_PASSWORD }}"}
        capture: {token: response.body.token}
    headers: *token

actions:
  create_product:
    actor: admin
    params:
      price: {decimal: [0.5, 20], places: 1, edges: [0, -1]}
      name: {text: [1, 8]}
      size: {choice: [small, large]}
    request: POST /products
    json: {name: "{{ params.name }}", price: "{{ params.price }}", tags: ["{{ params.size }}", 7]}
    capture: {product: {id: response.body.id}}
  add-photo:
    actor: admin
    requires: {product: product}
    request: PUT /products/{{ product.id }}/photo
    multipart:
      caption: front
      photo: {filename: a.svg, content: "<svg/>", content_type: image/svg+xml}
    weight: 0.5
    parallel: false
  buy:
    actor: [customer, admin]
    requires: {product: product}
    params: {qty: {int: [1, 5]}}
    request: POST /orders
    query: {source: web}
    headers: {Idempotency-Key: "{{ unique.step }}"}
    form: {product: "{{ product.id }}", qty: "{{ params.qty }}"}
    ok: response.status == 201
    idempotent: true
    capture: {order: {id: response.body.id, link: "response.headers['location']"}}
  refund:
    <<: *own-order
    request: POST /orders/{{ order.id }}/refunds
    body: all of it
  peek:
    requires: {order: order}
    request: GET {{ order.link }}
    expect: refused

state:
  order:
    - request: GET /orders/{{ order.id }}
      select: response.body.order
      ignore: [viewed_at]
    - request: GET /orders/{{ order.id }}/ledger
      actor: admin
      fields: {refunded_total: sum(response.body.refunds)}
      ignore: [ledger.etag]
  takings:
    actor: admin
    request: GET /takings

rules:
  - id: refunds-within-paid
    text: An order is never refunded more than was paid for it.
    kind: state
    scope: order
    when: order.paid > 0
    check: order.refunded_total <= order.paid
    evidence: [the refund policy]
  - id: takings-follow-orders
    text: Buying never lowers the takings.
    kind: step
    scope: [buy, add-photo]
    check: state.takings.total >= before.state.takings.total
    status: proposed
    settle_ms: 250
  - id: survives-a-crash
    text: Nothing is lost in a crash.
    kind: builtin
    scope: any
    check: durable

scenarios:
  - name: two refunds at once
    steps:
      - create_product
      - action: buy
        actor: admin1
        params: {qty: 2}
        refs: {product: product1}
        captures: {order: order1}
        status: 201
        ok: true
      - fault: retry
      - parallel: [refund, {action: refund, actor: customer2}]
        offsets_us: [0, 150]
      - fault: restart

search:
  max_steps: 8
  sequences: 500
  seconds: 2.5
  shrink_seconds: 30
  replays: 3
  timeout_ms: 900
  faults: [restart, retry]

version: 1
actors: {customer: }
actions:
  buy:
    actor: custmer
    params: {qty: {int: [5, 1]}}
    request: POST /orders
    capture: {order: {id: response.body.id}}
    weight: often
rules:
  - id: orders-are-sound
    text: Orders are sound.
    kind: step
    scope: buy
    check: params.qty = 1
scenarios:
  - {name: twice, steps: [buy, bye]}

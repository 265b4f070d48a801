version: 1
actors: {customer: }
actions:
  buy:
    actor: customer
    params: {qty: {int: [1, 5]}}
    request: POST /orders
    capture: {order: {id: response.body.id}}
    json:
      qty: {{ params.qty }}

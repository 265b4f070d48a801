version: 1
app:
  start: node billing/app.js
  ready: /health
  env: {BUGS: "{{ has(env.BUGS) ? env.BUGS : '' }}"}
actors:
  merchant:
    setup:
      - request: POST /merchants
        capture: {key: response.body.data.api_key}
    headers: {X-Api-Key: "{{ actor.key }}"}
actions:
  create_plan:
    actor: merchant
    params: {price: {decimal: [1, 500], places: 2}}
    request: POST /plans
    json: {price: "{{ fixed(params.price, 2) }}"}
    capture: {plan: {id: response.body.data.id}}
  subscribe:
    actor: merchant
    requires: {plan: plan}
    params: {seats: {int: [1, 10], edges: [0]}}
    request: POST /subscriptions
    json: {plan_id: "{{ plan.id }}", seats: "{{ params.seats }}"}
    capture: {subscription: {id: response.body.data.id}}
  change_seats:
    actor: merchant
    requires: {subscription: subscription}
    params: {seats: {int: [1, 10], edges: [0]}}
    request: PATCH /subscriptions/{{ subscription.id }}
    json: {seats: "{{ params.seats }}"}
  claim_discount:
    actor: merchant
    requires: {subscription: subscription}
    request: POST /subscriptions/{{ subscription.id }}/welcome-discount
  cancel:
    actor: merchant
    requires: {subscription: subscription}
    request: POST /subscriptions/{{ subscription.id }}/cancel
  reactivate:
    actor: merchant
    requires: {subscription: subscription}
    request: POST /subscriptions/{{ subscription.id }}/reactivate
  bill:
    actor: merchant
    requires: {subscription: subscription}
    request: POST /subscriptions/{{ subscription.id }}/invoices
    capture: {invoice: {id: response.body.data.id}}
  pay:
    actor: merchant
    requires: {invoice: invoice}
    params: {amount: {decimal: [0.01, 5000], places: 2, edges: [0, -1]}}
    request: POST /invoices/{{ invoice.id }}/payments
    json: {amount: "{{ fixed(params.amount, 2) }}"}
  decline:
    actor: merchant
    requires: {invoice: invoice}
    request: POST /invoices/{{ invoice.id }}/declines
  refund:
    actor: merchant
    requires: {invoice: invoice}
    params: {amount: {decimal: [0.01, 5000], places: 2, edges: [0, -1]}}
    request: POST /invoices/{{ invoice.id }}/refunds
    json: {amount: "{{ fixed(params.amount, 2) }}"}
  split:
    actor: merchant
    requires: {invoice: invoice}
    params: {count: {int: [2, 12], edges: [0]}}
    request: POST /invoices/{{ invoice.id }}/instalments
    json: {count: "{{ params.count }}"}
  reissue:
    actor: merchant
    requires: {invoice: invoice}
    request: POST /invoices/{{ invoice.id }}/reissue
    capture: {invoice: {id: response.body.data.id}}
state:
  subscription:
    request: GET /subscriptions/{{ subscription.id }}
    select: response.body.data
  invoice:
    request: GET /invoices/{{ invoice.id }}
    select: response.body.data
rules:
  - id: refunds-within-paid
    text: An invoice is never refunded more than was paid on it.
    kind: state
    scope: invoice
    check: number(invoice.refunded) <= number(invoice.paid)
  - id: instalments-add-up
    text: An invoice's instalments add up to its total.
    kind: state
    scope: invoice
    when: size(invoice.instalments) > 0
    check: sum(invoice.instalments.map(part, number(part))) == number(invoice.total)
  - id: settled-is-paid
    text: An invoice with nothing due is marked as paid.
    kind: state
    scope: invoice
    check: number(invoice.due) > 0 || invoice.status == 'paid'
  - id: one-welcome-discount
    text: A subscription gets the welcome discount on one invoice at most.
    kind: state
    scope: subscription
    check: size(subscription.invoices.filter(i, i.discounted && i.status != 'void')) <= 1
  - id: suspended-for-cause
    text: A subscription is suspended only when one invoice was declined six times.
    kind: state
    scope: subscription
    check: subscription.status != 'suspended' || subscription.invoices.exists(i, i.declines >= 6)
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

version: 1
app:
  start: python3 -m wallet.app
  ready: /health
  env: {BUGS: "{{ has(env.BUGS) ? env.BUGS : '' }}"}
actors:
  user:
    count: 2
    setup:
      - request: POST /users
        capture: {token: response.body.token}
    headers: {Authorization: "Bearer {{ actor.token }}"}
actions:
  open_account:
    actor: user
    request: POST /accounts
    capture: {account: {id: response.body.id}}
  rename:
    actor: user
    requires: {account: {type: account, owner: self}}
    params: {name: {text: [1, 20]}}
    request: PATCH /accounts/{{ account.id }}
    json: {name: "{{ params.name }}"}
  deposit:
    actor: user
    requires: {account: {type: account, owner: self}}
    params: {amount: {decimal: [0.01, 5000], places: 2, edges: [0, -1]}}
    request: POST /accounts/{{ account.id }}/deposits
    json: {amount: "{{ fixed(params.amount, 2) }}"}
    headers: {Idempotency-Key: "{{ unique.step }}"}
    idempotent: true
  withdraw:
    actor: user
    requires: {account: {type: account, owner: self}}
    params: {amount: {decimal: [0.01, 5000], places: 2, edges: [0, -1]}}
    request: POST /accounts/{{ account.id }}/withdrawals
    json: {amount: "{{ fixed(params.amount, 2) }}"}
  transfer:
    actor: user
    requires: {account: {type: account, owner: self}, target: account}
    params: {amount: {decimal: [0.01, 5000], places: 2, edges: [0, -1]}}
    request: POST /accounts/{{ account.id }}/transfers
    json: {to: "{{ target.id }}", amount: "{{ fixed(params.amount, 2) }}"}
    headers: {Idempotency-Key: "{{ unique.step }}"}
    idempotent: true
  freeze:
    actor: user
    requires: {account: {type: account, owner: self}}
    request: POST /accounts/{{ account.id }}/freeze
  unfreeze:
    actor: user
    requires: {account: {type: account, owner: self}}
    request: POST /accounts/{{ account.id }}/unfreeze
  close:
    actor: user
    requires: {account: {type: account, owner: self}}
    request: POST /accounts/{{ account.id }}/close
  place_hold:
    actor: user
    requires: {account: {type: account, owner: self}}
    params: {amount: {decimal: [0.01, 5000], places: 2, edges: [0, -1]}}
    request: POST /accounts/{{ account.id }}/holds
    json: {amount: "{{ fixed(params.amount, 2) }}"}
    capture: {hold: {id: response.body.id}}
  capture_hold:
    actor: user
    requires: {hold: {type: hold, owner: self}}
    request: POST /holds/{{ hold.id }}/capture
  release_hold:
    actor: user
    requires: {hold: {type: hold, owner: self}}
    request: POST /holds/{{ hold.id }}/release
state:
  account:
    request: GET /accounts/{{ account.id }}
  hold:
    request: GET /holds/{{ hold.id }}
rules:
  - id: no-overdraft
    text: A balance is never negative.
    kind: state
    scope: account
    check: number(account.balance) >= 0
  - id: closed-is-empty
    text: A closed account holds no money.
    kind: state
    scope: account
    check: account.status != 'closed' || number(account.balance) == 0
  - id: money-adds-up
    text: The balances are what was paid in, less what was withdrawn or captured.
    kind: state
    scope: global
    check: >-
      sum(all.account.map(a, number(a.balance))) ==
      sum(history.filter(h, h.action == 'deposit' && h.response.ok).map(h, h.params.amount))
      - sum(history.filter(h, h.action == 'withdraw' && h.response.ok).map(h, h.params.amount))
      - sum(all.hold.filter(h, h.status == 'captured').map(h, number(h.amount)))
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
search: {faults: [retry]}

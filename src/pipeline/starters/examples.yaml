
# `rook run` starts the app, maps its API and proposes rules. To write them yourself, follow this:
#
# actions:
#   create_account:
#     params: {deposit: {int: [1, 100], edges: [0, -1]}}
#     request: POST /accounts
#     json: {deposit: "{{ params.deposit }}"}
#     capture: {account: {id: response.body.id}}
# state:
#   account:
#     request: GET /accounts/{{ account.id }}
# rules:
#   - id: never-overdrawn
#     text: A balance is never negative.
#     kind: state
#     scope: account
#     check: account.balance >= 0

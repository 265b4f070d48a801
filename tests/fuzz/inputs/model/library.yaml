version: 1
x-own: &own
  actor: member
  requires: {loan: {type: loan, owner: self, where: loan.days > 0}}
actors:
  member:
    count: 2
    setup:
      - request: POST /members
        form: {name: "{{ unique.actor }}"}
        capture: {key: response.body.key}
    headers: {X-Key: "{{ actor.key }}"}
actions:
  borrow:
    actor: member
    params: {days: {int: [1, 30], edges: [0]}}
    request: POST /loans
    json: {days: "{{ params.days }}"}
    capture: {loan: {id: response.body.id}}
  renew:
    <<: *own
    request: PUT /loans/{{ loan.id }}
    idempotent: true
state:
  loan:
    request: GET /loans/{{ loan.id }}
rules:
  - id: short-loans
    text: No loan is longer than 60 days.
    kind: state
    scope: loan
    check: loan.days <= 60

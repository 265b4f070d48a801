version: 1
app:
  start: python3 -m expenses.app
  ready: /health
  env: {BUGS: "{{ has(env.BUGS) ? env.BUGS : '' }}"}
actors:
  employee:
    setup:
      - request: POST /users
        json: {role: employee}
  manager:
    count: 2
    setup:
      - request: POST /users
        json: {role: manager}
  accountant:
    shared: true
    setup:
      - request: POST /users
        json: {role: accountant}
actions:
  create_report:
    actor: employee
    params: {title: {text: [1, 30], edges: [""]}}
    request: POST /reports
    json: {title: "{{ params.title }}"}
    capture: {report: {id: response.body.report.id}}
  rename:
    actor: employee
    requires: {report: report}
    params: {title: {text: [1, 30], edges: [""]}}
    request: PATCH /reports/{{ report.id }}
    json: {title: "{{ params.title }}"}
  add_expense:
    actor: employee
    requires: {report: report}
    params: {cents: {int: [1, 500000], edges: [0, -1]}}
    request: POST /reports/{{ report.id }}/expenses
    json: {cents: "{{ params.cents }}"}
  remove_expense:
    actor: employee
    requires: {report: report}
    request: DELETE /reports/{{ report.id }}/last-expense
  comment:
    actor: [employee, manager]
    requires: {report: report}
    params: {text: {text: [1, 60]}}
    request: POST /reports/{{ report.id }}/comments
    json: {text: "{{ params.text }}"}
  submit:
    actor: employee
    requires: {report: report}
    request: POST /reports/{{ report.id }}/submit
  recall:
    actor: employee
    requires: {report: report}
    request: POST /reports/{{ report.id }}/recall
  approve:
    actor: manager
    requires: {report: report}
    request: POST /reports/{{ report.id }}/approve
  reject:
    actor: manager
    requires: {report: report}
    request: POST /reports/{{ report.id }}/reject
  pay:
    actor: accountant
    requires: {report: report}
    request: POST /reports/{{ report.id }}/pay
state:
  report:
    request: GET /reports/{{ report.id }}
    select: response.body.report
rules:
  - id: paid-as-approved
    text: A report is paid only at the total that its approvers saw.
    kind: state
    scope: report
    check: report.status != 'paid' || report.approvals.all(a, a.total == report.total)
  - id: different-approvers
    text: A report's approvals come from different managers.
    kind: state
    scope: report
    check: size(distinct(report.approvals.map(a, a.manager))) == size(report.approvals)
  - id: paid-once
    text: No more is paid out than the total of the report.
    kind: state
    scope: report
    check: report.paid_out <= report.total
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
  - id: durable
    text: A restart loses nothing that was accepted.
    kind: builtin
    scope: any
    check: durable
search: {faults: [restart]}

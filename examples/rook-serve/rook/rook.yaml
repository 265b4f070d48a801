version: 1
app:
  start: exec python3 start.py
  ready: /openapi.json
  env:
    ROOK: "{{ has(env.ROOK) ? env.ROOK : 'rook' }}"
  # A run that waits for an answer would hold up the next sequence's.
  reset: restart

actors:
  owner:
    headers: {Authorization: Bearer token-of-first}
  stranger:
    headers: {Authorization: Bearer token-of-second}

x-on-a-run: &on-a-run
  actor: owner
  requires: {run: run}

actions:
  start:
    actor: owner
    weight: 3
    params:
      repo: {choice: [broken, undecided], edges: [missing, .., ""]}
      sequences: {int: [1, 3], edges: [0, -1]}
    request: POST /api/runs
    json: {repo: "{{ params.repo }}", sequences: "{{ params.sequences }}", workers: 1}
    capture: {run: {id: response.body.id}}
  list:
    actor: [owner, stranger]
    request: GET /api/runs
  cancel:
    <<: *on-a-run
    request: POST /api/runs/{{ run.id }}/cancel
  # The stream stays open until the run ends.
  watch:
    actor: owner
    parallel: false
    requires:
      run: {type: run, where: run.ended_at != null}
    request: GET /api/runs/{{ run.id }}/events
  wait:
    <<: *on-a-run
    parallel: false
    request: GET /api/runs/{{ run.id }}
  answer:
    actor: owner
    weight: 3
    requires:
      run: {type: run, where: run.question != null}
    params: {choice: {choice: [approve, reject], edges: [maybe]}}
    request: POST /api/runs/{{ run.id }}/questions/1
    json: {choice: "{{ params.choice }}"}
  replay:
    actor: owner
    requires:
      run: {type: run, where: size(run.counterexamples) > 0}
    request: POST /api/runs/{{ run.id }}/counterexamples/{{ run.counterexamples[0].cx_id }}/replay
    capture: {run: {id: response.body.id}}
  peek:
    <<: *on-a-run
    actor: stranger
    params: {part: {choice: [report, events, counterexamples]}}
    request: GET /api/runs/{{ run.id }}/{{ params.part }}
    expect: refused
  meddle:
    <<: *on-a-run
    actor: stranger
    request: POST /api/runs/{{ run.id }}/cancel
    expect: refused
  walk_in:
    requires: {run: run}
    request: GET /api/runs/{{ run.id }}
    expect: refused

state:
  run:
    request: GET /api/runs/{{ run.id }}

rules:
  - id: no-server-error
    text: No request gets a 5xx.
    kind: builtin
    scope: any
    check: no_server_error
  - id: runs-are-kept
    text: No run that was accepted is lost, even when the server is killed.
    kind: state
    scope: global
    check: size(all.run) == size(history.filter(h, has(h.captures.run)))
  - id: ended-runs-say-when
    text: A run has an end time exactly when it has ended.
    kind: state
    scope: run
    check: (run.ended_at == null) == (run.state in ['queued', 'running', 'waiting'])
  - id: only-waiting-runs-ask
    text: A run has an open question exactly when it is waiting.
    kind: state
    scope: run
    check: (run.question != null) == (run.state == 'waiting')
  - id: runs-get-somewhere
    text: A run that has begun comes to a question or to its end.
    kind: step
    scope: wait
    check: run.state != 'running'
    settle_ms: 60000
  - id: ended-runs-stay
    text: A run that has ended never changes.
    kind: step
    scope: any
    check: before.all.run.all(old, old.ended_at == null || old in all.run)
  - id: no-cancel-after-the-end
    text: A run that has ended cannot be cancelled.
    kind: step
    scope: cancel
    when: before.run.ended_at != null
    check: "!response.ok"
  - id: answered-once
    text: A question takes one answer, even if two arrive together.
    kind: state
    scope: run
    check: >-
      size(history.filter(h, h.action == 'answer' && h.response.ok && h.refs.run == run._name)) <= 1
  - id: lists-own-runs
    text: The list has all of your runs, and nobody else's.
    kind: step
    scope: list
    check: >-
      sorted(response.body.runs.map(listed, listed.id))
      == sorted(all.run.filter(one, one._owner == actor._name).map(one, one.id))

scenarios:
  - name: two answers at once
    steps:
      - {action: start, params: {repo: undecided, sequences: 1}}
      - {action: start, params: {repo: broken, sequences: 1}}
      - list
      - {action: wait, refs: {run: run2}}
      - {action: wait, refs: {run: run1}}
      - watch
      - parallel: [answer, answer]
      - replay
      - {action: cancel, refs: {run: run2}}
      - {action: start, params: {repo: undecided, sequences: 1}}
      - {action: cancel, refs: {run: run4}}
      - fault: restart
  - name: hands off
    steps: [{action: start, params: {repo: undecided, sequences: 1}}, peek, meddle, walk_in]

search:
  max_steps: 16
  faults: [restart]
  timeout_ms: 60000

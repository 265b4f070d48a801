version: 1

app:
  setup: command -v etcd || micromamba create --yes --quiet --prefix ./.conda -c conda-forge etcd=3.4
  start: sh start.sh
  ready: /health

# This is etcd's JSON gateway. Keys and values are base64, 64-bit numbers are text, and a field that
# is zero, false or empty is left out.
x-transaction: &transaction
  request: POST /v3/kv/txn
  ok: response.status == 200 && has(response.body.succeeded)
x-value: &value {text: [1, 8]}
x-put: &put {key: "{{ key.name }}", value: "{{ base64(params.value) }}"}

actions:
  create:
    <<: *transaction
    idempotent: true
    params: {value: *value}
    json:
      compare: [{key: "{{ base64(unique.step) }}", target: CREATE, create_revision: 0}]
      success:
        - request_put: {key: "{{ base64(unique.step) }}", value: "{{ base64(params.value) }}"}
    capture: {key: {name: base64(unique.step)}}
  put:
    requires: {key: key}
    params: {value: *value}
    request: POST /v3/kv/put
    json: *put
  compare_and_swap:
    <<: *transaction
    idempotent: true
    requires: {key: key}
    params: {value: *value}
    json:
      compare: [{key: "{{ key.name }}", target: MOD, mod_revision: "{{ key.modified }}"}]
      success: [{request_put: *put}]
  put_if_version:
    <<: *transaction
    requires: {key: key}
    params: {value: *value, version: {int: [0, 3]}}
    json:
      compare: [{key: "{{ key.name }}", target: VERSION, version: "{{ params.version }}"}]
      success: [{request_put: *put}]
  put_both:
    request: POST /v3/kv/txn
    requires:
      key: key
      other: {type: key, where: other.name != key.name}
    params: {value: *value}
    json:
      success:
        - request_put: *put
        - request_put: {key: "{{ other.name }}", value: "{{ base64(params.value) }}"}
  delete:
    idempotent: true
    requires: {key: key}
    request: POST /v3/kv/deleterange
    json: {key: "{{ key.name }}"}
    ok: response.status == 200 && has(response.body.deleted)
  bookmark:
    parallel: false
    requires: {key: key}
    request: POST /v3/kv/range
    json: {key: "{{ key.name }}"}
    ok: response.status == 200 && has(response.body.kvs)
    capture:
      snapshot:
        name: key.name
        revision: response.body.header.revision
        value_then: response.body.kvs[0].value
  grant_lease:
    request: POST /v3/lease/grant
    json: {TTL: 3600}
    capture: {lease: {id: response.body.ID}}
  put_with_lease:
    requires: {key: key, lease: lease}
    params: {value: *value}
    request: POST /v3/kv/put
    json: {<<: *put, lease: "{{ lease.id }}"}
  revoke_lease:
    idempotent: true
    requires: {lease: lease}
    request: POST /v3/lease/revoke
    json: {ID: "{{ lease.id }}"}

# etcd answers 200 for what does not exist, so these select null to say that it is gone.
state:
  key:
    request: POST /v3/kv/range
    json: {key: "{{ key.name }}"}
    select: >-
      !has(response.body.kvs) ? null : {
        "value": response.body.kvs[0].value,
        "version": number(response.body.kvs[0].version),
        "created": number(response.body.kvs[0].create_revision),
        "modified": number(response.body.kvs[0].mod_revision),
        "lease_id": has(response.body.kvs[0].lease) ? response.body.kvs[0].lease : ""
      }
  snapshot:
    request: POST /v3/kv/range
    json: {key: "{{ snapshot.name }}", revision: "{{ snapshot.revision }}"}
    fields:
      value: 'has(response.body.kvs) ? response.body.kvs[0].value : ""'
  lease:
    request: POST /v3/lease/timetolive
    json: {ID: "{{ lease.id }}", keys: true}
    select: >-
      !has(response.body.grantedTTL) ? null :
      {"key_count": has(response.body.keys) ? size(response.body.keys) : 0}

x-writes: &writes [put, compare_and_swap, put_if_version, put_both, put_with_lease]

rules:
  - id: writes-are-read-back
    text: A key reads as it was last written.
    kind: step
    scope: *writes
    when: response.ok
    check: "!key._gone && key.value == base64(params.value)"
  - id: versions-count-writes
    text: Each write adds one to a key's version, which starts again when the key is deleted.
    kind: step
    scope: *writes
    when: response.ok
    check: "key.version == (before.key._gone ? 1 : before.key.version + 1)"
  - id: revisions-only-grow
    text: A write has a later revision than the one before it.
    kind: step
    scope: *writes
    when: response.ok
    check: key.modified > before.key.modified && key.modified >= key.created
  - id: comparisons-decide
    text: A transaction succeeds exactly when its comparison is true.
    kind: step
    scope: put_if_version
    when: response.status == 200
    check: "response.ok == (params.version == (before.key._gone ? 0 : before.key.version))"
  - id: transactions-are-atomic
    text: The writes of one transaction share one revision.
    kind: step
    scope: put_both
    when: response.ok
    check: key.modified == other.modified && key.value == other.value
  - id: history-never-changes
    text: Reading a key at an earlier revision gives the value that it had then.
    kind: state
    scope: snapshot
    check: snapshot.value == snapshot.value_then
  - id: keys-end-with-their-lease
    text: No key outlives its lease.
    kind: state
    scope: key
    when: key.lease_id != ""
    check: all.lease.exists(lease, lease.id == key.lease_id)
  - id: leases-know-their-keys
    text: A lease lists as many keys as are attached to it.
    kind: state
    scope: lease
    check: lease.key_count == size(all.key.filter(key, key.lease_id == lease.id))
  - id: no-server-error
    text: No request ends in a server error.
    kind: builtin
    scope: any
    check: no_server_error
  - id: refusals-change-nothing
    text: A refused request or failed transaction leaves keys and leases as they were.
    kind: builtin
    scope: any
    check: refused_changes_nothing
  - id: one-at-a-time
    text: Requests that arrive together act as if they came one after another.
    kind: builtin
    scope: any
    check: serializable
  - id: survives-a-restart
    text: Keys, their history and leases are the same after etcd is killed and started again.
    kind: builtin
    scope: any
    check: durable

search:
  faults: [restart, retry]

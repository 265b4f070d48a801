version: 1
app:
  start: node drive/app.js
  ready: /health
  env: {BUGS: "{{ has(env.BUGS) ? env.BUGS : '' }}"}
actors:
  user:
    count: 2
    setup:
      - request: POST /users
        capture: {id: response.body.id, token: response.body.token}
    headers: {Authorization: "Bearer {{ actor.token }}"}
actions:
  create_folder:
    actor: user
    request: POST /folders
    capture: {folder: {id: response.body.id}}
  delete_folder:
    actor: user
    requires: {folder: {type: folder, owner: self}}
    request: DELETE /folders/{{ folder.id }}
  share:
    actor: user
    requires: {folder: {type: folder, owner: self}, colleague: {type: user, owner: other}}
    request: POST /folders/{{ folder.id }}/share
    json: {user_id: "{{ colleague.id }}"}
  unshare:
    actor: user
    requires: {folder: {type: folder, owner: self}, colleague: {type: user, owner: other}}
    request: POST /folders/{{ folder.id }}/unshare
    json: {user_id: "{{ colleague.id }}"}
  create_doc:
    actor: user
    requires: {folder: {type: folder, owner: self}}
    params: {content: {text: [1, 40]}}
    request: POST /folders/{{ folder.id }}/docs
    json: {content: "{{ params.content }}"}
    capture: {doc: {id: response.body.id}}
  append:
    actor: user
    requires: {doc: doc}
    params: {text: {text: [1, 40], edges: [""]}}
    request: POST /docs/{{ doc.id }}/append
    json: {text: "{{ params.text }}"}
  tag:
    actor: user
    requires: {doc: {type: doc, owner: self}}
    params: {tag: {text: [1, 12]}}
    request: POST /docs/{{ doc.id }}/tags
    json: {tag: "{{ params.tag }}"}
  copy:
    actor: user
    requires: {doc: {type: doc, owner: self}}
    request: POST /docs/{{ doc.id }}/copy
    capture: {doc: {id: response.body.id}}
  move:
    actor: user
    requires: {doc: {type: doc, owner: self}, folder: {type: folder, owner: self}}
    request: POST /docs/{{ doc.id }}/move
    json: {folder_id: "{{ folder.id }}"}
  trash:
    actor: user
    requires: {doc: {type: doc, owner: self}}
    request: POST /docs/{{ doc.id }}/trash
  restore:
    actor: user
    requires: {doc: {type: doc, owner: self}}
    request: POST /docs/{{ doc.id }}/restore
  purge:
    actor: user
    requires: {doc: {type: doc, owner: self}}
    request: DELETE /docs/{{ doc.id }}
state:
  folder:
    request: GET /folders/{{ folder.id }}
  doc:
    request: GET /docs/{{ doc.id }}
rules:
  - id: editors-only
    text: Only a document's editors can change its text.
    kind: step
    scope: append
    when: response.ok
    check: actor.id in before.doc.editors
  - id: tags-stay-put
    text: Tagging a document leaves the tags of the others alone.
    kind: step
    scope: tag
    check: >-
      all.doc.all(d, d._name == doc._name ||
      before.all.doc.exists(was, was._name == d._name && was.tags == d.tags))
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

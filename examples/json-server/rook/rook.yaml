version: 1

app:
  setup: npm ci --no-audit --no-fund
  start: >-
    cp db.json "$ROOK_DATA_DIR" &&
    node_modules/.bin/json-server --quiet --host 127.0.0.1 --port $PORT "$ROOK_DATA_DIR/db.json"
  ready: /posts

# json-server has no accounts, so there are no actors and every request is anonymous.
actions:
  create_post:
    params:
      title: {text: [1, 12]}
      views: {int: [0, 1000]}
    request: POST /posts
    json: {title: "{{ params.title }}", views: "{{ params.views }}"}
    capture: {post: {id: response.body.id}}
  retitle_post:
    requires: {post: post}
    params: {title: {text: [1, 12]}}
    request: PATCH /posts/{{ post.id }}
    json: {title: "{{ params.title }}"}
  replace_post:
    requires: {post: post}
    params:
      title: {text: [1, 12]}
      views: {int: [0, 1000]}
    request: PUT /posts/{{ post.id }}
    json: {title: "{{ params.title }}", views: "{{ params.views }}"}
  delete_post:
    requires: {post: post}
    request: DELETE /posts/{{ post.id }}
  # json-server takes a comment on any post id, and promises nothing about one whose post is
  # missing. So this action needs a live post, and never races with its deletion.
  add_comment:
    requires: {post: {type: post, where: "!post._gone"}}
    parallel: false
    params: {text: {text: [1, 20]}}
    request: POST /comments
    json: {postId: "{{ post.id }}", text: "{{ params.text }}"}
    capture: {comment: {id: response.body.id}}
  delete_comment:
    requires: {comment: comment}
    request: DELETE /comments/{{ comment.id }}
  list_comments:
    requires: {post: {type: post, where: "!post._gone"}}
    parallel: false
    request: GET /posts/{{ post.id }}/comments

state:
  post:
    request: GET /posts/{{ post.id }}
  comment:
    request: GET /comments/{{ comment.id }}

rules:
  - id: writes-are-read-back
    text: A post that was just created or replaced reads as it was sent.
    kind: step
    scope: [create_post, replace_post]
    when: response.ok
    check: post.title == params.title && post.views == params.views
  - id: patch-keeps-other-fields
    text: A PATCH changes the fields that it names, and no other.
    kind: step
    scope: retitle_post
    when: response.ok
    check: post.title == params.title && post.views == before.post.views
  - id: deleted-posts-are-gone
    text: A deleted post can no longer be read.
    kind: step
    scope: delete_post
    when: response.ok
    check: post._gone
  - id: deletes-cascade
    text: No comment outlives its post.
    kind: state
    scope: comment
    check: all.post.exists(post, post.id == comment.postId)
  - id: lists-every-comment
    text: A post's list of comments holds exactly the comments on that post.
    kind: step
    scope: list_comments
    when: response.ok
    check: >-
      sorted(response.body.map(comment, comment.id)) ==
      sorted(all.comment.filter(comment, comment.postId == post.id).map(comment, comment.id))
  - id: no-server-error
    text: No request ends in a server error.
    kind: builtin
    scope: any
    check: no_server_error
  - id: refusals-change-nothing
    text: A refused request leaves posts and comments as they were.
    kind: builtin
    scope: any
    check: refused_changes_nothing
  - id: one-at-a-time
    text: Requests that arrive together act as if they came one after another.
    kind: builtin
    scope: any
    check: serializable

search:
  seconds: 30

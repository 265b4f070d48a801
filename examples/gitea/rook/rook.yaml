version: 1

app:
  setup: >-
    command -v gitea || micromamba create --yes --quiet --prefix ./.conda -c conda-forge gitea=1.25
  start: sh start.sh
  stop: sh stop.sh
  base_path: /api/v1
  ready: /version
  start_timeout_s: 120

actors:
  user:
    count: 2
    setup:
      - request: POST /admin/users
        headers: {Authorization: "Basic {{ base64('keeper:development') }}"}
        json:
          username: "{{ unique.actor }}"
          email: "{{ unique.actor }}@example.test"
          password: development
          must_change_password: false
        capture: {login: response.body.login}
    headers: {Authorization: "Basic {{ base64(actor.login + ':development') }}"}

x-own-repo: &own_repo {type: repo, owner: self}
x-own-issue: &own_issue {type: issue, owner: self}

# The lines marked with a finding keep the search away from the real bugs listed in README.md.
actions:
  create_repo:
    actor: user
    params: {private: {choice: [false, true]}}
    request: POST /user/repos
    json: {name: "{{ unique.step }}", private: "{{ params.private }}"}
    capture: {repo: {user: actor.login, name: response.body.name}}
  delete_anothers_repo:
    actor: user
    weight: 0.5
    requires: {repo: {type: repo, owner: other}}
    request: DELETE /repos/{{ repo.user }}/{{ repo.name }}
    expect: refused
  view_repo:
    actor: user
    weight: 0.5
    requires: {repo: repo}
    request: GET /repos/{{ repo.user }}/{{ repo.name }}
  star:
    actor: user
    idempotent: true
    requires: {repo: repo}
    request: PUT /user/starred/{{ repo.user }}/{{ repo.name }}
  unstar:
    actor: user
    idempotent: true
    requires: {repo: repo}
    request: DELETE /user/starred/{{ repo.user }}/{{ repo.name }}
  open_issue:
    actor: user
    weight: 2
    requires: {repo: *own_repo}
    params: {title: {text: [1, 12], edges: [""]}}
    request: POST /repos/{{ repo.user }}/{{ repo.name }}/issues
    json: {title: "{{ params.title }}"}
    capture: {issue: {user: repo.user, repo: repo.name, number: response.body.number}}
  set_issue_state:
    actor: user
    parallel: false  # Finding 2
    idempotent: true
    requires: {issue: *own_issue}
    params: {state: {choice: [closed, open]}}
    request: PATCH /repos/{{ issue.user }}/{{ issue.repo }}/issues/{{ issue.number }}
    json: {state: "{{ params.state }}"}
  close_anothers_issue:
    actor: user
    weight: 0.5
    requires: {issue: {type: issue, owner: other}}
    request: PATCH /repos/{{ issue.user }}/{{ issue.repo }}/issues/{{ issue.number }}
    json: {state: closed}
    expect: refused
  delete_issue:
    actor: user
    parallel: false  # Finding 3
    weight: 0.5
    idempotent: true
    requires: {issue: *own_issue}
    request: DELETE /repos/{{ issue.user }}/{{ issue.repo }}/issues/{{ issue.number }}
  add_comment:
    actor: user
    requires:
      issue:
        type: issue
        where: "!issue._gone"  # Finding 1
    params: {text: {text: [1, 20], edges: [""]}}
    request: POST /repos/{{ issue.user }}/{{ issue.repo }}/issues/{{ issue.number }}/comments
    json: {body: "{{ params.text }}"}
    capture:
      comment: {id: response.body.id, user: issue.user, repo: issue.repo, issue: issue._name}
  delete_comment:
    actor: user
    parallel: false  # Finding 5
    idempotent: true
    requires: {comment: comment}
    request: DELETE /repos/{{ comment.user }}/{{ comment.repo }}/issues/comments/{{ comment.id }}
  create_milestone:
    actor: user
    requires: {repo: *own_repo}
    request: POST /repos/{{ repo.user }}/{{ repo.name }}/milestones
    json: {title: "{{ unique.step }}"}
    capture: {milestone: {id: response.body.id, user: repo.user, repo: repo.name}}
  plan_issue:
    actor: user
    parallel: false  # Finding 4
    weight: 2
    idempotent: true
    requires:
      issue: *own_issue
      milestone: {type: milestone, where: milestone.repo == issue.repo}
    request: PATCH /repos/{{ issue.user }}/{{ issue.repo }}/issues/{{ issue.number }}
    json: {milestone: "{{ milestone.id }}"}

state:
  repo:
    - request: GET /repos/{{ repo.user }}/{{ repo.name }}
      fields:
        private: response.body.private
        stars: response.body.stars_count
        open_issues: response.body.open_issues_count
    - request: GET /repos/{{ repo.user }}/{{ repo.name }}/stargazers
      fields:
        stargazers: size(response.body)
  issue:
    request: GET /repos/{{ issue.user }}/{{ issue.repo }}/issues/{{ issue.number }}
    fields:
      title: response.body.title
      status: response.body.state
      has_closing_time: response.body.closed_at != null
      comments: response.body.comments
      milestone_id: "response.body.milestone == null ? 0 : response.body.milestone.id"
  comment:
    request: GET /repos/{{ comment.user }}/{{ comment.repo }}/issues/comments/{{ comment.id }}
    fields:
      text: response.body.body
  milestone:
    request: GET /repos/{{ milestone.user }}/{{ milestone.repo }}/milestones/{{ milestone.id }}
    fields:
      open_issues: response.body.open_issues
      closed_issues: response.body.closed_issues

rules:
  - id: private-repos-stay-private
    text: Only its owner can see or star a private repository.
    kind: step
    scope: [view_repo, star]
    when: repo.private && repo._owner != actor._name
    check: "!response.ok"
  - id: star-count-is-right
    text: A repository's count of stars is the number of its stargazers.
    kind: state
    scope: repo
    check: repo.stars == repo.stargazers
  - id: open-issue-count-is-right
    text: A repository's count of open issues is the number of its open issues.
    kind: state
    scope: repo
    check: >-
      repo.open_issues ==
      size(all.issue.filter(issue, issue.repo == repo.name && issue.status == "open"))
  - id: issue-numbers-are-not-reused
    text: A new issue's number is higher than that of every other issue in its repository.
    kind: step
    scope: open_issue
    when: response.ok
    check: before.all.issue.all(other, other.repo != repo.name || other.number < issue.number)
  - id: closed-issues-say-when
    text: An issue has a closing time exactly while it is closed.
    kind: state
    scope: issue
    check: issue.has_closing_time == (issue.status == "closed")
  - id: comment-count-is-right
    text: An issue's count of comments is the number of its comments.
    kind: state
    scope: issue
    check: issue.comments == size(all.comment.filter(comment, comment.issue == issue._name))
  - id: milestone-counts-are-right
    text: A milestone's open and closed issues add up to the issues that are in it.
    kind: state
    scope: milestone
    check: >-
      milestone.open_issues + milestone.closed_issues ==
      size(all.issue.filter(issue, issue.milestone_id == milestone.id))
  - id: no-server-error
    text: No request ends in a server error.
    kind: builtin
    scope: any
    check: no_server_error
  - id: refusals-change-nothing
    text: A refused request changes no repository, issue, comment or milestone.
    kind: builtin
    scope: any
    check: refused_changes_nothing
  - id: one-at-a-time
    text: Requests that arrive together act as if they came one after another.
    kind: builtin
    scope: any
    check: serializable
  - id: survives-a-restart
    text: Everything is the same after Gitea is killed and started again.
    kind: builtin
    scope: any
    check: durable

search:
  seconds: 300
  faults: [restart, retry]

# Gitea answers slowly, so these make sure that even a short run reaches every rule.
scenarios:
  - name: a stranger at a private repository
    steps:
      - {action: create_repo, actor: user1, params: {private: true}}
      - {action: open_issue, actor: user1, params: {title: a}}
      - {action: view_repo, actor: user2}
      - {action: close_anothers_issue, actor: user2}
      - {action: delete_anothers_repo, actor: user2}
  - name: a planned issue across a restart
    steps:
      - {action: create_repo, actor: user1, params: {private: false}}
      - {action: open_issue, actor: user1, params: {title: a}}
      - create_milestone
      - plan_issue
      - parallel: [add_comment, add_comment]
      - fault: restart

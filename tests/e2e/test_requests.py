"""What the app receives."""

import email
import json
import re
from urllib.parse import parse_qs, unquote

import pytest
from apps.bank import PASSWORD
from bank_project import rule

AWKWARD = 'a/b c&d=é+%?#"'
LOGIN = {
    "request": "POST /login",
    "json": {"password": "{{ env.PASSWORD }}"},
    "capture": {"token": "response.body.token"},
}
ENV = {"ROOK_ENV_PASSWORD": PASSWORD}


@pytest.fixture
def bank(project):
    project.model["rules"] = [rule("response.ok", "step", "any")]
    return project.serve()


@pytest.fixture
def send(project, bank):
    def send_one(request, value=AWKWARD, **parts):
        project.actions["send"] = {"request": request, "params": {"v": {"choice": [value]}}} | parts
        project.play("send")
        return bank.seen[-1]

    return send_one


def test_a_path_value_stays_one_segment(send):
    segments = send("GET /x/{{ params.v }}").target.split("/")
    assert [unquote(each) for each in segments] == ["", "x", AWKWARD]
    assert send("GET /x/{{ params.v }}", "..").target.upper() == "/X/%2E%2E"


def test_query_and_form_drop_nulls_and_repeat_lists(send):
    values = {"text": "{{ params.v }}", "none": None, "list": [1, 2]}
    seen = send("POST /x", query=values, form=values)
    expected = {"text": [AWKWARD], "list": ["1", "2"]}
    assert parse_qs(seen.target.partition("?")[2]) == expected
    assert parse_qs(seen.body.decode()) == expected


def test_json_keeps_types_and_large_numbers(send):
    seen = send("POST /x", 2**63 + 1, json={"n": "{{ params.v }}", "text": "#{{ params.v }}"})
    assert json.loads(seen.body) == {"n": 2**63 + 1, "text": f"#{2**63 + 1}"}


def test_body_is_sent_as_it_is(send):
    assert send("POST /x", body="{{ params.v }}").body.decode() == AWKWARD


def test_multipart(send):
    file = {"filename": "a.csv", "content": "1,2", "content_type": "text/csv"}
    seen = send("POST /x", multipart={"note": "{{ params.v }}", "file": file})
    head = f"Content-Type: {seen.headers['Content-Type']}\r\n\r\n".encode()
    note, upload = email.message_from_bytes(head + seen.body).get_payload()
    assert note.get_payload(decode=True).decode() == AWKWARD
    assert (upload.get_filename(), upload.get_content_type()) == ("a.csv", "text/csv")
    assert upload.get_payload() == "1,2"


def test_a_link_is_used_as_it_is(project, send):
    assert send("GET {{ params.v }}", "/x?page=a%20b").target == "/x?page=a%20b"
    assert send("GET {{ params.v }}", project.url + "/y?z=1").target == "/y?z=1"


def test_ok_decides_what_is_accepted(project, bank, send):
    bank.canned["/moved"] = [(303, {})]
    send("POST /moved", ok="response.status == 303")
    assert {"name": "send", "accepted": 1, "refused": 0, "failed": 0} in project.report()["actions"]


def test_base_path_prefixes_requests_and_reset(project, bank, send):
    project.model["app"] |= {"base_path": "/api", "reset": "POST /reset"}
    send("GET /x")
    assert [each.target for each in bank.seen[-2:]] == ["/api/reset", "/api/x"]


def test_a_shared_actor_logs_in_again_after_401_and_keeps_cookies(project, bank):
    project.model["actors"]["admin"] = {"shared": True, "setup": [LOGIN]}
    project.actions["audit"] = {"actor": "admin", "request": "GET /audit"}
    bank.canned["/audit"] = [(401, {}), (200, {})]
    project.play("audit", env=ENV)
    seen = [each for each in bank.seen if each.target != "/"]
    assert [each.target for each in seen] == ["/login", "/audit"] * 2
    assert seen[3].headers["Cookie"].startswith("session=cookie-")
    assert seen[3].headers["Cookie"] != seen[1].headers["Cookie"]


def test_a_wrong_password_names_the_role_request_and_status(project, bank):
    project.model["actors"]["user"]["setup"] = [LOGIN]
    output = project.run(expect=2, env={"ROOK_ENV_PASSWORD": "not-the-one"})
    for part in ("user", "POST /login", "403"):
        assert part in output
    assert "not-the-one" not in output


def test_an_unset_variable_is_named_before_the_app_starts(project):
    project.model["actors"]["user"]["setup"] = [LOGIN]
    assert "ROOK_ENV_PASSWORD" in project.run(expect=2)
    assert not project.pid_file.exists()


def test_secrets_reach_no_output_or_file(project):
    project.launch("overdraft", "leaks")
    project.model["actors"]["user"] |= {
        "setup": [LOGIN],
        "headers": {"Authorization": "Bearer {{ actor.token }}"},
    }
    texts = {"output": project.run(expect=1, sequences=500, env=ENV)}
    texts["explain"] = project.rook("explain", "cx_001", cwd=project.folder).stdout
    for file in project.rook.folder.rglob("*"):
        if file.is_file():
            texts[file] = file.read_text(errors="replace")
    for place, text in texts.items():
        assert not re.search(rf"(token|cookie)-[0-9a-f]{{16}}|{PASSWORD}", text), place


def test_a_reset_by_restart_empties_the_data_folder(project):
    project.launch("durable", "reused-ids")
    project.model["app"]["reset"] = "restart"
    project.model["rules"] = [rule("account.id <= size(all.account)")]
    project.run("--workers", 1, expect=0, sequences=4)

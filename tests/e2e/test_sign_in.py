"""Sign-in, in a terminal and in a browser, against a real OpenID provider."""

import contextlib
import hashlib
import json
import sqlite3

import pytest
from bank_project import Project, wait_until
from conftest import Rook
from identity_provider import CLIENT_SECRET, Browser, start_provider
from served import Client, Served


@pytest.fixture(scope="module")
def provider():
    with start_provider() as started:
        yield started


def serve(rook, provider, *flags):
    return Served(rook, "--sandbox", "none", *provider.flags, *flags, env=provider.env)


@pytest.fixture(scope="module")
def server(rook_binary, tmp_path_factory, provider):
    rook = Rook(rook_binary, tmp_path_factory.mktemp("operator"))
    allowed = ["--allow", "example.test", "--allow", "Guest@elsewhere.test"]
    with serve(rook, provider, "--root", rook.folder, *allowed) as served:
        yield served


@pytest.fixture
def log_in(rook, provider):
    """Gives the exit code and the output of `rook login`."""

    def run(server, email, change=lambda url: url):
        process = rook.start("login", "--no-browser", *(["--server", server.url] if server else []))
        link = next(line for line in process.stdout if provider.issuer in line).strip()
        assert "code_challenge_method=S256" in link
        Browser().visit(change(provider.sign_in(link, email)))
        output = process.stdout.read()
        return process.wait(60), output

    return run


def saved_client(rook):
    saved = json.loads((rook.home / "credentials.json").read_text())
    return Client(saved["server"], saved["token"])


def query(server, sql):
    with contextlib.closing(sqlite3.connect(server.rook.home / "server.db")) as database, database:
        return database.execute(sql).fetchall()


def test_login_saves_a_session_that_logout_revokes(rook, server, log_in):
    code, output = log_in(server, "first@example.test")
    assert code == 0, output
    file = rook.home / "credentials.json"
    assert file.stat().st_mode & 0o777 == 0o600
    assert json.loads(file.read_text())["version"] == 1
    client = saved_client(rook)
    assert client.token not in output
    assert client.get("/api/session")["user"]["name"] == "first@example.test"

    stored = b"".join(path.read_bytes() for path in server.rook.home.glob("server.db*"))
    assert client.token.encode() not in stored
    assert hashlib.sha256(client.token.encode()).hexdigest().encode() in stored

    assert rook("logout").stdout == f"Signed out of {server.url}.\n"
    assert not file.exists()
    assert client.call("GET", "/api/runs").status == 401
    assert rook("logout").stdout == "You are not signed in.\n"
    assert log_in(None, "guest@elsewhere.test")[0] == 0, "the last server is the default"


@pytest.mark.parametrize(
    ("email", "reason"),
    [
        ("audience@example.test", "its audience is wrong"),
        ("issuer@example.test", "its issuer is wrong"),
        ("nonce@example.test", "its nonce is wrong"),
        ("signature@example.test", "its signature is wrong"),
        ("unsigned@example.test", "its signature is not RS256"),
        ("unknown-key@example.test", "an unknown key"),
        ("expired@example.test", "it has expired"),
        ("unverified@example.test", "its email address is not verified"),
        ("other@elsewhere.test", "is not allowed"),
        ("first@not-example.test", "is not allowed"),
        (None, "access_denied"),
    ],
)
def test_a_login_is_refused(rook, server, log_in, email, reason):
    code, output = log_in(server, email)
    assert code == 2
    assert reason in output
    assert not (rook.home / "credentials.json").exists()


def test_a_key_that_is_newer_than_the_cached_ones_is_fetched(server, log_in):
    assert log_in(server, "unchanged@example.test")[0] == 0
    assert log_in(server, "rotated-key@example.test")[0] == 0


def test_a_wrong_state_is_refused(server, log_in):
    code, output = log_in(
        server, "first@example.test", lambda url: url.replace("state=", "state=x")
    )
    assert code == 2
    assert "wrong state" in output


def test_the_server_checks_the_state_the_verifier_and_the_way_back(server):
    begin = {"redirect_uri": "http://127.0.0.1:1/callback", "code_challenge": "c" * 43}
    state = server.call("POST", "/api/sign-ins", begin).json["state"]
    finish = {"state": state, "code": "any", "code_verifier": "another"}
    assert "verifier is wrong" in server.call("POST", "/api/sessions", finish).json["error"]
    assert "state is unknown" in server.call("POST", "/api/sessions", finish).json["error"]
    elsewhere = begin | {"redirect_uri": "https://elsewhere.test/callback"}
    assert server.call("POST", "/api/sign-ins", elsewhere).status == 400
    assert server.call("POST", "/api/sessions", {"link_token": ""}).status == 401


def test_login_opens_the_browser(rook, server):
    opener = rook.folder / "browser"
    opener.write_text('#!/bin/sh\necho "$1" > link.part && mv link.part link\n')
    opener.chmod(0o755)
    process = rook.start("login", "--server", server.url, env={"BROWSER": str(opener)})
    wait_until((rook.folder / "link").exists)
    process.terminate()
    assert (rook.folder / "link").read_text() in process.communicate()[0]
    assert process.returncode == 2


@pytest.mark.parametrize(
    ("email", "is_same_browser", "location"),
    [
        ("first@example.test", True, "/"),
        ("first@example.test", False, "/?sign_in_error=failed"),
        ("nonce@example.test", True, "/?sign_in_error=failed"),
        ("other@elsewhere.test", True, "/?sign_in_error=not_allowed"),
        (None, True, "/?sign_in_error=denied"),
    ],
)
def test_a_browser_signs_in(server, provider, email, is_same_browser, location):
    browser = Browser()
    link = browser.visit(server.url + "/auth/login").headers["Location"]
    browser = browser if is_same_browser else Browser()
    assert browser.visit(provider.sign_in(link, email)).headers["Location"] == location
    assert browser.visit(server.url + "/api/runs").status == (200 if location == "/" else 401)


def test_a_run_is_its_users_alone_and_its_app_learns_no_secret(rook, server, log_in):
    project = Project(server.rook)
    seen = server.rook.folder / "environments"
    project.model["app"]["setup"] = f"env > {seen}"
    project.launch("overdraft")
    project.arguments()
    command = ["run", project.folder, "--server", server.url, "--seed", 1, "--no-fix"]
    assert f"rook login --server {server.url}" in rook(*command).stderr

    log_in(server, "owner@example.test")
    assert rook(*command).returncode == 1
    owner = saved_client(rook)
    assert CLIENT_SECRET not in seen.read_text()
    assert owner.token not in seen.read_text()
    [run] = owner.get("/api/runs")["runs"]

    log_in(server, "neighbour@example.test")
    assert owner.call("GET", "/api/runs").status == 401, "a new login ends the old session"
    neighbour = saved_client(rook)
    assert neighbour.get("/api/runs") == {"runs": []}
    for path, item in neighbour.get("/openapi.json")["paths"].items():
        for method in {"get", "post"} & set(item) if "{run}" in path else ():
            filled = path.format(run=run["id"], cx="cx_001", question=1)
            assert neighbour.call(method.upper(), filled).json["error"] == "you have no such run"


def test_a_session_ends_with_its_time_or_its_place_on_the_list(rook, provider, log_in):
    with serve(rook, provider, "--allow", "example.test") as server:
        log_in(server, "first@example.test")
        query(server, "UPDATE sessions SET expires_at = '2000-01-01T00:00:00.000Z'")
        assert saved_client(rook).call("GET", "/api/runs").status == 401

        log_in(server, "first@example.test")
        server.kill()
        server.start()
        assert saved_client(rook).call("GET", "/api/runs").status == 200
        server.kill()
        server.flags = (*provider.flags, "--allow", "second@example.test")
        server.start()
        assert saved_client(rook).call("GET", "/api/runs").status == 401

    result = rook("logout")
    assert f"could not reach {server.url}" in result.stdout
    assert not (rook.home / "credentials.json").exists()


def test_another_address_is_served_once_there_is_sign_in(rook, provider):
    with serve(rook, provider, "--bind", "127.0.0.2", "--allow", "example.test") as server:
        assert server.link == f"http://127.0.0.2:{server.port}/"
        assert server.get("/api/session") == {"sign_in": "oidc", "user": None}


@pytest.mark.parametrize(
    ("text", "reason"), [('{"version": 2}', "a newer rook"), ('{"token": "abc', "is damaged")]
)
def test_credentials_that_cannot_be_read_are_left_alone(rook, text, reason):
    rook.home.mkdir()
    (rook.home / "credentials.json").write_text(text)
    result = rook("logout")
    assert result.returncode == 2
    assert reason in result.stderr
    assert (rook.home / "credentials.json").read_text() == text

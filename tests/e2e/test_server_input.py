"""Who gets into `rook serve`, and what it does with bad requests and a bad start."""

import contextlib
import gzip
import json
import socket
import sqlite3

import pytest
from conftest import Rook
from identity_provider import Browser
from served import Client, Served


@pytest.fixture(scope="module")
def server(rook_binary, tmp_path_factory):
    rook = Rook(rook_binary, tmp_path_factory.mktemp("operator"))
    for file in ("root/shop/rook/rook.yaml", "root/team/api/go.mod", "root-too/package.json"):
        (rook.folder / file).parent.mkdir(parents=True)
        (rook.folder / file).touch()
    (rook.folder / "root/way-out").symlink_to(rook.folder / "root-too")
    rook.home = rook.folder / "root/home"
    with Served(rook, "--root", rook.folder / "root", "--sandbox", "none") as served:
        yield served
        assert served.get("/api/runs") == {"runs": []}


def test_every_described_route_exists_and_needs_the_token_unless_it_says_so(server):
    for path, item in Client(server.url).get("/openapi.json")["paths"].items():
        for method in item.keys() - {"parameters"}:
            filled = path.format(run="r", cx="c", question=1)
            for token in (None, "x" * len(server.token)):
                reply = Client(server.url, token).call(method.upper(), filled)
                assert (reply.status == 401) == ("security" not in item[method]), filled
                assert "nothing at this address" not in reply.text


def test_the_link_lets_a_browser_in(server):
    browser = Browser()
    browser.visit(server.url + "/?token=wrong")
    assert browser.visit(server.url + "/api/runs").status == 401
    reply = browser.visit(server.link)
    assert reply.headers["Location"] == "/"
    assert "HttpOnly; SameSite=Strict" in reply.headers["Set-Cookie"]
    assert browser.visit(server.url + "/api/session").json["user"]["name"] == "local"


def test_the_web_app_is_served_under_a_strict_policy(server):
    reply = Client(server.url).call("GET", "/")
    assert reply.headers["Content-Type"].startswith("text/html")
    assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in reply.headers["Content-Security-Policy"]
    assert server.token not in reply.text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:{port}", "Origin": "http://localhost:{port}"}, 200),
        ({"Host": "elsewhere.test:{port}"}, 403),
        ({"Host": "127.0.0.1.elsewhere.test:{port}"}, 403),
        ({"Origin": "http://elsewhere.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_another_site_cannot_drive_it(server, headers, status):
    filled = {name: value.format(port=server.port) for name, value in headers.items()}
    assert server.call("GET", "/api/runs", headers=filled).status == status


def test_only_repos_under_the_roots_are_listed(server):
    repos = server.get("/api/repos")["repos"]
    assert [(repo["name"], repo["has_model"]) for repo in repos] == [("shop", True), ("api", False)]


BAD_RUNS = {
    "no JSON": ("{", 400, "not a JSON object"),
    "a list": ([], 400, "not a JSON object"),
    "deep": ("[" * 30_000, 400, "not a JSON object"),
    "not UTF-8": (b'{"repo": "\xff"}', 400, "not a JSON object"),
    "nothing to run": ({}, 400, "either 'example' or 'repo'"),
    "no such example": ({"example": "../shop"}, 400, "no example named"),
    "a wrong type": ({"repo": 7}, 400, "'repo' must be text"),
    "out of range": ({"repo": "shop", "workers": 0}, 400, "'workers' must be"),
    "a command": ({"repo": "shop", "start": "true"}, 400, "unknown field 'start'"),
    "an agent": ({"repo": "shop", "agent": "command:true"}, 400, "unknown field 'agent'"),
    "a sandbox": ({"repo": "shop", "sandbox": "none"}, 400, "unknown field 'sandbox'"),
    "a patch": ({"repo": "shop", "patch": "a.patch"}, 400, "unknown field 'patch'"),
    "a NUL": ({"repo": "shop\0"}, 400, "path of a folder"),
    "upwards": ({"repo": "../root-too"}, 403, "roots"),
    "a whole path": ({"repo": "/"}, 403, "roots"),
    "a link": ({"repo": "way-out"}, 403, "roots"),
    "rook's home": ({"repo": "home"}, 403, "roots"),
    "large": ("x" * 3_000_000, 413, "over 65536 bytes"),
    "large in chunks": ((b"x" * 60_000,) * 50, 413, "over 65536 bytes"),
}


@pytest.mark.parametrize(("body", "status", "reason"), BAD_RUNS.values(), ids=BAD_RUNS)
def test_a_bad_run_is_refused(server, body, status, reason):
    reply = server.call("POST", "/api/runs", body)
    assert reply.status == status
    assert reason in reply.json["error"]


BAD_REQUESTS = {
    "a form": (("POST", "/api/runs", "{}", {"Content-Type": "text/plain"}), 415),
    "parts": (("POST", "/api/runs", "x", {"Content-Type": "multipart/form-data; boundary=b"}), 415),
    "large once unpacked": (
        ("POST", "/api/runs", gzip.compress(b" " * 3_000_000), {"Content-Encoding": "gzip"}),
        413,
    ),
    "a method": (("PUT", "/api/runs", {}), 405),
    "a limit": (("GET", "/api/runs?limit=-1"), 400),
    "a file outside": (("GET", "/../server.cpp"), 404),
    "a long address": (("GET", "/" + "x" * 9000), 414),
    "a long header": (("GET", "/", None, {"X-Long": "x" * 9000}), 400),
}


@pytest.mark.parametrize(("arguments", "status"), BAD_REQUESTS.values(), ids=BAD_REQUESTS)
def test_a_bad_request_gets_a_reason(server, arguments, status):
    reply = server.call(*arguments)
    assert reply.status == status
    assert reply.json["error"]


def test_what_is_not_http_gets_a_reason(server):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"hello\r\n\r\n")
        head, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 400")
    assert "not well-formed" in json.loads(body)["error"]


def refusal(rook, *flags):
    result = rook("serve", "--sandbox", "none", *flags, timeout=60)
    assert result.returncode == 2
    return result.stderr


def test_a_port_or_a_home_is_for_one_server(rook, server):
    assert f"port {server.port} of 127.0.0.1: the port is already in use" in refusal(
        rook, "--port", server.port
    )
    assert "another `rook serve` is using" in refusal(server.rook, "--port", 0)


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--bind 0.0.0.0", "needs sign-in"),
        ("--url https://rook.example.test", "needs sign-in"),
        ("--bind 127.0.0.2 --oidc-client-id web", "needs a list of who is allowed"),
        ("--bind 0.0.0.0 --oidc-client-id web --allow example.test", "needs --url"),
        ("--allow example.test", "needs a client"),
        ("--oidc-client-id web --allow *", "an email address or a domain"),
        ("--oidc-client-id web --allow a.test --oidc-issuer http://a.test", "https://"),
        ("--root nowhere", "is not a folder"),
    ],
)
def test_bad_settings_are_refused(rook, flags, reason):
    assert reason in refusal(rook, "--port", 0, *flags.split())


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        (None, "not a database"),
        ("PRAGMA journal_mode = WAL; PRAGMA user_version = 2", "from a newer rook"),
        ("CREATE TABLE recipes (name)", "not one of rook's"),
    ],
)
def test_a_database_that_cannot_be_used_is_left_as_it_is(rook, sql, reason):
    rook.home.mkdir()
    file = rook.home / "server.db"
    if sql:
        with contextlib.closing(sqlite3.connect(file)) as database:
            database.executescript(sql)
    else:
        file.write_text("These are notes, and no database. " * 10)
    before = file.read_bytes()
    said = refusal(rook, "--port", 0)
    assert reason in said
    assert str(file) in said
    assert file.read_bytes() == before

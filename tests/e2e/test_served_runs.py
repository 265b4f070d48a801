"""Runs on `rook serve`, through its API and through `rook run --server`."""

import contextlib
import json
import os
import re
import shutil
import signal
import socket
import socketserver
import threading
from pathlib import Path

import jsonschema
import pytest
from bank_project import wait_until
from ruamel.yaml import YAML
from served import Served
from terminal_session import in_terminal
from test_fix_agents import Agent
from till_project import CURE, KEY

ENDLESS = {"sequences": 10**8, "seconds": 250, "workers": 1}


@pytest.fixture
def server(rook, project):
    limits = ["--max-runs", 1, "--max-queued", 1]
    with Served(rook, "--root", rook.folder, "--sandbox", "none", *limits) as served:
        yield served


def start(server, project, *traits, **request):
    project.launch(*traits)
    project.arguments()
    return server.start_run(repo="project", seed=1, **request)


def check_described(server, name, values):
    components = server.get("/openapi.json")["components"]
    schema = {"$ref": f"#/components/schemas/{name}", "components": components}
    validator = jsonschema.Draft202012Validator(schema)
    for value in values:
        validator.validate(value)


def without_rules(project):
    """Makes rook propose some. It can add them only to a model in block style."""
    del project.model["rules"]
    project.model["search"]["max_steps"] = 3
    YAML().dump(project.model, project.folder / "rook/rook.yaml")
    return str(project.folder)


def test_a_finding_is_served_and_outlasts_a_kill(server, project):
    run = start(server, project, "overdraft", unattended=True)
    events = list(server.events(run))
    assert [event["id"] for event in events] == list(range(1, len(events) + 1))
    assert (events[-1]["state"], events[-1]["exit_code"]) == ("finished", 1)
    finding = f"{run}/counterexamples/cx_001"
    replay = server.call("POST", f"{finding}/replay").headers["Location"]
    replayed = list(server.events(replay))
    assert [event["verdict"] for event in replayed if event["type"] == "replayed"] == ["broken"]
    check_described(server, "Event", events + replayed)

    under_way = start(server, project, **ENDLESS)
    server.wait_for(under_way, "search_started")
    queued = server.start_run(repo="project")
    server.kill()
    wait_until(project.app_is_gone)
    server.start()

    runs = server.get("/api/runs")["runs"]
    check_described(server, "Run", runs)
    assert [each["state"] for each in runs] == ["interrupted"] * 2 + ["finished"] * 2
    assert server.get(f"/api/runs?limit=1&before={runs[1]['id']}")["runs"] == [runs[2]]
    assert server.wait_for(queued, "ended")["state"] == "interrupted"
    assert list(server.events(run)) == events
    assert list(server.events(run, after=3)) == events[3:]
    assert server.call("GET", f"{run}/events?after={len(events)}").status == 204
    assert server.get(f"{run}/report")["rules"][0]["cx"] == "cx_001"
    assert server.get(f"{run}/counterexamples") == {"counterexamples": [project.counterexample()]}
    for kind in ("test", "helper"):
        reply = server.call("GET", f"{finding}/{kind}")
        name = reply.headers.get_filename()
        assert reply.text == (project.folder / "rook/regressions" / name).read_text()
    assert server.call("GET", f"{finding}/patch").status == 404


def test_the_queue_is_bounded_and_runs_are_cancelled(server, project):
    first = start(server, project, **ENDLESS)
    second = server.start_run(repo="project")
    assert server.call("POST", "/api/runs", {"repo": "project"}).status == 429
    assert server.get(second)["state"] == "queued"
    assert server.call("POST", f"{second}/cancel").json["state"] == "cancelled"
    third = server.start_run(repo="project", sequences=5)

    server.wait_for(first, "search_progress")
    assert server.call("POST", f"{first}/cancel").status == 202
    assert server.wait_for(first, "ended")["state"] == "cancelled"
    assert server.call("POST", f"{first}/cancel").status == 409
    assert server.wait_for(third, "ended")["exit_code"] == 0
    assert project.app_is_gone()


def test_runs_on_one_repo_take_turns(rook, project):
    (rook.folder / "empty").mkdir()
    with Served(rook, "--root", rook.folder, "--sandbox", "none") as server:
        first = start(server, project, **ENDLESS)
        second = server.start_run(repo="project", sequences=5)
        assert server.wait_for(server.start_run(repo="empty", auto=True), "ended")["exit_code"] == 2
        assert server.get(second)["state"] == "queued"
        server.call("POST", f"{first}/cancel")
        assert server.wait_for(second, "ended")["exit_code"] == 0


def test_a_hundred_watchers_hear_the_same_and_leave_the_api_free(server, project):
    run = start(server, project, **ENDLESS)
    watchers = [server.events(run) for _ in range(100)]
    heard = [[next(watcher)] for watcher in watchers]
    server.wait_for(run, "search_progress")
    assert server.call("POST", f"{run}/cancel").status == 202
    for events, watcher in zip(heard, watchers, strict=True):
        events.extend(watcher)
    assert heard == [list(server.events(run))] * 100


def test_a_run_that_dies_fails_alone_and_stopping_the_server_interrupts_one(server, project):
    dying = start(server, project, **ENDLESS)
    server.wait_for(dying, "search_started")
    lists = Path(f"/proc/{server.process.pid}/task").glob("*/children")
    [child] = " ".join(path.read_text() for path in lists).split()
    os.kill(int(child), signal.SIGKILL)
    assert "ended unexpectedly" in server.wait_for(dying, "ended")["error"]["message"]
    wait_until(project.app_is_gone)

    run = start(server, project, **ENDLESS)
    server.wait_for(run, "search_started")
    watcher = server.events(run)
    next(watcher)
    server.stop()
    assert list(watcher)[-1]["state"] == "interrupted"
    assert project.app_is_gone()
    server.start()
    assert server.get(run)["state"] == "interrupted"


def test_questions_are_answered(server, project):
    run = server.start_run(repo=without_rules(project), sequences=5, no_fix=True)
    answers = iter(
        [
            {"choice": "edit", "rule": {"check": "1 +"}},
            {"choice": "reject"},
            {"choice": "decide_the_rest"},
        ]
    )
    asked, events = [], []
    for event in server.events(run):
        events.append(event)
        if question := event.get("question"):
            asked.append(question)
            assert server.get(run)["question"] == question
            path = f"{run}/questions/{question['id']}"
            assert server.call("POST", path, {"choice": "yes"}).status == 400
            assert server.call("POST", path, next(answers)).status == 204
            assert server.call("POST", path, {"choice": "approve"}).status == 409
    check_described(server, "Event", events)
    assert [bool(question["objection_to_edit"]) for question in asked] == [False, True, False]
    rules = server.wait_for(run, "model_loaded")["rules"]
    assert {rule["id"]: rule["status"] for rule in rules}[asked[0]["rule"]["id"]] == "rejected"


def test_the_operators_agent_fixes_a_repo_in_a_sandbox(rook, till):
    flags = ["--root", till.folder, *Agent(rook.folder).saying()]
    with Served(rook, *flags, env={"ROOK_ENV_TILL_KEY": KEY}) as server:
        assert server.get("/api/server")["agent"] == "command"
        run = server.start_run(repo=".", seed=1, sequences=20, rules=["refunds-within-paid"])
        events, asked = [], []
        for event in server.events(run):
            events.append(event)
            if question := event.get("question"):
                asked.append(question["kind"])
                server.call("POST", f"{run}/questions/{question['id']}", {"choice": "yes"})
        check_described(server, "Event", events)
        patch = server.call("GET", f"{run}/counterexamples/cx_001/patch").text
    assert asked == ["diagnosis", "fix"]
    last = {event["type"]: event for event in events}
    assert last["app_ready"]["sandbox"] == "bwrap"
    assert not last["patch_proposed"]["prepared"]
    assert [last["fix_ended"]["fix"]["shipment"]["branch"]] == till.fix_branches()
    assert CURE in patch
    assert KEY not in json.dumps(events)


def without_figures(text):
    return re.sub(r" *[\d.,]+", " N", text)


@pytest.mark.parametrize(("rule", "code"), [("the-rule", 0), ("no-such-rule", 2)])
def test_a_remote_run_reads_like_a_local_one(rook, server, project, rule, code):
    flags = ["run", project.folder, "--seed", 1, "--sequences", 10, "--rule", rule, "--ci"]
    local = rook(*project.arguments(*flags))
    local_reports = sorted(project.folder.glob("rook/reports/*"))
    shutil.rmtree(project.folder / "rook/reports", ignore_errors=True)
    remote = rook(*flags, "--server", server.link)
    assert remote.returncode == local.returncode == code
    assert without_figures(remote.stdout) == without_figures(
        local.stdout.replace(str(rook.binary), "rook")
    )
    assert remote.stderr == local.stderr
    assert sorted(project.folder.glob("rook/reports/*")) == local_reports


@contextlib.contextmanager
def dropping_proxy(server, resumed):
    """Cuts the first two streams of events, each in the middle of an event."""

    class Relay(socketserver.StreamRequestHandler):
        def handle(self):
            head = b"".join(iter(self.rfile.readline, b"\r\n")) + b"\r\n"
            size = re.search(rb"Content-Length: (\d+)", head)
            resumed.extend(re.findall(rb"Last-Event-ID: (\d+)", head))
            with socket.create_connection(("127.0.0.1", server.port)) as upstream:
                upstream.sendall(head + self.rfile.read(int(size[1]) if size else 0))
                for line in upstream.makefile("rb"):
                    if len(resumed) < 3 and f'"id":{len(resumed) * 3},'.encode() in line:
                        self.wfile.write(line[:30])
                        return
                    self.wfile.write(line)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        try:
            yield server.link.replace(str(server.port), str(proxy.server_address[1]), 1)
        finally:
            proxy.shutdown()


def test_a_remote_run_resumes_a_dropped_stream(rook, server, project):
    project.launch("overdraft")
    project.arguments()
    resumed = []
    with dropping_proxy(server, resumed) as link:
        result = rook("run", project.folder, "--server", link, "--seed", 1)
    assert result.returncode == 1, result.stderr
    assert len(resumed) == 3
    [run] = server.get("/api/runs")["runs"]
    events = server.events(f"/api/runs/{run['id']}")
    told = "".join(event.get("narration", {}).get("lines", "") for event in events)
    assert result.stdout.split() == told.split()


def test_a_remote_run_asks_in_the_terminal_and_is_cancelled_by_ctrl_c(rook, server, project):
    assert rook("login", "--server", server.link).returncode == 0
    arguments = ["run", without_rules(project), "--server", server.url]
    with in_terminal(rook, arguments, rook.folder) as screen:
        screen.answer("[a]pprove", "r")
        screen.read_until(b"Rule 2 of")
        screen.process.send_signal(signal.SIGINT)
        shown = screen.read_until(b"interrupted")
        assert screen.process.wait(60) == 2
    assert re.search(rb"\x1b\[[0-9;]+m", shown)
    [run] = server.get("/api/runs")["runs"]
    assert run["state"] == "cancelled"
    assert server.wait_for(f"/api/runs/{run['id']}", "answered")["choice"] == "reject"


def test_a_remote_run_takes_nothing_that_is_the_operators(rook, server):
    result = rook("run", "--server", server.link, "--agent", "command:true")
    assert result.returncode == 2
    assert "--agent cannot be used with --server" in result.stderr


def test_credentials_go_only_to_their_own_server(rook, server):
    saved = {"version": 1, "server": "http://127.0.0.1:1", "token": server.token}
    (rook.home / "credentials.json").write_text(json.dumps(saved))
    assert "not signed in" in rook("run", "--server", server.url).stderr

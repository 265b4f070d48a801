"""The files in tests/compatibility, as released rooks wrote them, are still opened and used."""

import contextlib
import json
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from served import Served

FIXTURES = Path(__file__).parents[1] / "compatibility"
FIXED = {"ROOK_ENV_FIXED": "1", "FIXED": "1"}  # For the app, and for the scanned module.
ALONE = ["--sandbox", "none"]
RUNNERS = {
    "python": [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"],
    "javascript": ["node", "--test"],
}
FINDINGS = {"python": 4, "javascript": 1}


class Copy:
    """All the fixtures of version 1, in the test's folder."""

    def __init__(self, rook):
        self.rook = rook
        self.folder = shutil.copytree(FIXTURES / "1", rook.folder / "1")
        rook.home = self.folder / "home"
        for project in RUNNERS:
            shutil.copy(FIXTURES / "kiosk.py", self.folder / project)
        agent = rook.home / "agent"
        agent.write_text("#!/bin/sh\necho Out of order. >&2\nexit 1\n")
        agent.chmod(0o755)

    def command(self, *args, expect, project="python", env=None):
        result = self.rook(*args, cwd=self.folder / project, env=env)
        assert result.returncode == expect, result.stdout + result.stderr
        return " ".join((result.stdout + result.stderr).split())

    def change_json(self, name, change):
        file = self.folder / name
        file.write_text(json.dumps(change(json.loads(file.read_text()))))


@pytest.fixture
def copy(rook):
    return Copy(rook)


@pytest.mark.parametrize("project", RUNNERS)
def test_findings_are_intact_and_tell_the_bugs_from_their_fixes(copy, project):
    def command(*args, **options):
        return copy.command(*args, project=project, **options)

    command("check", expect=0)
    assert command("list", expect=0).count("guarded") == FINDINGS[project]
    assert "model has changed" not in command("replay", "cx_001", *ALONE, expect=1)
    command("verify", "--ci", "--times", 1, *ALONE, env=FIXED, expect=0)


@pytest.mark.parametrize(
    ("finding", "shown"),
    [
        ("cx_001", "same time"),
        ("cx_002", "retry"),
        ("cx_003", "restart"),
        ("cx_004", "ZeroDivision"),
    ],
)
def test_each_kind_of_finding_is_explained_and_still_breaks(copy, finding, shown):
    assert shown in copy.command("explain", finding, expect=0)
    copy.command("replay", finding, "--times", 3, *ALONE, expect=1)


@pytest.mark.parametrize("project", RUNNERS)
def test_old_tests_work_with_the_helper_that_a_new_finding_brings(copy, project):
    def run_tests(env):
        return subprocess.run(
            [*RUNNERS[project], *tests],
            cwd=copy.folder / project,
            env=copy.rook.environment(env),
            capture_output=True,
            text=True,
            check=False,
        )

    regressions = copy.folder / project / "rook/regressions"
    tests = sorted(regressions.glob("*cx_00[123]*"))
    model = regressions.parent / "rook.yaml"
    new_rule = "  - {id: new, text: No sales., kind: step, scope: buy, check: '!response.ok'}\n"
    model.write_text(model.read_text().replace("rules:\n", f"rules:\n{new_rule}"))
    flags = ["--rule", "new", "--no-fix", "--agent", "none", *ALONE]
    copy.command("run", *flags, project=project, expect=1)

    assert copy.command("list", project=project, expect=0).count("guarded") == FINDINGS[project] + 1
    fixed = run_tests(FIXED)
    assert fixed.returncode == 0, fixed.stdout + fixed.stderr
    assert "ticket.charges = 2" in run_tests({}).stdout


def test_reports_are_merged(copy):
    copy.command("report", "merge", copy.folder / "shards", expect=1)
    merged = json.loads((copy.folder / "python/rook/reports/report.json").read_text())
    shards = [json.loads(file.read_text()) for file in copy.folder.glob("shards/*/report.json")]
    assert merged["sequences"] == sum(shard["sequences"] for shard in shards)
    [rule] = merged["rules"]
    assert rule["status"] == "broken"
    assert rule["counterexample"]["steps"] == shards[0]["rules"][0]["counterexample"]["steps"]


def test_the_config_chooses_the_agent(copy):
    assert "Out of order." in copy.command("fix", "cx_002", "--auto", *ALONE, expect=2)


def test_the_credentials_still_sign_in_unless_their_version_is_higher(copy):
    name = "home/credentials.json"
    with Served(copy.rook, *ALONE) as server:
        today = {"server": server.url, "token": server.token, "added_later": [1]}
        copy.change_json(name, lambda old: old | today | {"version": old["version"] + 1})
        assert "newer rook" in copy.command("logout", expect=2)
        copy.change_json(name, lambda newer: newer | {"version": 1})
        assert f"Signed out of {server.url}" in copy.command("logout", expect=0)
    assert not (copy.folder / name).exists()


def test_the_server_shows_an_old_run(copy):
    with contextlib.closing(sqlite3.connect(copy.rook.home / "server.db")) as database:
        database.executescript((copy.rook.home / "server.sql").read_text())
        [(events,)] = database.execute("SELECT count(*) FROM events")
    with Served(copy.rook, *ALONE) as server:
        [run] = server.get("/api/runs")["runs"]
        assert run["exit_code"] == 1
        path = f"/api/runs/{run['id']}"
        assert len(list(server.events(path))) == events
        assert server.get(f"{path}/report")["rules"][0]["status"] == "broken"
        assert "charged-once" in json.dumps(server.get(f"{path}/counterexamples/cx_001"))
        test = server.call("GET", f"{path}/counterexamples/cx_001/test").text
        assert "A ticket is charged once." in test


READERS = {
    "python/rook/counterexamples/cx_001.json": (["explain", "cx_001"], 0),
    "python/rook/counterexamples/cx_004.json": (["explain", "cx_004"], 0),
    "python/rook/regressions/manifest.json": (["list"], 0),
    "shards/1/report.json": (["report", "merge", "../shards"], 1),
}


@pytest.mark.parametrize("name", READERS)
def test_a_higher_version_is_refused_and_unknown_fields_are_not(copy, name):
    command, exit_code = READERS[name]
    assert json.loads((copy.folder / name).read_text())["version"] == 1
    copy.change_json(name, lambda old: old | {"version": 2, "added_later": [{"a": 1}]})
    # A rule that the other shard broke wins over a report that cannot be read.
    assert "newer rook" in copy.command(*command, expect=exit_code or 2)
    copy.change_json(name, lambda old: old | {"version": 1})
    copy.command(*command, expect=exit_code)
    assert "altered" not in copy.command("list", expect=0)


@pytest.mark.parametrize(
    ("name", "command"),
    [("python/rook/rook.yaml", ["check"]), ("home/config.yaml", ["fix", "cx_002", *ALONE])],
)
def test_a_higher_version_of_what_users_write_is_refused_as_such(copy, name, command):
    file = copy.folder / name
    file.write_text(file.read_text().replace("\nversion: 1", "\nadded_later: 1\nversion: 2"))
    said = copy.command(*command, expect=2)
    assert "version 2" in said
    assert "added_later" not in said

"""The tests that `rook run` writes fail on buggy code, pass on fixed code, and else error."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

GYM = Path(__file__).resolve().parents[1] / "regression" / "gym"
PASSWORD = "open sesame"
# What each rule's test must say on the buggy app.
MESSAGES = {
    "no-overbooking": "size(class.items) = 2",
    "booked-once": "size(class.items) = 2",
    "exact-payments": "0.30000000000000004",
    "report-catches-up": "state.report.classes = 1",
    "values-stay-text": "Bearer [secret]",
    "no-errors": "got 500",
    "refusals": "class1.seats: 1 -> 2",
    "in-turn": "[true,false] -> [true,true]",
    "survives": "class1.notice:",
}


def execute(command, folder, **variables):
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith("ROOK_")},
        # So that `python3` is the interpreter that has pytest.
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "ROOK_ENV_BUGS": "on",
        "ROOK_ENV_PASSWORD": PASSWORD,
        **variables,
    }
    return subprocess.run(
        command,
        cwd=folder,
        env={name: value for name, value in environment.items() if value is not None},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )


@dataclass
class Project:
    path: Path
    language: str
    cx_by_rule: dict

    def run_test(self, rule, **variables):
        cx = self.cx_by_rule[rule]
        if self.language == "node":
            command = ["node", "--test", f"rook/regressions/{cx}.test.mjs"]
        else:
            command = [sys.executable, f"rook/regressions/test_{cx}.py"]
        return execute(command, self.path, **variables)


@pytest.fixture(scope="module", params=["python", "node"])
def project(request, tmp_path_factory, rook_binary):
    """The gym app after a run of rook, as a project in either language."""
    folder = tmp_path_factory.mktemp(request.param)
    repo = shutil.copytree(GYM, folder / "gym")
    if request.param == "node":
        model = repo / "rook" / "rook.yaml"
        model.write_text(model.read_text().replace("python3 -m pytest", "node --test"))
    rules = [word for rule in MESSAGES for word in ("--rule", rule)]
    run = execute(
        [rook_binary, "run", "--ci", "--sandbox", "none", "--seed", "1", *rules],
        repo,
        ROOK_HOME=str(folder / "rook-home"),
    )
    assert run.returncode == 1, run.stdout
    report = json.loads((repo / "rook" / "reports" / "report.json").read_text())
    return Project(repo, request.param, {rule["id"]: rule.get("cx") for rule in report["rules"]})


@pytest.fixture
def fixed_app_url(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    (tmp_path / "installed").touch()
    settings = {"PORT": str(port), "BUGS": "off", "TROUBLE": "", "ROOK_DATA_DIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, GYM / "app.py"], cwd=tmp_path, env=settings) as app:
        try:
            while not is_listening(port):
                assert app.poll() is None
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}"
        finally:
            app.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def assert_error(run, cause):
    assert run.returncode != 0, run.stdout
    assert cause in run.stdout
    assert "AssertionError" not in run.stdout


@pytest.mark.parametrize("rule", MESSAGES)
def test_fails_on_its_assertion_until_the_bug_is_fixed(project, rule):
    buggy = project.run_test(rule)
    assert buggy.returncode == 1, buggy.stdout
    assert "AssertionError" in buggy.stdout
    assert MESSAGES[rule] in buggy.stdout
    for secret in (PASSWORD, "token-", "cookie-"):
        assert secret not in buggy.stdout

    fixed = project.run_test(rule, ROOK_ENV_BUGS="off")
    assert fixed.returncode == 0, fixed.stdout


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ("it cannot start", "the gym is closed"),
        ("reset fails", "the reset failed"),
        ("join is refused", "setting up member"),
        ("read is refused", "reading class1"),
        ("open is refused", "a later step needs an entity"),
        ("pay fails", "got 500"),
        ("pay hangs up", "got no reply"),
        ("a field is renamed", "has no field"),
    ],
)
def test_errors_when_it_proves_nothing(project, trouble, cause):
    run = project.run_test("exact-payments", ROOK_ENV_BUGS="off", ROOK_ENV_TROUBLE=trouble)
    assert_error(run, cause)


def test_goes_on_after_a_refusal_that_captures_nothing(project):
    run = project.run_test("exact-payments", ROOK_ENV_TROUBLE="pay is refused")
    assert run.returncode == 0, run.stdout


def test_takes_secrets_from_the_environment_and_never_shows_them(project):
    for file in (project.path / "rook" / "regressions").glob("*.*"):
        assert PASSWORD not in file.read_text()
    assert_error(project.run_test("refusals", ROOK_ENV_PASSWORD=None), "ROOK_ENV_PASSWORD")
    wrong = project.run_test("refusals", ROOK_ENV_PASSWORD="not the password")
    assert_error(wrong, "password=[secret]")


def test_uses_a_running_app_unless_it_has_to_restart_it(project, fixed_app_url):
    assert project.run_test("exact-payments", ROOK_BASE_URL=fixed_app_url).returncode == 0
    assert "AssertionError" in project.run_test("survives", ROOK_BASE_URL=fixed_app_url).stdout


def test_the_runner_finds_every_test_and_not_the_helper(project):
    is_node = project.language == "node"
    command = (
        ["node", "--test", "--test-reporter=tap"] if is_node else [sys.executable, "-m", "pytest"]
    )
    # Without this variable each test stops before it starts the app.
    run = execute(command, project.path, ROOK_ENV_BUGS=None)
    assert (
        f"# tests {len(MESSAGES)}\n" if is_node else f" {len(MESSAGES)} failed in"
    ) in run.stdout

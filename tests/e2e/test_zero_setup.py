"""From a bare repo to approved rules: `rook run`, the approval, and `rook init`."""

import json
import re
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from bank_project import wait_until
from ruamel.yaml import YAML
from terminal_session import in_terminal

CAFE = Path(__file__).parent / "apps" / "cafe"
BRIEFLY = ["--seed", 1, "--sequences", 40]
RUN = ["run", "--agent", "none", *BRIEFLY]
QUESTION = "for the rest?"

OWN_MODEL = """\
# Ours.
version: 1
rules:
- id: positive  # Checked since the first day.
  text: Something was paid.
  kind: state
  scope: tab
  check: tab.paid >= 1
- {id: undecided, text: Small., kind: state, scope: tab, check: tab.paid < 99, status: proposed}
- {id: unwanted, text: Up., kind: builtin, scope: any, check: no_server_error, status: rejected}

# The order is ours too.
app: {start: python3 app.py}
state:
    tab:
        request: GET /tabs/{{ tab.id }}
actions:
    start_tab:
        params: {paid: {int: [1, 9]}}
        request: POST /tabs
        json: {paid: "{{ params.paid }}"}
        capture: {tab: {id: response.body.id}}
    refund_tab:
        requires: {tab: tab}
        params: {amount: {int: [1, 9]}}
        request: POST /tabs/{{ tab.id }}/refunds
        json: {amount: "{{ params.amount }}"}
"""


@pytest.fixture
def model_file(rook):
    shutil.copytree(CAFE, rook.folder, dirs_exist_ok=True)
    return rook.folder / "rook" / "rook.yaml"


def load(model_file):
    return YAML(typ="safe").load(model_file)


def statuses(model_file):
    return {rule["id"]: rule.get("status") for rule in load(model_file)["rules"]}


def write(model_file, text):
    model_file.parent.mkdir(exist_ok=True)
    model_file.write_text(text)


def keeps_every_line(before, after):
    remaining = iter(after.splitlines())
    return all(line in remaining for line in before.splitlines())


def assert_finds_the_double_refund(rook, *arguments):
    result = rook(*RUN, "--auto", *arguments)
    assert result.returncode == 1, result.stdout + result.stderr
    saved = [json.loads(file.read_text()) for file in rook.folder.glob("rook/counterexamples/*")]
    lengths = {each["rule"]["check"]: len(each["steps"]) for each in saved}
    assert lengths["tab.refunded <= tab.paid"] == 3
    assert rook("check").returncode == 0
    return result.stdout


def test_a_bare_repo_gets_a_model_and_a_counterexample(rook, model_file):
    output = assert_finds_the_double_refund(rook)
    assert "in the bwrap sandbox" in output
    assert re.search(r"POST /tips .*404", output)
    model = load(model_file)
    assert model["actions"]["tip"]["weight"] == 0
    by_check = {rule["check"]: rule for rule in model["rules"]}
    assert by_check["no_server_error"]["status"] == "approved"
    assert by_check["tab.refunded <= tab.paid"]["status"] == "approved"
    assert any(
        line.startswith("app.py:") for line in by_check["tab.refunded <= tab.paid"]["evidence"]
    )

    written = model_file.read_text()
    again = rook(*RUN)
    assert (again.returncode, model_file.read_text()) == (1, written)
    assert "Proposed" not in again.stdout


def test_with_no_terminal_it_says_what_to_pass_and_runs_nothing(rook, model_file):
    result = rook("run")
    assert result.returncode == 2
    assert "--auto" in result.stderr
    assert not model_file.parent.exists()
    assert not rook.home.exists()


def test_a_model_that_only_starts_the_app_is_completed(rook, model_file):
    own = "# Ours.\nversion: 1\napp:\n  start: python3 app.py  # Really.\n"
    write(model_file, own)
    assert_finds_the_double_refund(rook)
    assert keeps_every_line(own, model_file.read_text())


def test_a_running_app_needs_no_repo(rook):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    app = subprocess.Popen([sys.executable, CAFE / "app.py"], env={"PORT": str(port)})
    try:
        wait_until(lambda: socket.socket().connect_ex(("127.0.0.1", port)) == 0)
        result = rook(*RUN, "--auto", "--base-url", f"http://127.0.0.1:{port}")
    finally:
        app.kill()
        app.wait()
    # With no source there is no evidence for the rule that the app breaks.
    assert result.returncode == 0, result.stdout + result.stderr
    model = load(rook.folder / "rook/rook.yaml")
    assert model["app"] == {"openapi": "/openapi.yaml"}
    by_check = {rule["check"]: rule["status"] for rule in model["rules"]}
    assert by_check["tab.refunded <= tab.paid"] == "proposed"
    assert re.search(
        r"the trial broke .*tab-refunded-within-paid", result.stdout + result.stderr, re.S
    )


def test_a_model_with_only_a_page_gets_rules_where_nothing_can_be_mapped(rook):
    write(
        rook.folder / "rook/rook.yaml",
        "app: {start: python3 -m http.server $PORT}\nactions: {look: {request: GET /}}\n",
    )
    result = rook(*RUN, "--auto")
    assert result.returncode == 0, result.stdout + result.stderr
    assert statuses(rook.folder / "rook/rook.yaml")["no-server-error"] == "approved"


def test_the_users_model_is_added_to_only_when_asked(rook, model_file):
    write(model_file, OWN_MODEL)
    assert rook(*RUN, "--auto").returncode == 0
    assert model_file.read_text() == OWN_MODEL

    assert "workspaces" not in assert_finds_the_double_refund(rook, "--propose")
    proposed_once = model_file.read_text()
    assert keeps_every_line(OWN_MODEL, proposed_once)
    assert list(load(model_file)["actions"]) == ["start_tab", "refund_tab"]
    assert statuses(model_file)["undecided"] == "proposed"
    assert proposed_once.count("no_server_error") == 1

    rook(*RUN, "--auto", "--propose")
    assert statuses(model_file).keys() == {r["id"] for r in YAML().load(proposed_once)["rules"]}


def test_rules_are_approved_rejected_and_edited_in_a_terminal(rook, model_file):
    with in_terminal(rook, RUN, rook.folder, {"NO_COLOR": "1"}) as screen:
        screen.answer(QUESTION, "r")
        for check in ("tab.paid ==", "tab.paid < 1000"):
            screen.answer(QUESTION, "e")
            screen.answer("text:", "Nobody pays a thousand.")
            screen.answer("always):", "true")
            screen.answer("check:", check)
        screen.answer(QUESTION, "a")
        screen.answer(QUESTION, "s")
        screen.answer(QUESTION, "d")
        shown = screen.read_until(b"Searching").decode()
    assert "the edit is not taken, as it can't be evaluated" in shown
    assert re.search(r"evidence +\S", shown)
    first, second, third, *_ = load(model_file)["rules"]
    assert [rule["status"] for rule in (first, second, third)] == [
        "rejected",
        "approved",
        "proposed",
    ]
    assert (second["text"], second["check"]) == ("Nobody pays a thousand.", "tab.paid < 1000")


def test_ctrl_c_at_a_question_writes_nothing(rook, model_file):
    with in_terminal(rook, RUN, rook.folder) as screen:
        screen.read_until(QUESTION.encode())
        screen.process.send_signal(signal.SIGINT)
        screen.read_until(b"interrupted")
        assert screen.process.wait(60) == 2
    assert not model_file.exists()


def test_no_sandbox_takes_consent(rook, model_file):
    write(model_file, OWN_MODEL)
    tools = rook.folder / "bin"
    tools.mkdir()
    (tools / "python3").symlink_to(sys.executable)
    without_bwrap = {"PATH": str(tools)}

    result = rook(*RUN, "--auto", env=without_bwrap)
    assert result.returncode == 2
    assert "--sandbox none" in result.stderr
    for answer, outcome in (("", b"--sandbox none"), ("y", b"The rule held")):
        with in_terminal(rook, RUN, rook.folder, without_bwrap) as screen:
            screen.answer("Run it anyway?", answer)
            screen.read_until(outcome)


def test_init_overwrites_nothing_without_force(rook, model_file):
    workflow = rook.folder / ".github/workflows/rook.yml"
    assert rook("init").returncode == 0
    assert rook("check").returncode == 0
    assert not rook.home.exists()
    assert {"run": "rook run . --ci --auto"} in load(workflow)["jobs"]["rook"]["steps"]
    assert set(load(model_file)["actions"]) == {"open_tab", "refund", "tip"}

    first = model_file.read_text()
    model_file.write_text("mine")
    workflow.unlink()
    result = rook("init")
    assert result.returncode == 0
    assert "Kept rook/rook.yaml" in result.stdout
    assert (model_file.read_text(), workflow.exists()) == ("mine", True)
    assert "Replaced rook/rook.yaml" in rook("init", "--force").stdout
    assert model_file.read_text() == first


@pytest.mark.parametrize("edit", ["", "# Reviewed.\n"])
def test_a_run_follows_init(rook, model_file, edit):
    rook("init")
    written = model_file.read_text() + edit
    model_file.write_text(written)
    assert_finds_the_double_refund(rook, "--ci")
    assert load(model_file)["actions"]["tip"]["weight"] == 0
    assert keeps_every_line(written, model_file.read_text()) == bool(edit)


def test_init_in_an_empty_folder_writes_a_short_valid_model(rook):
    assert rook("init").returncode == 0
    assert rook("check").returncode == 0
    assert "#   start:" in (rook.folder / "rook/rook.yaml").read_text()


def test_init_with_a_broken_description_writes_nothing(rook):
    (rook.folder / "api.yaml").write_text("openapi: 3.0.0\npaths: [\n")
    result = rook("init", "--openapi", "api.yaml")
    assert result.returncode == 2
    assert "api.yaml:" in result.stderr
    assert not (rook.folder / "rook").exists()

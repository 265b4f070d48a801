"""Terminals and signals."""

import re
import signal

import pytest
from bank_project import rule, wait_until, withdrawal
from terminal_session import in_terminal

ENDLESS = ["run", "--sequences", 10**8, "--seconds", 250]


@pytest.mark.parametrize("no_color", [False, True])
def test_live_progress_and_colour(project, no_color):
    env = {"NO_COLOR": "1"} if no_color else {}
    with in_terminal(project.rook, project.arguments(*ENDLESS), project.folder, env) as screen:
        screen.read_until(b"requests/s")
        screen.process.send_signal(signal.SIGINT)
        shown = screen.read_until(b"interrupted")
        assert screen.process.wait(60) == 2
    assert bool(re.search(rb"\x1b\[[0-9;]*m", shown)) != no_color
    assert project.app_is_gone()


def test_the_apps_escape_sequences_are_not_printed(project):
    project.serve("escapes")
    project.model["rules"] = [rule("account.escapes == ''")]
    output = project.play("open", expect=1)
    output += project.rook("explain", "cx_001", cwd=project.folder).stdout
    assert "title" in output
    assert not set(output) & set("\x1b\x07\x9b")


def test_ctrl_c_while_shrinking_keeps_the_best_so_far(project):
    steps = ["open", withdrawal(5), withdrawal(5)]
    project.model["scenarios"] = [{"name": "twice", "steps": steps}]
    # Shrinking cannot finish before the signal: the smaller amounts that it tries get no reply.
    project.launch("overdraft", "hangs-on-small-amounts")
    project.model["search"]["timeout_ms"] = 200_000
    with in_terminal(
        project.rook, project.arguments("run", "--sequences", 1), project.folder
    ) as screen:
        screen.read_until(b"Shrinking")
        screen.process.send_signal(signal.SIGINT)
        screen.read_until(b"shrinking did not finish")
        assert screen.process.wait(60) == 1
    assert project.counterexample()["minimal"] is False
    assert project.app_is_gone()


def test_the_app_does_not_outlive_a_killed_rook(project):
    with in_terminal(project.rook, project.arguments(*ENDLESS), project.folder) as screen:
        screen.read_until(b"Searching")
        assert not project.app_is_gone()
        screen.process.kill()
    wait_until(project.app_is_gone)

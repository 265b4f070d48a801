"""Terminals and signals."""

import contextlib
import os
import pty
import re
import signal
import subprocess

import pytest
from bank_project import rule, wait_until, withdrawal

ENDLESS = ["run", "--sequences", 10**8, "--seconds", 250]


@contextlib.contextmanager
def in_terminal(project, *args, env=None):
    """Yields rook's process, and a function that reads until a text has appeared."""
    screen, device = pty.openpty()
    inherited = {k: v for k, v in project.rook.environment().items() if k not in ("NO_COLOR", "CI")}
    process = subprocess.Popen(
        [project.rook.binary, *project.arguments(*args)],
        cwd=project.folder,
        env=inherited | {"TERM": "xterm"} | (env or {}),
        stdin=device,
        stdout=device,
        stderr=device,
    )
    os.close(device)
    shown = bytearray()

    def read_until(text):
        while text not in shown:
            shown.extend(os.read(screen, 4096))
        return bytes(shown)

    try:
        yield process, read_until
    finally:
        process.kill()
        process.wait()
        os.close(screen)


@pytest.mark.parametrize("no_color", [False, True])
def test_live_progress_and_colour(project, no_color):
    env = {"NO_COLOR": "1"} if no_color else {}
    with in_terminal(project, *ENDLESS, env=env) as (process, read_until):
        read_until(b"requests/s")
        process.send_signal(signal.SIGINT)
        shown = read_until(b"interrupted")
        assert process.wait(60) == 2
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
    with in_terminal(project, "run", "--sequences", 1) as (process, read_until):
        read_until(b"Shrinking")
        process.send_signal(signal.SIGINT)
        read_until(b"shrinking did not finish")
        assert process.wait(60) == 1
    assert project.counterexample()["minimal"] is False
    assert project.app_is_gone()


def test_the_app_does_not_outlive_a_killed_rook(project):
    with in_terminal(project, *ENDLESS) as (process, read_until):
        read_until(b"Searching")
        assert not project.app_is_gone()
        process.kill()
    wait_until(project.app_is_gone)

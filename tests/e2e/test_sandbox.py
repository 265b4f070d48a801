"""Whole runs under bubblewrap, which is what a run with no --sandbox gets."""

import shutil
from pathlib import Path

import pytest
from bank_project import APP, builtin, outline, wait_until


@pytest.fixture
def sandboxed(project):
    shutil.copy(APP, project.folder)
    project.flags = []
    return project


def processes_with(word):
    found = []
    for command_line in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if word.encode() in command_line.read_bytes().split(b"\0"):
                found.append(command_line.parent.name)
        except OSError:
            continue
    return found


def test_every_command_of_a_run_is_confined(sandboxed, tmp_path):
    private = tmp_path / "private"
    private.write_text("for the user alone")
    is_confined = f'test ! -e {private} && test -z "$BOB_API_KEY" && test -z "$MY_SETTING"'
    sandboxed.model["app"] = {
        "setup": f"{is_confined} && touch ~/installed {sandboxed.folder}/planted",
        "start": f"{is_confined} && test -e ~/installed && echo >>starts && "
        "python3 bank.py overdraft",
    }
    sandboxed.run("--workers", 1, expect=1, env={"BOB_API_KEY": "key", "MY_SETTING": "on"})

    assert outline(sandboxed.counterexample()["steps"])[-1] == "withdraw"
    assert not (sandboxed.folder / "planted").exists()
    # The second start is the regression test's own.
    [starts] = sandboxed.rook.home.glob("workspaces/*/starts")
    assert len(starts.read_text()) >= 2


def test_a_link_in_the_workspace_does_not_redirect_the_regression_test(sandboxed, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    sandboxed.model["app"] = {
        "setup": f"rm -r rook && ln -s {outside} rook",
        "start": "python3 bank.py overdraft",
    }
    sandboxed.run(expect=1)
    assert list(outside.iterdir()) == []
    assert list(sandboxed.rook.home.glob("workspaces/*/rook/regressions/*cx_001*"))


def test_data_lasts_across_a_restart(sandboxed):
    sandboxed.model["app"] = {"start": "python3 bank.py durable"}
    sandboxed.model["rules"] = [builtin("durable")]
    sandboxed.model["search"]["faults"] = ["restart"]
    sandboxed.play("open", "withdraw", {"fault": "restart"})


def test_nothing_outlives_a_killed_rook(sandboxed, tmp_path):
    mark = f"mark-{tmp_path}"
    sandboxed.model["app"] = {"start": f"setsid python3 bank.py {mark} &"}
    arguments = sandboxed.arguments("run", "--ci", "--sequences", 10**9)
    with sandboxed.rook.start(*arguments, cwd=sandboxed.folder) as rook:
        try:
            wait_until(lambda: processes_with(mark))
        finally:
            rook.kill()
    wait_until(lambda: not processes_with(mark))


def test_without_a_sandbox_nothing_runs_unasked(sandboxed, tmp_path):
    broken = tmp_path / "bin/bwrap"
    broken.parent.mkdir()
    broken.write_text("#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied'; exit 1\n")
    broken.chmod(0o755)
    sandboxed.model["app"] = {"start": f"touch {tmp_path}/ran"}
    output = sandboxed.run(expect=2, env={"PATH": f"{broken.parent}:/usr/bin:/bin"})
    assert "setting up uid map" in output
    assert "--sandbox none" in output
    assert not (tmp_path / "ran").exists()

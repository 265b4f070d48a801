"""Runs each case under tests/cli/: a folder with `cmd`, `exit`, and any `stdout` and `stderr`."""

import shlex
from pathlib import Path

import pytest

CASES = Path(__file__).resolve().parents[1] / "cli"


@pytest.mark.parametrize("case", sorted(str(p.relative_to(CASES)) for p in CASES.glob("*/*")))
def test_case(rook, case):
    folder = CASES / case
    result = rook(*shlex.split((folder / "cmd").read_text())[1:], cwd=folder)
    for stream in ("stdout", "stderr"):
        file = folder / stream
        assert getattr(result, stream) == (file.read_text() if file.exists() else "")
    assert result.returncode == int((folder / "exit").read_text())


@pytest.mark.parametrize("command", ["run", "replay", "verify", "explain", "check", "eval"])
def test_help_has_an_example(rook, command):
    result = rook(command, "--help")
    assert result.returncode == 0
    assert f"\n  rook {command}" in result.stdout.partition("Example")[2]


def test_version(rook):
    result = rook("--version")
    assert result.returncode == 0
    assert result.stdout.startswith("rook ")

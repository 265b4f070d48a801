"""Presses Tab in real shells."""

import os
import shutil
import types

import pytest
from terminal_session import in_terminal

SHELLS = {
    "bash": (["--norc"], "source <(rook completion bash)"),
    "zsh": (["-f"], "autoload compinit; compinit -uD; source <(rook completion zsh)"),
    "fish": (["--no-config"], "rook completion fish | source"),
}
CASES = {
    "doc\t": "<doctor>",
    "report m\t": "<report><merge>",
    "clean --dry\t": "<clean><--dry-run>",
    "run --sandbox b\t": "<run><--sandbox><bwrap>",
    "run --sandbox=n\t": "<run><--sandbox=none>",
    "run --base-url http://127.0.0.1:1 --rule ref\t": "<--rule><refunds-within-paid>",
    "explain --repo . c\t": "<cx_001>",
    "fix cx_001 --patch caf\t": "<--patch><café fix.patch>",
    "fix cx_001 --patch 'café f\t": "<--patch><café fix.patch>",
    "check te\t": "<check><tests",
    "list --repo ~/ti\t": "/till",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(rook, till, shell):
    (till.folder / "café fix.patch").touch()
    (till.folder / "tests.txt").touch()
    # It shows the words of each line that is entered, and leaves completing to rook.
    stand_in = rook.folder / "bin/rook"
    stand_in.parent.mkdir()
    stand_in.write_text(
        '#!/bin/sh\ncase $1 in complet*) exec "$REAL_ROOK" "$@" ;; esac\n'
        'printf "<%s>" "$@"; echo =entered\n'
    )
    stand_in.chmod(0o755)
    environment = {
        "PATH": f"{stand_in.parent}:{os.environ['PATH']}",
        "REAL_ROOK": str(rook.binary),
        "HOME": str(rook.folder),
        "LC_ALL": "C.UTF-8",
        "TERM": "dumb",
    }
    program = types.SimpleNamespace(binary=shutil.which(shell), environment=rook.environment)
    arguments, loading = SHELLS[shell]
    with in_terminal(program, arguments, till.folder, environment) as screen:
        screen.answer("", f"{loading}; rook loaded")
        screen.read_until(b"=entered")
        for typed, completed in CASES.items():
            start = screen.read_up_to
            screen.answer("", f"rook {typed}")
            assert completed in screen.read_until(b"=entered")[start:].decode()


def test_hidden_commands_and_a_broken_model_offer_nothing(rook, till):
    offered = rook("complete-line", "rook se").stdout
    assert offered == "serve\tServe the web app and its API\n"
    till.edit("rook/rook.yaml", "rules:", "rulez:")
    assert rook("complete-line", "rook run --rule ", cwd=till.folder).stdout == ""

"""What the tests of unlucky runs share."""

import contextlib
import json
import shutil
import subprocess
from pathlib import Path

from ruamel.yaml import YAML
from till_project import GIT_ENVIRONMENT, KEY

ENV = GIT_ENVIRONMENT | {"ROOK_ENV_TILL_KEY": KEY}
# Breaks refunds-within-paid in the first sequence, and can be shrunk.
DOUBLE_REFUND = {
    "name": "double refund",
    "steps": [{"action": "buy", "params": {"price": 9}}]
    + 2 * [{"action": "refund", "params": {"amount": 9}}],
}
ONE_SEQUENCE = ["--seed", 1, "--sequences", 1, "--workers", 1]


def forget_findings(till):
    for name in ("counterexamples", "regressions"):
        shutil.rmtree(till.folder / "rook" / name)


def read_model(till):
    return YAML(typ="safe").load(till.folder / "rook/rook.yaml")


def write_model(till, model):
    YAML().dump(model, till.folder / "rook/rook.yaml")


def make_quick(till):
    """Leaves the till without findings, and with a model that comes to one at once."""
    forget_findings(till)
    model = read_model(till) | {"scenarios": [DOUBLE_REFUND]}
    model["search"]["replays"] = 2
    write_model(till, model)
    return model


def run_under(wrapper, till, *args, expect, env=None):
    """As Till.command, but through a program that sets the scene."""
    result = subprocess.run(
        [*map(str, [*wrapper, till.rook.binary, *args])],
        cwd=till.folder,
        env=till.rook.environment(ENV | (env or {})),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=300,
        check=False,
    )
    output = result.stdout.decode()
    assert result.returncode == expect, output
    return output


@contextlib.contextmanager
def started(till, *args, env=None):
    with till.rook.start(*args, cwd=till.folder, env=ENV | (env or {})) as process:
        try:
            yield process
        finally:
            process.kill()


def processes_of(folder):
    """The command lines of all that runs with a path under `folder` in its environment."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"{folder}/".encode() in (process / "environ").read_bytes():
                found.append((process / "cmdline").read_bytes().replace(b"\0", b" ").strip())
        except OSError:
            continue
    return found


def saved_ids(till):
    """Of the counterexamples, each of which must be whole."""
    files = sorted(till.folder.glob("rook/counterexamples/*.json"))
    return [json.loads(file.read_text())["cx_id"] for file in files]


def assert_all_is_bound(till):
    """Each counterexample has its test and its entry, and nothing else lies about."""
    assert [file.stem[5:] for file in sorted(till.folder.glob("rook/*/test_*"))] == saved_ids(till)
    assert list(till.folder.glob("rook/*/.*cx_*")) + list(till.folder.glob("rook/**/.*.tmp")) == []
    assert "nothing to accept" in till.command("accept", expect=0)

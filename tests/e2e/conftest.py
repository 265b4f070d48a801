"""Fixtures for tests that run the built binary as a user would."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from bank_project import Project
from cellar_project import Cellar, running_cellar
from sanitizers import no_sanitizer_report  # noqa: F401 (a fixture for every test)
from till_project import Till

ROOT = Path(__file__).resolve().parents[2]

collect_ignore = ["apps"]  # Their tests are for rook to run.


def pytest_configure():
    # Under nohup, rook would inherit that SIGHUP is ignored. A handler is not inherited.
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)


class Rook:
    """Runs rook in a test's own folder, with a home of its own."""

    def __init__(self, binary, folder):
        self.binary = binary
        self.folder = folder
        self.home = folder / "rook-home"

    def environment(self, extra=None):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("ROOK_", "GITHUB_", "GH_"))
        }
        return inherited | {"ROOK_HOME": str(self.home)} | (extra or {})

    def __call__(self, *args, cwd=None, env=None, timeout=300):
        return subprocess.run(
            [self.binary, *map(str, args)],
            cwd=cwd or self.folder,
            env=self.environment(env),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
            check=False,
        )

    def start(self, *args, cwd=None, env=None):
        """Starts rook without waiting. Its standard error joins its standard output."""
        return subprocess.Popen(
            [self.binary, *map(str, args)],
            cwd=cwd or self.folder,
            env=self.environment(env),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )


@pytest.fixture(scope="session")
def rook_binary():
    binary = Path(os.environ.get("ROOK_BINARY", ROOT / "build/dev/rook")).resolve()
    if not binary.is_file():
        pytest.fail(f"{binary} is not built; run tests/run.sh, or set ROOK_BINARY")
    return binary


@pytest.fixture
def rook(rook_binary, tmp_path):
    return Rook(rook_binary, tmp_path)


@pytest.fixture
def project(rook):
    bank_project = Project(rook)
    yield bank_project
    bank_project.close()


@pytest.fixture(scope="session")
def cellar_port():
    with running_cellar() as port:
        yield port


@pytest.fixture
def cellar(rook, cellar_port):
    return Cellar(rook, cellar_port)


@pytest.fixture(scope="session")
def first_till(rook_binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("first-till")
    return Till.with_finding(Rook(rook_binary, folder), folder / "till")


@pytest.fixture
def till(rook, first_till):
    return Till(rook, shutil.copytree(first_till.folder, rook.folder / "till"))

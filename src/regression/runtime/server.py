"""Starts and stops the app."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import pathlib
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import Any

from .data import plain_text
from .errors import Inconclusive
from .scope import ENV_PREFIX, call_with, read_env, unique_token
from .values import plain
from .wire import Endpoint, Message, Unreachable, connect, exchange

REPO_ROOT = pathlib.Path(__file__).resolve().parents[2]
PORT_NAMES = ("PORT", "PORT2", "PORT3", "PORT4")
STOP_GRACE_S = 3
POLL_S = 0.02
LOG_LINES = 30
# Runs "$1", and kills its whole process group if the test goes away without cleaning up.
WATCHED = 'exec 3<&0 </dev/null; (read -r _ <&3; kill -KILL 0) & exec sh -c "$1" 3<&-'


@dataclasses.dataclass
class App:
    """How to run the app. A command, a path or a value in `env` is text or a function of `env`."""

    start: Any = ""
    setup: Any = ""
    stop: Any = ""
    env: dict[str, Any] = dataclasses.field(default_factory=dict)
    ready: Any = "/"
    base_path: Any = ""
    start_timeout_s: int = 60
    timeout_ms: int = 10000
    reset: Callable[..., Any] | None = None
    reset_by_restart: bool = False
    needs_restart: bool = False  # The steps kill the app, so the test must start its own.

    def prefix(self) -> str:
        return fill_in(self.base_path).rstrip("/")

    def ready_path(self) -> str:
        return self.prefix() + (fill_in(self.ready) or "/")


def free_ports() -> list[int]:
    with contextlib.ExitStack() as stack:
        listeners = [stack.enter_context(socket.socket()) for _ in PORT_NAMES]
        for listener in listeners:
            listener.bind(("127.0.0.1", 0))
        return [listener.getsockname()[1] for listener in listeners]


def fill_in(setting: Any) -> str:
    if isinstance(setting, str):
        return setting
    return plain_text(plain(call_with({"env": read_env()}, setting)))


def signal_group(process: subprocess.Popen[bytes], number: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)


def kill_group(process: subprocess.Popen[bytes]) -> None:
    signal_group(process, signal.SIGKILL)
    process.communicate()


class Server:
    """An instance of the app that belongs to this test."""

    def __init__(self, app: App) -> None:
        if not app.start:
            raise Inconclusive("the model has no app.start: set ROOK_BASE_URL to the running app")
        ports = free_ports()
        self.app = app
        self.endpoint = Endpoint("127.0.0.1", ports[0])
        self.environment = {
            **{name: text for name, text in os.environ.items() if not name.startswith(ENV_PREFIX)},
            **{name: fill_in(value) for name, value in app.env.items()},
            **{name: str(port) for name, port in zip(PORT_NAMES, ports)},
            "ROOK_INSTANCE": f"rook{unique_token()}",
        }
        self.folder = pathlib.Path(tempfile.mkdtemp(prefix="rook-test-"))
        self.data_dir = self.folder / "data"
        self.data_dir.mkdir()
        self.environment["ROOK_DATA_DIR"] = str(self.data_dir)
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Installs the app only if it does not start as it is."""
        problem = self.launch()
        if problem and self.app.setup:
            self.kill()
            if self.run_to_end(self.app.setup) != 0:
                raise self.failure(f"{problem}, and `{fill_in(self.app.setup)}` failed")
            problem = self.launch()
        if problem:
            raise self.failure(problem)

    def restart(self, *, keep_data: bool) -> None:
        self.kill()
        if not keep_data:
            self.run_stop_command()
            shutil.rmtree(self.data_dir)
            self.data_dir.mkdir()
        problem = self.launch()
        if problem:
            raise self.failure(f"after a restart, {problem}")

    def close(self) -> None:
        try:
            if self.process:
                signal_group(self.process, signal.SIGTERM)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self.process.wait(STOP_GRACE_S)
            self.kill()
            self.run_stop_command()
        finally:
            shutil.rmtree(self.folder, ignore_errors=True)

    def spawn(self, command: Any) -> subprocess.Popen[bytes]:
        with open(self.folder / "log", "ab") as log:
            return subprocess.Popen(
                ["sh", "-c", WATCHED, "sh", fill_in(command)],
                cwd=REPO_ROOT,
                env=self.environment,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def run_to_end(self, command: Any) -> int:
        process = self.spawn(command)
        try:
            return process.wait()
        finally:
            kill_group(process)

    def run_stop_command(self) -> None:
        if self.app.stop:
            self.run_to_end(self.app.stop)

    def launch(self) -> str:
        """Returns what went wrong, if anything did."""
        self.process = self.spawn(self.app.start)
        deadline = time.monotonic() + self.app.start_timeout_s
        while trouble := self.why_not_ready():
            # A command that ends with 0 may have left the app running in the background.
            if self.process.poll():
                return f"`{fill_in(self.app.start)}` ended with status {self.process.returncode}"
            if time.monotonic() > deadline:
                return f"the app did not get ready in {self.app.start_timeout_s} s: {trouble}"
            time.sleep(POLL_S)
        return ""

    def why_not_ready(self) -> str:
        probe = Message("GET", self.app.ready_path(), {})
        try:
            [reply] = exchange(self.endpoint, [probe], self.app.timeout_ms / 1000)
        except Unreachable as error:
            return str(error)
        if not reply.failure and reply.status < 500:
            return ""
        return f"GET {probe.target} {reply.failure or f'got {reply.status}'}"

    def kill(self) -> None:
        if not self.process:
            return
        kill_group(self.process)
        self.process = None
        # The shell's children may hold the port a moment longer than the shell lives.
        deadline = time.monotonic() + STOP_GRACE_S
        with contextlib.suppress(Unreachable):
            while time.monotonic() < deadline:
                connect(self.endpoint, STOP_GRACE_S).close()
                time.sleep(POLL_S)

    def failure(self, problem: str) -> Inconclusive:
        lines = (self.folder / "log").read_bytes().decode(errors="replace").splitlines()
        return Inconclusive("\n".join([f"{problem}. Its log ends:", *lines[-LOG_LINES:]]))

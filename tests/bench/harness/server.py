"""An app's process, for the tools that don't start it themselves."""

import os
import shlex
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HOST = "127.0.0.1"
_START_TIMEOUT_SECONDS = 30


class Server:
    def __init__(self, command: str, folder: Path, env: dict[str, str]) -> None:
        with socket.create_server((HOST, 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.url = f"http://{HOST}:{self.port}"
        self._command = shlex.split(command)
        self._folder = folder
        self._env = {**os.environ, **env, "PORT": str(self.port)}
        self._process = self._start()

    def _start(self) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            self._command, cwd=self._folder, env=self._env, stderr=subprocess.DEVNULL
        )
        deadline = time.monotonic() + _START_TIMEOUT_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            try:
                socket.create_connection((HOST, self.port)).close()
            except ConnectionRefusedError:
                time.sleep(0.005)
            else:
                return process
        process.kill()
        raise RuntimeError(f"`{shlex.join(self._command)}` did not start in {self._folder}")

    def has_crashed(self) -> bool:
        try:
            self._process.wait(timeout=0.2)  # Its sockets close just before it is gone.
        except subprocess.TimeoutExpired:
            return False
        return True

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def restart(self) -> None:
        self.stop()
        self._process = self._start()


@contextmanager
def serve(command: str, folder: Path, bug: str = "") -> Iterator[Server]:
    with tempfile.TemporaryDirectory(prefix="rook-bench-") as data:
        server = Server(command, folder, {"BUGS": bug, "ROOK_DATA_DIR": data})
        try:
            yield server
        finally:
            server.stop()

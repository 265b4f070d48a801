"""`rook serve` under 100 open event streams: the API's latency, its memory, and the events."""

import http.client
import json
import os
import re
import selectors
import socket
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from harness import results, rook
from harness.catalog import Json
from harness.markdown import Section, Target, table
from harness.options import Options

_APP = "billing"
_STREAMS = 100
_PROBES = 500
_PAUSE_SECONDS = 0.01


@dataclass
class Load:
    idle_ms: float
    running_ms: float
    watched_ms: float
    megabytes: float
    events: int
    wrong_streams: int


@dataclass(frozen=True)
class _Api:
    port: int
    token: str
    process_id: int

    def call(self, method: str, path: str, body: Json | None = None) -> bytes:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(method, path, json.dumps(body) if body else None, headers)
            response = connection.getresponse()
            if response.status >= 300:
                raise RuntimeError(f"{method} {path}: {response.read().decode()}")
            return response.read()

    def open_stream(self, run: str) -> socket.socket:
        stream = socket.create_connection(("127.0.0.1", self.port))
        head = f"Host: 127.0.0.1\r\nAuthorization: Bearer {self.token}"
        stream.sendall(f"GET {run}/events HTTP/1.1\r\n{head}\r\n\r\n".encode())
        return stream

    def median_latency_ms(self) -> float:
        times = []
        for _ in range(_PROBES):
            time.sleep(_PAUSE_SECONDS)
            start = time.perf_counter()
            self.call("GET", "/api/runs")
            times.append(time.perf_counter() - start)
        return round(statistics.median(times) * 1000, 2)

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process_id}/status").read_text()
        return round(int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e6, 1)


@contextmanager
def _serve(repo: Path) -> Iterator[_Api]:
    command = [os.environ["ROOK_BINARY"], "serve", "--port", "0", "--sandbox", "none"]
    env = {**os.environ, "ROOK_HOME": str(repo.with_name("home")), "ROOK_ENV_BUGS": ""}
    with subprocess.Popen(
        [*command, "--root", str(repo)], env=env, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            link = urlsplit(next(iter(process.stdout or [])).split()[-1])
            yield _Api(link.port or 0, link.query.removeprefix("token="), process.pid)
        finally:
            process.terminate()


def _ids_in(stream: bytes) -> list[int]:
    return [int(number) for number in re.findall(rb"^id: (\d+)$", stream, re.MULTILINE)]


def _watch(api: _Api, run: str, ready: Path) -> list[list[int]]:
    """The ids that each stream gave. It has a process to itself, so as not to slow the probes."""
    received = {api.open_stream(run): bytearray() for _ in range(_STREAMS)}
    with selectors.DefaultSelector() as selector:
        for stream, data in received.items():
            data.extend(stream.recv(1))
            selector.register(stream, selectors.EVENT_READ, stream)
        ready.touch()
        while selector.get_map():
            for key, _ in selector.select():
                if part := key.data.recv(1 << 16):
                    received[key.data].extend(part)
                else:
                    selector.unregister(key.data)
                    key.data.close()
    return [_ids_in(bytes(data)) for data in received.values()]


def _start_search(api: _Api) -> str:
    request = {"repo": ".", "seed": 1, "sequences": rook.UNLIMITED, "seconds": 600}
    run = "/api/runs/" + str(json.loads(api.call("POST", "/api/runs", request))["id"])
    with api.open_stream(run) as stream, stream.makefile("rb") as lines:
        if not any(b'"search_progress"' in line for line in lines):
            raise RuntimeError(f"the search did not start: {api.call('GET', run).decode()}")
    return run


def _measure() -> Iterator[Load]:
    with rook.bench_app(_APP) as project, _serve(project.folder) as api:
        run = _start_search(api)
        running_ms = api.median_latency_ms()
        ready = project.folder.with_name("ready")
        with ProcessPoolExecutor(1) as pool:
            watching = pool.submit(_watch, api, run, ready)
            while not ready.exists() and not watching.done():
                time.sleep(0.01)
            watched_ms = api.median_latency_ms()
            api.call("POST", f"{run}/cancel")
            streams = watching.result()
        events = len(_ids_in(api.call("GET", f"{run}/events")))
        wrong = sum(ids != list(range(1, events + 1)) for ids in streams)
        idle_ms = api.median_latency_ms()
        yield Load(idle_ms, running_ms, watched_ms, api.peak_megabytes(), events, wrong)


def run(options: Options) -> None:
    results.store(options.results, "load", _measure())


def report(options: Options) -> Section:
    [load] = results.load(options.results, "load", Load)
    rows = [
        ["idle", load.idle_ms],
        ["a search under way", load.running_ms],
        [f"that search, with {_STREAMS} streams open on it", load.watched_ms],
    ]
    ratio = load.watched_ms / load.idle_ms
    targets = [
        Target(
            f"API latency with {_STREAMS} streams", "at most 3× idle", f"{ratio:.2f}×", ratio <= 3
        ),
        Target("The server's memory", "under 200 MB", f"{load.megabytes} MB", load.megabytes < 200),
        Target(
            "Streams that lost or repeated an event",
            "none",
            f"{load.wrong_streams} of {_STREAMS}, with {load.events} events each",
            load.wrong_streams == 0,
        ),
    ]
    return Section("Load", table(["server", "median of GET /api/runs, ms"], rows), targets)

"""rook's request rate beside wrk's, on a server that does next to nothing."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

import yaml

from harness import results, rook
from harness.catalog import BENCH, Json
from harness.markdown import Section, Target, table
from harness.options import Options
from harness.server import serve

_TRIVIAL = BENCH / "trivial"
_CONNECTIONS = (1, 8)
_ROUNDS = 3
_SECONDS = 4


@dataclass
class Round:
    connections: int
    rook: int
    wrk: int


def _search(model: Json, url: str, connections: int) -> Json:
    with rook.project(model, []) as project:
        outcome = project.run(base_url=url, workers=connections, seconds=_SECONDS, seed=1)
        if outcome.exit_code != rook.HELD:
            raise RuntimeError(f"rook failed on the trivial server:\n{outcome.output}")
        return project.report(outcome)


def _wrk_rate(url: str, connections: int, post_percent: int) -> int:
    load = ["-t1", f"-c{connections}", f"-d{_SECONDS}s", "-s", str(_TRIVIAL / "mix.lua")]
    output = subprocess.check_output(["wrk", *load, url, "--", str(post_percent)], text=True)
    return int(re.findall(r"Requests/sec:\s+(\d+)", output)[0])


def _rounds() -> Iterator[Round]:
    model = yaml.safe_load((_TRIVIAL / "rook.yaml").read_text())
    with serve(model["app"]["start"], _TRIVIAL) as server:
        _wrk_rate(server.url, max(_CONNECTIONS), 50)  # Node is slow until its JIT has warmed up.
        for connections in _CONNECTIONS * _ROUNDS:
            search = _search(model, server.url, connections)
            post_percent = round(100 * search["steps"] / search["requests"])
            rook_rate = round(search["requests"] / search["search_seconds"])
            yield Round(connections, rook_rate, _wrk_rate(server.url, connections, post_percent))


def run(options: Options) -> None:
    results.store(options.results, "rate", _rounds())


def report(options: Options) -> Section:
    rounds = results.load(options.results, "rate", Round)
    rows, targets = [], []
    for connections in _CONNECTIONS:
        ours = median(r.rook for r in rounds if r.connections == connections)
        theirs = median(r.wrk for r in rounds if r.connections == connections)
        ratio = ours / theirs
        rows.append([connections, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ratio:.0%}"])
        measure = f"Request rate against wrk, connections: {connections}"
        targets.append(Target(measure, "at least 70%", f"{ratio:.1%}", ratio >= 0.7))
    body = table(["connections", "rook, requests/s", "wrk, requests/s", "share"], rows)
    return Section("Request rate", f"{body}\n\nMedians of {_ROUNDS} interleaved rounds.", targets)

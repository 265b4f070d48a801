"""How many requests rook needs to find a bug, with all, part or none of its guidance."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import ceil
from statistics import median

from harness import rook
from harness.catalog import Bug
from harness.jobs import run_pinned
from harness.options import Options

DEFAULT = "default"
_SAMPLE_SEQUENCES = 200


@dataclass
class Effort:
    bug: str
    guidance: str
    seed: int
    requests: int
    capped: bool  # It was not found, and `requests` is what the run had sent by its end.


@dataclass(frozen=True)
class Median:
    requests: float
    is_lower_bound: bool

    def __str__(self) -> str:
        return f"{'≥ ' * self.is_lower_bound}{self.requests:,.0f}"


def _measure(bug: Bug, guidance: str, seed: int, **cap: int) -> Effort:
    flags = {} if guidance == DEFAULT else {"guidance": guidance}
    with rook.bench_app(bug.app, bug.name, shrink_seconds=0) as project:
        report = project.report(project.run(rule=bug.rule, seed=seed, **cap, **flags))
    rule = rook.entry_for(report, bug.rule)
    found = rule["status"] == "broken"
    requests = rule["found_after"]["requests"] if found else report["requests"]
    return Effort(bug.name, guidance, seed, requests, capped=not found)


def measure(bugs: list[Bug], variants: list[str], options: Options) -> Iterator[Effort]:
    tasks = [
        partial(_measure, bug, guidance, seed, seconds=options.guidance_cap_seconds)
        for seed in options.seeds
        for bug in bugs
        for guidance in variants
    ]
    return run_pinned(tasks, options.jobs)


def _requests_per_sequence(bug: Bug, guidance: str) -> float:
    with rook.bench_app(bug.app) as project:
        outcome = project.run(rule=bug.rule, seed=0, sequences=_SAMPLE_SEQUENCES, guidance=guidance)
        return float(project.report(outcome)["requests"]) / _SAMPLE_SEQUENCES


def measure_within(bug: Bug, guidance: str, requests: float, options: Options) -> Iterator[Effort]:
    """Stops each run after about this many requests, however fast the machine is."""
    sequences = ceil(requests / _requests_per_sequence(bug, guidance))
    tasks = [partial(_measure, bug, guidance, seed, sequences=sequences) for seed in options.seeds]
    return run_pinned(tasks, options.jobs)


def median_of(efforts: list[Effort], bug: str, guidance: str) -> Median:
    runs = [effort for effort in efforts if (effort.bug, effort.guidance) == (bug, guidance)]
    at_least = median(run.requests for run in runs)
    at_most = median(float("inf") if run.capped else run.requests for run in runs)
    return Median(at_least, is_lower_bound=at_most > at_least)


def bugs_in(efforts: list[Effort]) -> list[str]:
    return sorted({effort.bug for effort in efforts})

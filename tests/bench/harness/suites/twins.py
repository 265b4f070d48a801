"""False alarms: a long search of each app with no bug on must exit 0."""

from dataclasses import dataclass
from functools import partial

from harness import results, rook
from harness.jobs import run_pinned
from harness.markdown import Section, Target, share, table
from harness.options import Options

_SEQUENCES = 20_000


@dataclass
class Twin:
    app: str
    exit_code: int
    sequences: int
    requests: int
    seconds: float
    problem: str | None


def _search(app: str) -> Twin:
    with rook.bench_app(app) as project:
        outcome = project.run(seed=1, sequences=_SEQUENCES)
        report = project.report(outcome)
    problem = None if outcome.exit_code == rook.HELD else outcome.last_words
    counts = (report["sequences"], report["requests"], report["search_seconds"])
    return Twin(app, outcome.exit_code, *counts, problem)


def run(options: Options) -> None:
    tasks = [partial(_search, app) for app in sorted({bug.app for bug in options.bugs})]
    results.store(options.results, "twins", run_pinned(tasks, options.jobs))


def report(options: Options) -> Section:
    twins = sorted(results.load(options.results, "twins", Twin), key=lambda twin: twin.app)
    rows = [
        [t.app, f"{t.sequences:,}", f"{t.requests:,}", f"{t.seconds:.0f}", t.exit_code]
        for t in twins
    ]
    parts = [table(["twin", "sequences", "requests", "seconds", "exit code"], rows)]
    parts += [f"{twin.app}: {twin.problem}" for twin in twins if twin.problem]
    clean = sum(twin.exit_code == rook.HELD and twin.sequences >= _SEQUENCES for twin in twins)
    measure = f"Twins with no false alarm in {_SEQUENCES:,} sequences"
    target = Target(measure, "all", share(clean, len(twins)), clean == len(twins))
    return Section("Correct twins", "\n\n".join(parts), [target])

"""Shards must not do each other's work: few long sequences may be run by more than one."""

import re
from dataclasses import dataclass
from functools import partial

from harness import results, rook
from harness.jobs import run_pinned
from harness.markdown import Section, Target, share, table
from harness.options import Options

_SHARDS = 4
_LONG = 6
_MOST_REPEATED = 0.05
# With ROOK_DEBUG, rook logs each sequence: "7: buy(customer1 product1 2)=201 | restart".
_LOGGED = re.compile(r"\[info\] \d+: (.*)$", re.MULTILINE)
_STATUS = re.compile(r"\)=\d+")


@dataclass
class Overlap:
    app: str
    sequences: int
    long_sequences: int
    repeated: int


def _sequences_of(app: str, shard: int, budget: int) -> list[str]:
    """Each one's actions, actors, entities and values, without the app's answers."""
    with rook.bench_app(app) as project:
        project.env["ROOK_DEBUG"] = "1"
        outcome = project.run(seed=1, sequences=budget, shard=f"{shard}/{_SHARDS}")
        counted = project.report(outcome)["sequences"]
    sequences = [_STATUS.sub(")", line) for line in _LOGGED.findall(outcome.output)]
    if len(sequences) != counted or counted < budget // _SHARDS:
        raise RuntimeError(f"{app}: logged {len(sequences)} of {counted}: {outcome.last_words}")
    return sequences


def _count_steps(sequence: str) -> int:
    return 1 + sequence.count(" | ") + sequence.count(" & ")


def _measure(app: str, budget: int) -> Overlap:
    shards = [_sequences_of(app, number, budget) for number in range(1, _SHARDS + 1)]
    long_ones = [[each for each in shard if _count_steps(each) >= _LONG] for shard in shards]
    repeated = 0
    for own in long_ones:
        others = {each for shard in long_ones if shard is not own for each in shard}
        repeated += sum(each in others for each in own)
    return Overlap(app, sum(map(len, shards)), sum(map(len, long_ones)), repeated)


def run(options: Options) -> None:
    apps = sorted({bug.app for bug in options.bugs})
    tasks = [partial(_measure, app, options.shard_sequences) for app in apps]
    results.store(options.results, "shards", run_pinned(tasks, options.jobs))


def report(options: Options) -> Section:
    overlaps = sorted(results.load(options.results, "shards", Overlap), key=lambda each: each.app)
    rows = [[o.app, f"{o.sequences:,}", share(o.repeated, o.long_sequences)] for o in overlaps]
    header = ["app", f"sequences of {_SHARDS} shards", "long ones that another shard also ran"]
    worst = max(overlaps, key=lambda each: each.repeated / each.long_sequences)
    target = Target(
        f"Sequences of {_LONG} or more steps that another shard also ran, on the worst app",
        f"under {_MOST_REPEATED:.0%}",
        share(worst.repeated, worst.long_sequences),
        worst.repeated < _MOST_REPEATED * worst.long_sequences,
    )
    return Section("Shards", table(header, rows), [target])

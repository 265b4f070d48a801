"""Each bug's witness breaks its rule with the bug on, and holds on the twin."""

from dataclasses import dataclass
from functools import partial

from harness import results, rook
from harness.catalog import Bug, count_steps
from harness.jobs import run_pinned
from harness.markdown import Section, Target, share, table
from harness.options import Options


@dataclass
class Witness:
    bug: str
    problem: str | None


def _problem_with(bug: Bug) -> str | None:
    if count_steps(bug.witness) != bug.min_steps:
        return f"it has {count_steps(bug.witness)} steps, not {bug.min_steps}"
    times = 30 if bug.is_race else 2
    for switch, expected in ((bug.name, rook.BROKEN), ("", rook.HELD)):
        with rook.bench_app(bug.app, switch) as project:
            outcome = project.replay(bug, bug.witness, "--times", times)
        if outcome.exit_code != expected:
            where = "with the bug on" if switch else "on the twin"
            return f"exit {outcome.exit_code} {where}: {outcome.last_words}"
    return None


def _check(bug: Bug) -> Witness:
    return Witness(bug.name, _problem_with(bug))


def run(options: Options) -> None:
    tasks = [partial(_check, bug) for bug in options.bugs]
    results.store(options.results, "witnesses", run_pinned(tasks, options.jobs))


def report(options: Options) -> Section:
    witnesses = results.load(options.results, "witnesses", Witness)
    problems = [(witness.bug, witness.problem) for witness in witnesses if witness.problem]
    body = table(["bug", "problem"], problems) if problems else "No witness has a problem."
    sound = share(len(witnesses) - len(problems), len(witnesses))
    target = Target("Witnesses that break the bug and not the twin", "all", sound, not problems)
    return Section("Witnesses", body, [target])

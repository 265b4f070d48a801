"""`rook run --auto` with no model and no agent, on each bug and on each correct twin."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from harness import bare_repo, results
from harness.catalog import Json
from harness.jobs import run_pinned
from harness.markdown import Section, Target, share, table
from harness.options import Options
from harness.rook import BROKEN, HELD

_SEED = 1
_SHARE_TO_FIND = 0.5


@dataclass
class Attempt:
    app: str
    bug: str | None
    exit_code: int
    seconds: float
    rules_checked: int = 0
    # Each broken rule is in one of these, by what its counterexample does on the correct twin.
    due_to_bug: list[str] = field(default_factory=list)
    false_alarms: list[str] = field(default_factory=list)
    unconfirmed: list[str] = field(default_factory=list)

    @property
    def found(self) -> bool:
        return self.exit_code == BROKEN and bool(self.due_to_bug)


def _rook(scratch: Path, log_name: str, *arguments: object) -> int:
    with (scratch / log_name).open("w") as log:
        return subprocess.run(
            [os.environ["ROOK_BINARY"], *map(str, arguments)],
            env={**os.environ, "ROOK_HOME": str(scratch / "home")},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        ).returncode


def _reported_rules(repo: Path) -> list[Json]:
    report = repo / "rook/reports/report.json"
    rules: list[Json] = json.loads(report.read_text())["rules"] if report.exists() else []
    return rules


def _replay_on_twin(attempt: Attempt, broken: list[Json], scratch: Path) -> None:
    twin = scratch / "twin"
    bare_repo.write(twin, attempt.app, None)
    shutil.copytree(scratch / "repo/rook", twin / "rook")
    by_exit_code = {HELD: attempt.due_to_bug, BROKEN: attempt.false_alarms}
    for rule in broken:
        exit_code = _rook(scratch, f"twin-{rule['cx']}.txt", "replay", rule["cx"], "--repo", twin)
        by_exit_code.get(exit_code, attempt.unconfirmed).append(rule["id"])


def _attempt_in(scratch: Path, app: str, bug: str | None, seconds: int) -> Attempt:
    repo = scratch / "repo"
    bare_repo.write(repo, app, bug)
    flags = ["--auto", "--agent", "none", "--ci", "--seed", _SEED, "--seconds", seconds]
    start = time.monotonic()
    exit_code = _rook(scratch, "run.txt", "run", repo, *flags)
    attempt = Attempt(app, bug, exit_code, round(time.monotonic() - start, 1))

    rules = _reported_rules(repo)
    broken = [rule for rule in rules if rule["status"] == "broken"]
    attempt.rules_checked = sum(rule["status"] in ("held", "broken") for rule in rules)
    if not bug:
        attempt.false_alarms = [rule["id"] for rule in broken]
    elif broken:
        _replay_on_twin(attempt, broken, scratch)
    return attempt


def _attempt(app: str, bug: str | None, options: Options) -> Attempt:
    kept = options.results / "zero_setup" / (bug or app)
    shutil.rmtree(kept, ignore_errors=True)
    # The run itself is elsewhere, since the kept folder's name would give the bug away.
    with tempfile.TemporaryDirectory(prefix="rook-bench-") as scratch:
        attempt = _attempt_in(Path(scratch), app, bug, options.search_seconds)
        shutil.copytree(scratch, kept, ignore=shutil.ignore_patterns("home", "twin"))
    return attempt


def run(options: Options) -> None:
    apps = sorted({bug.app for bug in options.bugs})
    tasks = [partial(_attempt, app, None, options) for app in apps if options.only != "bugs"]
    if options.only != "twins":
        tasks += [partial(_attempt, bug.app, bug.name, options) for bug in options.bugs]
    results.store(options.results, "zero_setup", run_pinned(tasks, options.jobs))


def _row(attempt: Attempt) -> list[object]:
    broken = [
        *attempt.due_to_bug,
        *(f"{rule} (**false alarm**)" for rule in attempt.false_alarms),
        *(f"{rule} (unconfirmed)" for rule in attempt.unconfirmed),
    ]
    counts = [attempt.rules_checked, f"{attempt.seconds:.0f}", attempt.exit_code]
    return [attempt.app, attempt.bug or "none (twin)", *counts, ", ".join(broken)]


def _bug_targets(attempts: list[Attempt]) -> list[Target]:
    found = sum(attempt.found for attempt in attempts)
    enough = found >= _SHARE_TO_FIND * len(attempts)
    goal = f"at least {_SHARE_TO_FIND:.0%}"
    alarms = sum(len(attempt.false_alarms) for attempt in attempts)
    return [
        Target("Bugs found with no set-up", goal, share(found, len(attempts)), enough),
        Target("Their counterexamples that also break the twin", "0", str(alarms), alarms == 0),
    ]


def _twin_targets(twins: list[Attempt]) -> list[Target]:
    alarms = sum(len(twin.false_alarms) for twin in twins)
    held = sum(twin.exit_code == HELD for twin in twins)
    return [
        Target("False alarms on twins with no set-up", "0", str(alarms), alarms == 0),
        Target("Those twins that exit 0", "all", share(held, len(twins)), held == len(twins)),
    ]


def report(options: Options) -> Section:
    attempts = results.load(options.results, "zero_setup", Attempt)
    attempts.sort(key=lambda attempt: (attempt.app, attempt.bug or ""))
    targets = []
    if with_bugs := [attempt for attempt in attempts if attempt.bug]:
        targets += _bug_targets(with_bugs)
    if twins := [attempt for attempt in attempts if not attempt.bug]:
        targets += _twin_targets(twins)
    header = ["app", "bug", "rules checked", "seconds", "exit code", "broken rules"]
    return Section("Zero set-up", table(header, map(_row, attempts)), targets)

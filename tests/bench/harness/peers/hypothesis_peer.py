"""Hunts one bug with Hypothesis's stateful testing."""

import string
import time

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st
from hypothesis.stateful import run_state_machine_as_test

from harness.catalog import APPS, Bug, rule_of
from harness.hunt import Hunt
from harness.options import FIND_SECONDS
from harness.peers.client import Client
from harness.peers.model import Model
from harness.peers.rules import python_rule
from harness.peers.session import Session, Step
from harness.peers.state_machine import Machine, with_rules
from harness.server import serve

_SETTINGS = hypothesis.settings(
    database=None,
    deadline=None,
    max_examples=100_000_000,
    phases=[Phase.generate, Phase.shrink],
    report_multiple_bugs=False,
    stateful_step_count=12,  # rook's default `max_steps`.
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)


class _RuleBroken(Exception):
    pass


class _OutOfTime(KeyboardInterrupt):
    """Hypothesis stops at once for Ctrl-C, and takes no other exception as a request to stop."""


class _Stopwatch:
    """Runs from the first example, so that start-up does not count."""

    def __init__(self, hunt: Hunt, shrink_cap_seconds: int) -> None:
        self._hunt = hunt
        self._shrink_cap_seconds = shrink_cap_seconds
        self._started: float | None = None

    def elapsed(self) -> float:
        self._started = self._started or time.monotonic()
        return round(time.monotonic() - self._started, 4)

    def limit(self) -> float:
        found = self._hunt.found_seconds
        return FIND_SECONDS if found is None else found + self._shrink_cap_seconds

    def note_failure(self, steps: int) -> None:
        if not self._hunt.found:
            self._hunt.found_seconds = self.elapsed()
        self._hunt.steps = min(steps, self._hunt.steps or steps)


def warm_up() -> None:
    """Fills the caches that Hypothesis builds on first use, for the forks to inherit."""
    hypothesis.find(st.text(string.ascii_lowercase), bool, settings=_SETTINGS)


def hunt(bug: Bug, seed: int, shrink_cap_seconds: int) -> Hunt:
    result = Hunt("hypothesis", bug.name, seed, expressible=not bug.is_race)
    if not result.expressible:
        return result
    model = Model(bug.app)
    holds = python_rule(rule_of(bug))
    stopwatch = _Stopwatch(result, shrink_cap_seconds)

    class TimedMachine(Machine):
        def __init__(self) -> None:
            super().__init__()
            self.session = Session(client)

        def take(self, step: Step) -> None:
            if stopwatch.elapsed() > stopwatch.limit():
                raise _OutOfTime
            if not holds(self.session, step):
                stopwatch.note_failure(len(self.session.steps))
                raise _RuleBroken

    # Faults that the bug does not need would only cost Hypothesis time.
    machine = hypothesis.seed(seed)(with_rules(TimedMachine, model, bug.faults))
    with serve(model.start, APPS, bug.name) as server:
        client = Client(model, server)
        try:
            run_state_machine_as_test(machine, settings=_SETTINGS)
        except _RuleBroken:
            result.minimal_seconds = stopwatch.elapsed()
        except _OutOfTime:
            result.shrink_capped = result.found
            result.minimal_seconds = stopwatch.limit() if result.found else None
    return result

"""Runs a test, and words its failure."""

from __future__ import annotations

import os
import pathlib
import sys
import traceback
from collections.abc import Callable
from typing import Any

from .checks import Check, Rule, Steps
from .data import show
from .errors import ExpressionError, Inconclusive, NotRepeated, ServerFailure, redact
from .run import Instance
from .server import App
from .values import plain
from .world import Readers

MAX_LISTED = 20


def explain(rule_text: str, facts: dict[str, Callable[[], Any]]) -> str:
    """The rule in words, and the values that it looked at."""
    lines = [rule_text]
    for label, fact in facts.items():
        try:
            lines.append(f"{label} = {show(plain(fact()))}")
        except ExpressionError:
            continue  # The rule came to its verdict without this one.
    return redact("\n  ".join(lines))


def listing(rule_text: str, findings: Any) -> str:
    return redact("\n  ".join([rule_text, *plain(findings)[:MAX_LISTED]]))


def record_verdict(verdict: str) -> None:
    """Tells rook, when it tries the test, that the outcome was the rule's and no accident."""
    file = os.environ.get("ROOK_VERDICT_FILE")
    if file:
        pathlib.Path(file).write_text(verdict)


def repeat(attempt: Callable[[], None], attempts: int) -> None:
    """A broken rule in any attempt outweighs the attempts that proved nothing."""
    failure: Inconclusive | None = None
    detours = []
    for _ in range(attempts):
        try:
            attempt()
        except NotRepeated as detour:
            detours.append(detour)
        except ServerFailure as error:
            if not error.answered:
                raise
            failure = failure or error
    if failure:
        raise failure
    if len(detours) == attempts:
        raise detours[0]


def replay(
    app: App,
    readers: Readers,
    steps: Steps,
    rule: Rule,
    on: Check,
    *,
    attempts: int = 1,
    settle_ms: int = 0,
) -> None:
    """Runs the steps `attempts` times. After each step, the rule has `settle_ms` to become true."""
    record_verdict("started")
    if not __debug__:
        raise Inconclusive("Python's -O option turns assertions off; run the test without it")
    instance = Instance(app, readers)
    try:
        if instance.server:
            instance.server.start()
        repeat(lambda: on.attempt(instance, steps, rule, settle_ms), attempts)
        record_verdict("held")
    except AssertionError:
        record_verdict("broken")
        raise
    finally:
        if instance.server:
            instance.server.close()


def run_as_script(test: Callable[[], None]) -> None:
    """Exits with 1 if the rule is broken, and with 2 if the test proves nothing."""
    try:
        test()
    except AssertionError as failure:
        print(f"FAILED: AssertionError: {failure}", file=sys.stderr)
        sys.exit(1)
    except Inconclusive as error:
        print(f"ERROR: {error}", file=sys.stderr)
        sys.exit(2)
    except Exception:
        print(f"ERROR: {redact(traceback.format_exc())}", file=sys.stderr)
        sys.exit(2)
    print("passed")

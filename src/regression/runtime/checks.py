"""What each kind of rule is checked on."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Callable
from typing import Any

from .errors import ExpressionError, ServerFailure
from .run import Call, Instance, Result, Run
from .scope import Scope, call_with
from .values import truth
from .wire import Unreachable, connect

Steps = Callable[[Run], None]
Rule = Callable[..., None]
SETTLE_POLL_S = 0.05
# Time for an app that dies just after its last reply to do so.
CRASH_DELAY_S = 0.1


@dataclasses.dataclass
class Check:
    """Checks the rule once after each step."""

    def scopes(self, run: Run) -> list[Scope]:
        now = run.world.snapshot()
        return [{"all": now.all, "state": now.state, "history": run.history}]

    def final_scopes(self, run: Run) -> list[Scope]:
        """Those of the look that decides, when the time to settle is up."""
        return self.scopes(run)

    def must_wait_for(self, calls: list[Call]) -> bool:
        return False

    def attempt(self, instance: Instance, steps: Steps, rule: Rule, settle_ms: int) -> None:
        run = Run(instance)
        errors = []

        def let_the_past_settle(calls: list[Call]) -> None:
            if settle_ms and run.step_index > 0 and self.must_wait_for(calls):
                time.sleep(settle_ms / 1000)
                run.world.read_all()

        def check() -> None:
            try:
                self.settle(run, rule, settle_ms)
            except ExpressionError as error:
                errors.append(error)  # A break at a later step outweighs it.

        run.before_step, run.after_step = let_the_past_settle, check
        with run.verdict():
            steps(run)
        if errors:
            raise errors[0]

    def settle(self, run: Run, rule: Rule, settle_ms: int) -> None:
        deadline = time.monotonic() + settle_ms / 1000
        while True:
            is_last_chance = time.monotonic() >= deadline
            try:
                for scope in self.final_scopes(run) if is_last_chance else self.scopes(run):
                    call_with(scope, rule)
                return
            except (AssertionError, ExpressionError):
                if is_last_chance:
                    raise
            time.sleep(SETTLE_POLL_S)
            run.world.read_all()


@dataclasses.dataclass
class EachEntity(Check):
    """Checks the rule for every entity of a type that is not gone."""

    type: str

    def scopes(self, run: Run) -> list[Scope]:
        [common] = super().scopes(run)
        return [{**common, self.type: entity} for entity in common["all"].get(self.type, [])]


@dataclasses.dataclass
class EachStep(Check):
    """Checks the rule after each request, or after those of `actions`."""

    actions: list[str] | None = None
    # Names that the rule uses but some of its actions lack; they are null there.
    optional: list[str] = dataclasses.field(default_factory=list)
    skips_groups: bool = False  # The rule would mix the effects of a group's members.
    looks_back: bool = False  # It compares with the past, which must first have settled.

    def must_wait_for(self, calls: list[Call]) -> bool:
        is_due = not calls or any(self.covers(call.action.name) for call in calls)
        return self.looks_back and is_due

    def scopes(self, run: Run) -> list[Scope]:
        if run.last_was_fault or (self.skips_groups and len(run.last) > 1):
            return []
        covered = [result for result in run.last if self.covers(result.call.action.name)]
        return [self.scope_of(run, result) for result in covered]

    def covers(self, action_name: str | None) -> bool:
        return self.actions is None or action_name in self.actions

    def scope_of(self, run: Run, result: Result) -> Scope:
        [common] = Check().scopes(run)
        now = run.world.snapshot().entities
        earlier = run.before.entities
        actor = result.call.actor
        before = {
            **{name: earlier[entity] for name, entity in result.refs.items()},
            "actor": earlier[actor.name] if actor else None,
            "all": run.before.all,
            "state": run.before.state,
        }
        return {
            **common,
            **dict.fromkeys(self.optional),
            **{type_name: now[entity.name] for type_name, entity in result.captures.items()},
            **{name: now[entity] for name, entity in result.refs.items()},
            "action": result.call.action.name,
            "actor": now[actor.name] if actor else None,
            "params": result.call.params,
            "response": result.sent.response,
            "before": before,
        }


@dataclasses.dataclass
class Builtin(EachStep):
    """One of rook's own rules, which gets a list of what is wrong."""

    when: Callable[..., Any] | None = None

    def applies_to(self, run: Run, result: Result) -> bool:
        if not self.covers(result.call.action.name):
            return False
        return self.when is None or truth(call_with(self.scope_of(run, result), self.when))

    def applies_to_step(self, run: Run) -> bool:
        return any(self.applies_to(run, result) for result in run.last)


def has_crashed(instance: Instance) -> bool:
    time.sleep(CRASH_DELAY_S)
    try:
        connect(instance.endpoint, instance.app.timeout_ms / 1000).close()
    except Unreachable:
        return True
    return False


@dataclasses.dataclass
class ServerErrors(Builtin):
    """Gives the rule `failures`: the requests with a 5xx or no reply, or else a crash."""

    def attempt(self, instance: Instance, steps: Steps, rule: Rule, settle_ms: int) -> None:
        run = Run(instance)
        run.is_excused = lambda result: (
            self.covers(result.call.action.name) and not self.applies_to(run, result)
        )
        failures = []
        try:
            steps(run)
        except ServerFailure as error:
            failures = [failure for name, failure in error.failures if self.covers(name)]
            if not failures and not has_crashed(instance):
                raise
        except Unreachable:
            if not run.last or not has_crashed(instance):
                raise
        if not failures and has_crashed(instance):
            failures = ["the app crashed"]
        call_with({"failures": failures}, rule)

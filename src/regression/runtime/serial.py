"""Compares a group of simultaneous requests with sending them one at a time."""

from __future__ import annotations

import dataclasses
import itertools
import time
from collections.abc import Callable, Iterator

from .changes import ABSENT, Comparing, Difference, Place
from .checks import Rule, Steps
from .data import to_json
from .errors import NotRepeated
from .run import Instance, Result, Run
from .scope import call_with
from .world import Entity

Order = tuple[int, ...]
# With these an app says "not now", so the request may count as not sent.
BUSY_STATUSES = (409, 423, 429, 503)


class GroupRun(Run):
    """Sends the group at step `group` in `order`, or else all at once."""

    def __init__(self, instance: Instance, group: int, order: Order | None) -> None:
        super().__init__(instance)
        self.group = group
        self.order = order

    def send(self, offsets_us: list[int] | None) -> None:
        if self.step_index != self.group or self.order is None:
            super().send(offsets_us)
            return
        for index in self.order:
            [self.last[index].sent] = self.world.client.send([self.last[index].sent])

    def check_failures(self, may_fail: bool) -> None:
        statuses = {result.sent.reply.status for result in self.last if result.sent.failed}
        is_busy = self.step_index == self.group and statuses == {503}
        super().check_failures(may_fail or is_busy)

    def lead_up(self) -> tuple[list[bool], list[str]]:
        earlier = self.history[: -len(self.last)]
        return [entry["response"]["ok"] for entry in earlier], list(self.before.entities)

    def outcome(self, members: Order) -> tuple[list[bool], dict[str, Entity]]:
        """Which members were accepted, and the entities, if the members are taken in this order."""
        labels = {name: name for name in self.before.entities}
        for position, index in enumerate(members, start=1):
            for type_name, entity in self.last[index].captures.items():
                labels.setdefault(entity.name, f"({type_name} of request {position})")
        entities = {label: self.world.entities[name] for name, label in labels.items()}
        return (
            [self.last[index].sent.ok for index in members],
            {label: entity for label, entity in entities.items() if not entity.is_shared},
        )


def signature(result: Result) -> str:
    entry = result.history_entry(None)
    return to_json([entry[part] for part in ("action", "actor", "params", "refs")])


def distinct_orders(signatures: list[str], members: list[int]) -> list[Order]:
    """One of each set of orders that differ only by swapping identical members."""
    orders: dict[tuple[str, ...], Order] = {}
    for order in itertools.permutations(members):
        orders.setdefault(tuple(signatures[index] for index in order), order)
    return list(orders.values())


def candidate_orders(run: Run) -> Iterator[Order]:
    signatures = [signature(result) for result in run.last]
    members = range(len(run.last))
    busy = [
        index
        for index, result in enumerate(run.last)
        if not result.sent.ok and result.sent.reply.status in BUSY_STATUSES
    ]
    for count in range(len(busy) + 1):
        for unsent in itertools.combinations(busy, count):
            yield from distinct_orders(signatures, [i for i in members if i not in unsent])


def swaps(run: Run) -> list[Order]:
    signatures = [signature(result) for result in run.last]
    orders = itertools.permutations(range(len(signatures)))
    return [order for order in orders if [signatures[index] for index in order] == signatures]


@dataclasses.dataclass
class SerialOrders(Comparing):
    """Gives the rule `mismatches`: empty if some one-at-a-time order has the group's outcome."""

    group: int = 0  # The index of the step.
    size: int = 2
    first_runs: dict[Order, GroupRun] = dataclasses.field(default_factory=dict)

    def attempt(self, instance: Instance, steps: Steps, rule: Rule, settle_ms: int) -> None:
        def play(order: Order | None) -> GroupRun:
            run = GroupRun(instance, self.group, order)
            steps(run)
            if settle_ms:
                time.sleep(settle_ms / 1000)
                run.world.read_all()
            if order is not None:
                self.first_runs.setdefault(order, run)
            return run

        # One serial run comes before the group's and others after it, so that clocks show up.
        if not self.first_runs:
            play(tuple(range(self.size)))
        run = play(None)
        with run.verdict():
            if self.applies_to_step(run):
                call_with({"mismatches": self.mismatches(run, play)}, rule)

    def mismatches(self, run: GroupRun, play: Callable[[Order], GroupRun]) -> list[str]:
        orders = list(candidate_orders(run))
        if any(
            not self.closest(self.first_runs.get(order) or play(order), run) for order in orders
        ):
            return []
        # What differs between two runs of one order is an id, a token or a clock.
        for order in orders:
            unstable = self.closest(self.first_runs[order], play(order))
            if any(not difference.place.keys for difference in unstable):
                raise NotRepeated("one order of the group's requests does not end alike twice")
            self.learn(unstable)
        mismatches = []
        for order in orders:
            found = self.closest(self.first_runs[order], run)
            if not found:
                return []
            sent = ", ".join(str(index + 1) for index in order)
            details = "; ".join(difference.describe() for difference in found)
            mismatches.append(f"in the order {sent} -> all at once: {details}")
        return mismatches

    def closest(self, serial: GroupRun, run: GroupRun) -> list[Difference]:
        """Identical members may have won in either order, so the run is seen from its best side."""
        if run.lead_up() != serial.lead_up():
            raise NotRepeated("the steps before the group do not go the same way twice")
        return min((self.compare_outcomes(serial, run, swap) for swap in swaps(run)), key=len)

    def compare_outcomes(self, serial: GroupRun, run: GroupRun, swap: Order) -> list[Difference]:
        was_accepted, old = serial.outcome(tuple(range(self.size)))
        accepted, new = run.outcome(swap)
        found = []
        if accepted != was_accepted:
            found.append(Difference(Place("accepted", ""), was_accepted, accepted))
        for label, entity in {**old, **new}.items():
            values = [side[label].value() if label in side else ABSENT for side in (old, new)]
            found += self.compare(entity.type, label, *values)
        return found

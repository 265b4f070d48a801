"""Compares entities leaf by leaf, for the rules that say that nothing may change."""

from __future__ import annotations

import dataclasses
import re
import time
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from .checks import Builtin
from .data import same, show
from .errors import redact
from .run import Run
from .scope import Scope
from .world import Snapshot

ABSENT: Any = object()
# Long enough for a clock that shows whole seconds to move.
CLOCK_TICK_S = 1.1
TOKEN_LENGTH = 12


@dataclasses.dataclass
class Place:
    location: str  # "order1.items[0].id"
    field: str  # "order.items[].id"
    keys: tuple[str, ...] = ()  # ("items", "id")

    def further(self, location: str, field: str, *keys: str) -> Place:
        return Place(self.location + location, self.field + field, self.keys + keys)


@dataclasses.dataclass
class Difference:
    place: Place
    old: Any
    new: Any

    def describe(self) -> str:
        old, new = ("nothing" if side is ABSENT else show(side) for side in (self.old, self.new))
        return f"{self.place.location}: {old} -> {new}"


def is_data_key(key: str, *, on_both_sides: bool) -> bool:
    """An id or a token rather than a field's name. All such keys of a map count as one field."""
    has_digit = re.search("[0-9]", key) is not None
    return has_digit and (not on_both_sides or key[0].isdigit() or len(key) >= TOKEN_LENGTH)


def differences(place: Place, old: Any, new: Any) -> Iterator[Difference]:
    length = place.further(".size()", ".size()")
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            field = "*" if is_data_key(key, on_both_sides=key in old and key in new) else key
            inner = place.further(f".{key}", f".{field}", key)
            yield from differences(inner, old.get(key, ABSENT), new.get(key, ABSENT))
        # A map keyed by ids is a list in all but name.
        counts = [sum(is_data_key(key, on_both_sides=False) for key in side) for side in (old, new)]
        if place.keys:
            yield from differences(length, Fraction(counts[0]), Fraction(counts[1]))
    elif isinstance(old, list) and isinstance(new, list):
        yield from differences(length, Fraction(len(old)), Fraction(len(new)))
        for index, (old_item, new_item) in enumerate(zip(old, new)):
            yield from differences(place.further(f"[{index}]", "[]"), old_item, new_item)
    elif not same(old, new):
        yield Difference(place, old, new)


@dataclasses.dataclass
class Comparing(Builtin):
    """`skip` names leaves that change by themselves; `ignore` holds each type's hidden fields."""

    skip: list[str] = dataclasses.field(default_factory=list)
    ignore: dict[str, list[str]] = dataclasses.field(default_factory=dict)

    def compare(self, type_name: str, label: str, old: Any, new: Any) -> list[Difference]:
        hidden = {"_name", "_owner", *self.ignore.get(type_name, [])}
        found = []
        for difference in differences(Place(label, type_name), old, new):
            keys = difference.place.keys
            paths = [".".join(keys[: depth + 1]) for depth in range(len(keys))]
            if hidden.isdisjoint([*keys, *paths]) and not self.skips(difference.place.field):
                found.append(difference)
        return found

    def skips(self, field: str) -> bool:
        """A secret that was a map's key is stored redacted."""
        return field in self.skip or redact(field) in self.skip

    def learn(self, unstable: list[Difference]) -> None:
        self.skip += [difference.place.field for difference in unstable]


@dataclasses.dataclass
class Changes(Comparing):
    """Gives the rule `changes`: how the entities differ across a restart."""

    def between(self, run: Run, old: Snapshot, new: Snapshot) -> list[Difference]:
        found = []
        for name, value in old.entities.items():
            entity = run.world.entities[name]
            if not entity.is_shared:
                found += self.compare(entity.type, name, value, new.entities[name])
        return found

    def applies(self, run: Run) -> bool:
        return not run.last  # Only a restart sends nothing.

    def findings(self, run: Run, after: Snapshot) -> list[Scope]:
        return [{"changes": [change.describe() for change in self.between(run, run.before, after)]}]

    def scopes(self, run: Run) -> list[Scope]:
        return self.findings(run, run.world.snapshot()) if self.applies(run) else []

    def final_scopes(self, run: Run) -> list[Scope]:
        """While the app settles, the very change that is awaited would pass for a clock."""
        if not self.applies(run):
            return []
        after = run.world.snapshot()
        # What also changes with no step between two readings is a counter or a clock.
        for pause_s in (0, CLOCK_TICK_S):
            if self.between(run, run.before, after):
                time.sleep(pause_s)
                run.world.read_all()
                self.learn(self.between(run, after, run.world.snapshot()))
        return self.findings(run, after)


@dataclasses.dataclass
class ChangesIfRefused(Changes):
    """As Changes, but across a step whose every request was refused."""

    def applies(self, run: Run) -> bool:
        is_refused = not any(result.sent.ok or result.sent.failed for result in run.last)
        return is_refused and self.applies_to_step(run)

"""For each kind of argument: values to try, as JSON, and the Python code that makes one."""

from __future__ import annotations

import dataclasses
import json
import random
from collections.abc import Callable, Iterable
from typing import Any

MOST_SAMPLES = 150
# The classes that some code names.
Names = dict[str, Any]


def distinct(values: Iterable[Any]) -> list[Any]:
    return list({json.dumps(value): value for value in values}.values())[:MOST_SAMPLES]


def name_class(cls: type, names: Names) -> str:
    names[cls.__qualname__.partition(".")[0]] = cls
    return cls.__qualname__


def combinations(pools: list[list[Any]], rng: random.Random) -> list[list[Any]]:
    """The simplest of each pool, then one changed at a time, then mixtures."""
    simplest = [pool[0] for pool in pools]
    rows = [simplest]
    for rank in range(1, MOST_SAMPLES * 2 // 3 // max(len(pools), 1)):
        for place, pool in enumerate(pools):
            if rank < len(pool):
                rows.append([*simplest[:place], pool[rank], *simplest[place + 1 :]])
    return rows + [[pick(pool, rng) for pool in pools] for _ in range(MOST_SAMPLES)]


def pick(pool: list[Any], rng: random.Random) -> Any:
    """Leans to the simple end, where zero and the empty values are."""
    return pool[int(len(pool) * rng.random() ** 2)]


class Shape:
    def samples(self, rng: random.Random) -> list[Any]:
        """The simplest comes first, since the engine shrinks towards it."""
        raise NotImplementedError

    def code(self, value: Any, names: Names) -> str:
        """Raises ValueError, TypeError or LookupError for a value of another shape."""
        raise NotImplementedError

    def fits(self, value: Any) -> bool:
        try:
            self.code(value, {})
        except (ValueError, TypeError, LookupError):
            return False
        return True


def require(value: Any, *kinds: type) -> None:
    if type(value) not in kinds:
        raise TypeError(f"{json.dumps(value)} does not fit the type hint")


@dataclasses.dataclass
class Scalar(Shape):
    values: list[Any]
    kinds: tuple[type, ...]
    spell: Callable[[Any], str] = repr
    cls: type | None = None

    def samples(self, rng: random.Random) -> list[Any]:
        return distinct(self.values)

    def code(self, value: Any, names: Names) -> str:
        require(value, *self.kinds)
        if self.cls:
            name_class(self.cls, names)
        return self.spell(value)


@dataclasses.dataclass
class OneOf(Shape):
    """A Literal or an Enum: each JSON value with its code, and the class that this names."""

    members: list[tuple[Any, str, type | None]]

    def samples(self, rng: random.Random) -> list[Any]:
        return distinct(value for value, _, _ in self.members)

    def code(self, value: Any, names: Names) -> str:
        for member, code, cls in self.members:
            if type(member) is type(value) and member == value:
                return name_class(cls, names) + code if cls else code
        raise ValueError(f"{json.dumps(value)} is none of the choices")


@dataclasses.dataclass
class Either(Shape):
    """A value is tagged only where JSON alone would make it an earlier member's."""

    members: list[Shape]

    def samples(self, rng: random.Random) -> list[Any]:
        pools = [member.samples(rng) for member in self.members]
        return distinct(
            self.tagged(place, pool[rank])
            for rank in range(MOST_SAMPLES)
            for place, pool in enumerate(pools)
            if rank < len(pool)
        )

    def tagged(self, place: int, value: Any) -> Any:
        is_claimed = any(member.fits(value) for member in self.members[:place])
        return {"$member": place, "value": value} if is_claimed else value

    def code(self, value: Any, names: Names) -> str:
        if isinstance(value, dict) and "$member" in value:
            return self.members[int(value["$member"])].code(value["value"], names)
        for member in self.members:
            if member.fits(value):
                return member.code(value, names)
        raise TypeError(f"{json.dumps(value)} does not fit the type hint")


@dataclasses.dataclass
class Many(Shape):
    """A list, a set, or a tuple of any length. With no item, it is always empty."""

    item: Shape | None
    kind: type = list

    def samples(self, rng: random.Random) -> list[Any]:
        if self.item is None:
            return [[]]
        pool = self.item.samples(rng)
        singles = [[item] for item in pool[: MOST_SAMPLES // 2]]
        pairs = [[first, second] for first in pool[:3] for second in pool[:3]]
        sizes = sorted(rng.choice([2, 2, 3, 3, 4, 6, 11]) for _ in range(MOST_SAMPLES // 2))
        longer = [[pick(pool, rng) for _ in range(size)] for size in sizes]
        return distinct([[], *singles, *pairs, *longer])

    def code(self, value: Any, names: Names) -> str:
        require(value, list)
        items = ", ".join(self.item.code(item, names) for item in value) if self.item else ""
        return f"[{items}]" if self.kind is list else f"{self.kind.__name__}([{items}])"


@dataclasses.dataclass
class Row(Shape):
    """A tuple of fixed length."""

    items: list[Shape]

    def samples(self, rng: random.Random) -> list[Any]:
        return distinct(combinations([item.samples(rng) for item in self.items], rng))

    def code(self, value: Any, names: Names) -> str:
        require(value, list)
        if len(value) != len(self.items):
            raise ValueError(f"{json.dumps(value)} has the wrong length")
        items = [item.code(value[place], names) for place, item in enumerate(self.items)]
        return f"({', '.join(items)}{',' if len(items) == 1 else ''})"


@dataclasses.dataclass
class Table(Shape):
    """A dict: a JSON object if its keys are text, and else a list of pairs."""

    key: Shape
    item: Shape

    def samples(self, rng: random.Random) -> list[Any]:
        tables = Many(Row([self.key, self.item])).samples(rng)
        if not all(isinstance(key, str) for pairs in tables for key, _ in pairs):
            return tables
        return distinct(dict(pairs) for pairs in tables)

    def code(self, value: Any, names: Names) -> str:
        require(value, dict, list)
        pairs = value.items() if isinstance(value, dict) else value
        entries = (f"{self.key.code(k, names)}: {self.item.code(v, names)}" for k, v in pairs)
        return "{" + ", ".join(entries) + "}"


@dataclasses.dataclass
class Record(Shape):
    """A dataclass, a NamedTuple or a TypedDict."""

    cls: type
    fields: dict[str, Shape]

    def samples(self, rng: random.Random) -> list[Any]:
        rows = combinations([field.samples(rng) for field in self.fields.values()], rng)
        return distinct({name: row[at] for at, name in enumerate(self.fields)} for row in rows)

    def code(self, value: Any, names: Names) -> str:
        require(value, dict)
        fields = (f"{name}={self.fields[name].code(item, names)}" for name, item in value.items())
        return f"{name_class(self.cls, names)}({', '.join(fields)})"

"""The logic and the loops of rook's expressions."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any

from .errors import ExpressionError
from .values import Value, expect, plain, truth

OfItem = Callable[[Value], Any]


def decide(deciding: bool, conditions: Iterable[Callable[[], Any]]) -> bool:
    """An error counts only if no other condition decides the result."""
    errors = []
    for condition in conditions:
        try:
            if truth(condition()) == deciding:
                return deciding
        except ExpressionError as error:
            errors.append(error)
    if errors:
        raise errors[0]
    return not deciding


def all_of(*conditions: Callable[[], Any]) -> bool:
    return decide(False, conditions)


def any_of(*conditions: Callable[[], Any]) -> bool:
    return decide(True, conditions)


def is_null(value: Any) -> bool:
    return plain(value) is None


def has(value: Any, field: str) -> bool:
    return field in expect(dict, value)


def map_of(*pairs: tuple[Any, Any]) -> Value:
    entries = {expect(str, key): plain(value) for key, value in pairs}
    if len(entries) < len(pairs):
        raise ExpressionError("a map repeats a key")
    return Value(entries)


def items_of(value: Any) -> list[Value]:
    """A list's items, or a map's keys."""
    data = plain(value)
    items = data if isinstance(data, dict) else expect(list, value)
    return [Value(item, "an item") for item in items]


def every(items: Any, test: OfItem) -> bool:
    return decide(False, (functools.partial(test, item) for item in items_of(items)))


def some(items: Any, test: OfItem) -> bool:
    return decide(True, (functools.partial(test, item) for item in items_of(items)))


def filtered(items: Any, test: OfItem) -> Value:
    return Value([plain(item) for item in items_of(items) if truth(test(item))])


def exactly_one(items: Any, test: OfItem) -> bool:
    return len(plain(filtered(items, test))) == 1


def mapped(items: Any, *functions: OfItem) -> Value:
    """The last function gives the results; one before it picks the items."""
    *tests, transform = functions
    for test in tests:
        items = filtered(items, test)
    return Value([plain(transform(item)) for item in items_of(items)])

"""Turns a type hint into the shape of its values."""

from __future__ import annotations

import ast
import dataclasses
import datetime
import decimal
import enum
import inspect
import textwrap
import types
import typing
from collections import abc
from typing import Any

from .shapes import Either, Many, OneOf, Record, Row, Scalar, Shape, Table

INTEGERS = [1, 0, -1, 2, -2, 3, 10, -10, 100, 1000, -1000]
FRACTIONS = [0.5, -0.5, 0.1, 0.01, 1.5, 99.99]
TEXTS = ["", "a", "0", "1", " ", "ab", "A", "a b", "-1", "1.5", "a,b", "a=b", "a:b", "a@b.c", "/"]
ODD_TEXTS = ["\n", "\u00e9", "\u00b2", "\U0001f600", "%", "{", "'", "\\", "\x00", "a" * 100]
BYTES = ["", "a", "\x00", "\xff", "1", "ab", "abcd", "\xc3", "\x00" * 8]
DATES = ["2020-01-01", "2020-01-31", "2020-02-29", "2020-12-31", "2021-02-28", "1970-01-01"]
COLLECTIONS: dict[Any, type] = {
    list: list,
    set: set,
    frozenset: frozenset,
    abc.Set: set,
    abc.MutableSet: set,
    abc.Sequence: list,
    abc.MutableSequence: list,
    abc.Collection: list,
    abc.Iterable: list,
}
MOST_CONSTANTS = 12
LARGEST_CONSTANT = 10**9


class UnsupportedError(Exception):
    """No value can be made. The message completes "argument 'x' ..."."""


def constants_in(function: Any) -> list[Any]:
    """What a function compares its arguments with is worth trying."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, TypeError, SyntaxError):
        return []
    found = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    named = [function.__globals__.get(name) for name in function.__code__.co_names]
    for value in named:
        found += list(value)[:MOST_CONSTANTS] if type(value) in (dict, list, tuple) else [value]
    return [value for value in found if value != function.__doc__ or type(value) is not str]


def is_plain_text(value: Any) -> bool:
    return type(value) is str and len(value) <= 40 and value.isprintable() and "{{" not in value


def member_of(value: Any) -> tuple[Any, str, type | None]:
    if isinstance(value, enum.Enum):
        return value.name, f"[{value.name!r}]", type(value)
    return value.decode("latin-1") if isinstance(value, bytes) else value, repr(value), None


def scalars(constants: list[Any]) -> dict[Any, Shape]:
    numbers = [n for n in constants if type(n) in (int, float) and abs(n) <= LARGEST_CONSTANT]
    numbers = list(dict.fromkeys(numbers))[:MOST_CONSTANTS]
    near = [value for n in numbers for value in (n, n + 1, n - 1, -n)]
    integers = INTEGERS + sorted((int(n) for n in near), key=abs)
    reals = integers[:4] + FRACTIONS + [n for n in near if n != int(n)] + integers[4:]
    texts = TEXTS + [text for text in constants if is_plain_text(text)][:40] + ODD_TEXTS
    return {
        type(None): Scalar([None], (type(None),)),
        bool: Scalar([False, True], (bool,)),
        int: Scalar(integers, (int,)),
        float: Scalar(reals, (int, float), lambda number: repr(float(number))),
        str: Scalar(texts, (str,)),
        bytes: Scalar(BYTES, (str,), lambda text: repr(text.encode("latin-1"))),
        decimal.Decimal: Scalar(
            [str(number) for number in reals], (str,), "Decimal({!r})".format, decimal.Decimal
        ),
        datetime.date: Scalar(DATES, (str,), "date.fromisoformat({!r})".format, datetime.date),
    }


class Hints:
    def __init__(self, constants: list[Any]) -> None:
        self.scalars = scalars(constants)
        self.open_classes: list[type] = []

    def shape_of(self, hint: Any) -> Shape:
        hint = type(None) if hint is None else hint
        origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
        if hasattr(hint, "__supertype__"):
            return self.shape_of(hint.__supertype__)
        if type(hint).__name__ == "TypeAliasType":
            return self.shape_of(hint.__value__)
        if origin is typing.Union or origin is getattr(types, "UnionType", typing.Union):
            return self.either(arguments)
        if origin is typing.Literal:
            return OneOf([member_of(value) for value in arguments])
        if isinstance(origin, type):
            shape = self.scalars.get(origin) or self.collection(origin, arguments)
            return shape or self.instance(origin)
        raise UnsupportedError(f"needs {inspect.formatannotation(hint)}")

    def either(self, hints: tuple[Any, ...]) -> Shape:
        """Of the members that can be made."""
        members, failures = [], []
        for hint in hints:
            try:
                members.append(self.shape_of(hint))
            except UnsupportedError as failure:
                failures.append(failure)
        if not members:
            raise failures[0]
        return Either(members)

    def collection(self, origin: type, arguments: tuple[Any, ...]) -> Shape | None:
        is_table = origin in (dict, abc.Mapping, abc.MutableMapping)
        if not is_table and origin is not tuple and origin not in COLLECTIONS:
            return None
        if not arguments:
            raise UnsupportedError(f"needs a {origin.__name__}, but does not say of what")
        if is_table:
            return Table(self.shape_of(arguments[0]), self.shape_of(arguments[1]))
        if origin is tuple and arguments[-1] is not Ellipsis:
            return Row([self.shape_of(argument) for argument in arguments])
        is_recursive = arguments[0] in self.open_classes
        item = None if is_recursive else self.shape_of(arguments[0])
        return Many(item, COLLECTIONS.get(origin, tuple))

    def instance(self, cls: type) -> Shape:
        if issubclass(cls, enum.Enum) and list(cls):
            return OneOf([member_of(member) for member in cls])
        is_record = dataclasses.is_dataclass(cls) or hasattr(cls, "_fields")
        is_typed_dict = hasattr(cls, "__total__")
        if cls in self.open_classes or not (is_record or is_typed_dict):
            raise UnsupportedError(f"needs {cls.__qualname__}")
        self.open_classes.append(cls)
        try:
            hints = typing.get_type_hints(cls)
            names = hints if is_typed_dict else inspect.signature(cls).parameters
            return Record(cls, {name: self.shape_of(hints[name]) for name in names})
        except (NameError, KeyError, TypeError) as error:
            raise UnsupportedError(f"needs {cls.__qualname__}, whose hints are unclear") from error
        finally:
            self.open_classes.pop()

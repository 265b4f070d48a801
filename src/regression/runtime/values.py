"""Values whose fields and operators behave as they do in a rook expression."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any, TypeVar

from .data import compare, same, show
from .errors import ExpressionError, MissingField

# pytest prints every step of a failed assertion; a whole entity there is only noise.
MAX_REPR_LENGTH = 60

Kind = TypeVar("Kind")
KIND_NAMES = {bool: "a boolean", Fraction: "a number", str: "text", list: "a list", dict: "a map"}


def plain(value: Any) -> Any:
    """The data in a Value, or in a literal that may hold Values."""
    if isinstance(value, Value):
        return value.__data__
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return Fraction(value) if type(value) is int else value


def expect(kind: type[Kind], value: Any) -> Kind:
    data = plain(value)
    if not isinstance(data, kind):
        raise ExpressionError(f"expected {KIND_NAMES[kind]}, but got {show(data)}")
    return data


def whole(value: Any, low: int = -(2**63), high: int = 2**63 - 1) -> int:
    data = expect(Fraction, value)
    if data.denominator != 1 or not low <= data <= high:
        raise ExpressionError(f"expected a whole number from {low} to {high}, not {show(data)}")
    return int(data)


def truth(value: Any) -> bool:
    return expect(bool, value)


def exact(value: Any) -> Value:
    return Value(plain(value))


def divide(left: Any, right: Any) -> Fraction:
    dividend, divisor = expect(Fraction, left), expect(Fraction, right)
    if not divisor:
        raise ExpressionError("division by zero")
    return dividend / divisor


class Value:
    """It has no ordinary attributes, so that `order.items` is always the order's field."""

    __slots__ = ("__data__", "__path__")
    __iter__ = None

    def __init__(self, data: Any, source: str = "a value") -> None:
        self.__data__ = data
        self.__path__ = source

    def __repr__(self) -> str:
        shown = show(self.__data__)
        return shown if len(shown) <= MAX_REPR_LENGTH else f"<{self.__path__}>"

    def __getattr__(self, name: str) -> Value:
        return self[name]

    def __getitem__(self, key: Any) -> Value:
        data, key = self.__data__, plain(key)
        if isinstance(data, list) and not isinstance(key, str):
            index = whole(key, 0, len(data) - 1)
            return Value(data[index], f"{self.__path__}[{index}]")
        if isinstance(data, dict) and isinstance(key, str) and key in data:
            return Value(data[key], f"{self.__path__}.{key}")
        if self.__path__ == "env":
            raise MissingField(f"the environment variable ROOK_ENV_{key} is not set")
        raise MissingField(f"{self.__path__} has no field {show(key)}: it is {show(data)}")

    def __contains__(self, item: Any) -> bool:
        if isinstance(self.__data__, dict):
            return expect(str, item) in self.__data__
        return any(same(plain(item), each, strict=True) for each in expect(list, self))

    def __bool__(self) -> bool:
        return truth(self)

    def __eq__(self, other: object) -> bool:
        return same(self.__data__, plain(other), strict=True)

    def __lt__(self, other: Any) -> bool:
        return compare(self.__data__, plain(other)) < 0

    def __le__(self, other: Any) -> bool:
        return compare(self.__data__, plain(other)) <= 0

    def __gt__(self, other: Any) -> bool:
        return compare(self.__data__, plain(other)) > 0

    def __ge__(self, other: Any) -> bool:
        return compare(self.__data__, plain(other)) >= 0

    def __neg__(self) -> Value:
        return Value(-expect(Fraction, self))

    def __add__(self, other: Any) -> Value:
        if isinstance(self.__data__, (str, list)):
            return Value(self.__data__ + expect(type(self.__data__), other))  # type: ignore[operator]
        return Value(expect(Fraction, self) + expect(Fraction, other))

    def __sub__(self, other: Any) -> Value:
        return Value(expect(Fraction, self) - expect(Fraction, other))

    def __mul__(self, other: Any) -> Value:
        return Value(expect(Fraction, self) * expect(Fraction, other))

    def __truediv__(self, other: Any) -> Value:
        return Value(divide(self, other))

    def __mod__(self, other: Any) -> Value:
        """Unlike Python's own, the result has the sign of the left side."""
        return self - exact(other) * math.trunc(divide(self, other))

    def __radd__(self, other: Any) -> Value:
        return exact(other) + self

    def __rsub__(self, other: Any) -> Value:
        return exact(other) - self

    def __rmul__(self, other: Any) -> Value:
        return exact(other) * self

    def __rtruediv__(self, other: Any) -> Value:
        return exact(other) / self

    def __rmod__(self, other: Any) -> Value:
        return exact(other) % self

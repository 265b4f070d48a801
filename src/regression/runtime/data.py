"""JSON data: None, bool, Fraction, str, list and dict. How it is read, written and compared."""

from __future__ import annotations

import json
from fractions import Fraction
from typing import Any

from .decimals import number_text, parse_number
from .errors import ExpressionError, excerpt

MAX_JSON_DEPTH = 200


def read_number(written: str) -> Fraction:
    value = parse_number(written)
    if value is None:
        raise ValueError(f"{written} is no JSON number")
    return value


def check_depth(data: Any, depth: int = 0) -> None:
    if isinstance(data, (list, dict)):
        if depth == MAX_JSON_DEPTH:
            raise RecursionError
        for item in data.values() if isinstance(data, dict) else data:
            check_depth(item, depth + 1)


def parse_json(written: str) -> tuple[Any, str]:
    """Gives the data and "", or else None and what is wrong with the text."""
    try:
        data = json.loads(
            written.removeprefix("\ufeff") or "null",
            parse_int=read_number,
            parse_float=read_number,
            parse_constant=read_number,
        )
        check_depth(data)
    except ValueError:
        return None, "is not JSON"
    except RecursionError:
        return None, f"is nested more than {MAX_JSON_DEPTH} deep"
    return data, ""


def to_json(data: Any) -> str:
    if isinstance(data, Fraction):
        return number_text(data)
    if isinstance(data, list):
        return "[" + ",".join(map(to_json, data)) + "]"
    if isinstance(data, dict):
        return "{" + ",".join(f"{to_json(key)}:{to_json(item)}" for key, item in data.items()) + "}"
    return json.dumps(data, ensure_ascii=False)


def plain_text(data: Any) -> str:
    return data if isinstance(data, str) else to_json(data)


def show(data: Any) -> str:
    return excerpt(to_json(data))


def is_numeric_text(data: Any) -> bool:
    return isinstance(data, str) and parse_number(data) is not None


def refuse_numeric_text(left: Any, right: Any) -> None:
    if all(isinstance(side, Fraction) or is_numeric_text(side) for side in (left, right)):
        raise ExpressionError(f"cannot compare {show(left)} with {show(right)} without number()")


def same(left: Any, right: Any, *, strict: bool = False) -> bool:
    """True is not 1. If `strict`, it is an error to compare "1" with a number."""
    if type(left) is not type(right):
        if strict:
            refuse_numeric_text(left, right)
        return False
    if isinstance(left, list):
        pairs = zip(left, right)
        return len(left) == len(right) and all(same(a, b, strict=strict) for a, b in pairs)
    if isinstance(left, dict):
        return len(left) == len(right) and all(
            key in right and same(item, right[key], strict=strict) for key, item in left.items()
        )
    return bool(left == right)


def compare(left: Any, right: Any) -> int:
    """Below, at or above zero."""
    if isinstance(left, str) or isinstance(right, str):
        refuse_numeric_text(left, right)
    if type(left) is not type(right) or not isinstance(left, (bool, Fraction, str)):
        raise ExpressionError(f"cannot compare {show(left)} with {show(right)}")
    return int(left > right) - int(left < right)

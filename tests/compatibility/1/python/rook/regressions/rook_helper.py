"""Plumbing for the regression tests in this folder. Written by rook; needs only Python 3.9.

It starts the app, sends a test's steps, reads the app's state after each, and gives rules JSON
values with exact numbers. ROOK_BASE_URL names an app that is already running, and `env.NAME` in a
test is the variable ROOK_ENV_NAME.
"""

from __future__ import annotations

import base64
import contextlib
import dataclasses
import datetime
import email.utils
import functools
import inspect
import io
import ipaddress
import itertools
import json
import math
import os
import pathlib
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import unicodedata
import urllib.parse
import zlib
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any, TypeVar, Union

# Ways in which a test can prove nothing, and the secrets that no message may show.


# Keeps this file's frames, whose arguments hold tokens and cookies, out of pytest's tracebacks.
__tracebackhide__ = True

MIN_SECRET_LENGTH = 6
MAX_SHOWN_LENGTH = 300

known_secrets: set[str] = set()


def keep_secret(secret: str) -> None:
    if len(secret) >= MIN_SECRET_LENGTH:
        in_json = json.dumps(secret, ensure_ascii=False)[1:-1]
        known_secrets.update([secret, in_json, urllib.parse.quote(secret, safe="")])


def redact(message: str) -> str:
    for secret in sorted(known_secrets, key=len, reverse=True):
        message = message.replace(secret, "[secret]")
    return message


def excerpt(message: str) -> str:
    # Redacted first, so that the cut cannot leave half a secret.
    message = redact(message)
    return message if len(message) <= MAX_SHOWN_LENGTH else message[:MAX_SHOWN_LENGTH] + "..."


class Inconclusive(Exception):
    """The test did not get as far as a verdict on its rule."""

    def __init__(self, message: str) -> None:
        super().__init__(redact(message))


class ExpressionError(Inconclusive):
    """An expression met a missing field or a value of the wrong type."""


class MissingField(ExpressionError, AttributeError):
    """Also an AttributeError, since test runners probe values with getattr()."""


class NotRepeated(Inconclusive):
    """The steps took another course this time; a further attempt may do better."""


class ServerFailure(Inconclusive):
    """Requests got a 5xx or no reply. Each failure is an action (None for a reader) and a text."""

    def __init__(self, failures: list[tuple[str | None, str]], *, answered: bool) -> None:
        super().__init__("; ".join(description for _, description in failures))
        self.failures = failures
        self.answered = answered


# Exact numbers, to and from decimal text.


DECIMAL = re.compile(r"[+-]?([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]+))?")
MAX_DIGITS = 1000
PLACES_OF_ENDLESS_DECIMAL = 30


def parse_number(written: str) -> Fraction | None:
    found = DECIMAL.fullmatch(written) if len(written) < 3 * MAX_DIGITS else None
    if not found:
        return None
    whole, fraction, exponent = found[1], found[2] or "", int(found[3] or 0)
    if not 0 < len(whole + fraction) <= MAX_DIGITS or abs(exponent) > MAX_DIGITS:
        return None
    magnitude = int(whole + fraction) * Fraction(10) ** (exponent - len(fraction))
    return -magnitude if written.startswith("-") else magnitude


def round_half_away(value: Fraction, places: int) -> Fraction:
    scale = Fraction(10) ** places
    magnitude = math.floor(abs(value) * scale + Fraction(1, 2)) / scale
    return -magnitude if value < 0 else magnitude


def fixed_text(value: Fraction, places: int) -> str:
    scaled = int(round_half_away(value, places) * 10**places)
    digits = str(abs(scaled)).rjust(places + 1, "0")
    if places:
        digits = f"{digits[:-places]}.{digits[-places:]}"
    return f"-{digits}" if scaled < 0 else digits


def number_text(value: Fraction) -> str:
    """Plain decimal with no trailing zeros."""
    # A decimal that ends has no more places than its denominator has bits.
    places = value.denominator.bit_length()
    if 10**places % value.denominator:
        places = PLACES_OF_ENDLESS_DECIMAL
    return fixed_text(value, places).rstrip("0").rstrip(".")


# JSON data: None, bool, Fraction, str, list and dict. How it is read, written and compared.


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


# Values whose fields and operators behave as they do in a rook expression.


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


# The logic and the loops of rook's expressions.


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


# Regular expressions in RE2's syntax, rewritten to mean the same to Python.


Ranges = list[tuple[int, int]]

# Each pair of characters is a range.
NAMED_CLASSES = {
    "d": "09",
    "s": "\t\n\f\r  ",
    "w": "09AZ__az",
    "alnum": "09AZaz",
    "alpha": "AZaz",
    "ascii": "\x00\x7f",
    "blank": "\t\t  ",
    "cntrl": "\x00\x1f\x7f\x7f",
    "digit": "09",
    "graph": "!~",
    "lower": "az",
    "print": " ~",
    "punct": "!/:@[`{~",
    "space": "\t\r  ",
    "upper": "AZ",
    "word": "09AZ__az",
    "xdigit": "09AFaf",
}
CONTROL_ESCAPES = dict(zip("afnrtv", "\a\f\n\r\t\v"))
BOUNDARIES = {r"\A": r"\A", r"\z": r"\Z", r"\b": r"(?a:\b)", r"\B": r"(?!(?a:\b))"}

ESCAPE = r"\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\0[0-7]{0,2}|\\[1-7][0-7]{1,2}|\\."
CLASS_TOKEN = re.compile(rf"\[:\^?[a-z]+:\]|{ESCAPE}|.", re.DOTALL)
PATTERN_TOKEN = re.compile(
    rf"\\Q.*?(?:\\E|\Z)|{ESCAPE}|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\]"
    r"|\(\?P<\w+>|\(\?[imsU-]+[:)]|\(\?:|(?:[*+?]|\{[0-9]+(?:,[0-9]*)?\})\??|.",
    re.DOTALL,
)


@functools.cache
def unicode_class(name: str) -> Ranges:
    ranges: Ranges = []
    for code in range(sys.maxunicode + 1):
        if name == "Any" or unicodedata.category(chr(code)).startswith(name):
            start = ranges.pop()[0] if ranges and ranges[-1][1] == code - 1 else code
            ranges.append((start, code))
    if not ranges:
        raise Inconclusive(f"Python's regular expressions have no class \\p{{{name}}}")
    return ranges


def complement(ranges: Ranges) -> Ranges:
    starts = [0, *(high + 1 for _, high in ranges)]
    ends = [*(low - 1 for low, _ in ranges), sys.maxunicode]
    return [(low, high) for low, high in zip(starts, ends) if low <= high]


def class_members(token: str) -> str | None:
    """What goes between brackets for `\\d`, `\\pL` or `[:alpha:]`; None for any other token."""
    if re.fullmatch(r"\\[dswDSW]|\[:.*:\]", token):
        bounds = [ord(bound) for bound in NAMED_CLASSES[token.strip("\\[:^]").lower()]]
        ranges = list(zip(bounds[::2], bounds[1::2]))
    elif token.startswith((r"\p", r"\P")):
        ranges = unicode_class(token[2:].strip("{^}"))
    else:
        return None
    if token[1].isupper() != ("^" in token):
        ranges = complement(ranges)
    return "".join(f"\\U{low:08x}-\\U{high:08x}" for low, high in ranges)


def literal_character(token: str) -> str:
    escaped = token[1:]
    if escaped.startswith("x"):
        return re.escape(chr(int(escaped[1:].strip("{}"), 16)))
    if escaped == "0" or len(escaped) > 1:
        return re.escape(chr(int(escaped, 8)))
    if token == "\\" or (escaped.isalnum() and escaped not in CONTROL_ESCAPES):
        raise ValueError(f"unknown escape {token}")
    return re.escape(CONTROL_ESCAPES.get(escaped, token[-1]))


def rewrite_class(token: str) -> str:
    opening = "[^" if token.startswith("[^") else "["
    members = CLASS_TOKEN.findall(token[len(opening) : -1])
    rewritten = ""
    while members:
        member = members.pop(0)
        named = class_members(member)
        rewritten += named or literal_character(member)
        if not named and len(members) > 1 and members[0] == "-":
            rewritten += members.pop(0) + literal_character(members.pop(0))
    return f"{opening}{rewritten}]"


def rewrite_atom(token: str, flags: set[str]) -> str:
    if token in BOUNDARIES:
        return BOUNDARIES[token]
    if token == ".":
        return "(?s:.)" if "s" in flags else "."
    if token in ("^", "$"):
        return f"(?m:{token})" if "m" in flags else {"^": r"(?:\A)", "$": r"(?:\Z)"}[token]
    if token == "[":
        raise ValueError("missing ]")
    if token.startswith(r"\Q"):
        return "".join(rewrite_atom(f"\\x{{{ord(each):x}}}", flags) for each in quoted(token))
    if token.startswith("["):
        atom = rewrite_class(token)
    else:
        members = class_members(token)
        atom = f"[{members}]" if members else literal_character(token)
    return f"(?i:{atom})" if "i" in flags else atom


def quoted(token: str) -> str:
    return token[2:].removesuffix(r"\E")


def rewrite_repeat(token: str, flags: set[str]) -> str:
    is_lazy = len(token) > 1 and token.endswith("?")
    repeat = token[:-1] if is_lazy else token
    return repeat + ("?" if is_lazy != ("U" in flags) else "")


def rewrite_pattern(pattern: str) -> str:
    """Flags are applied to each atom, since Python cannot change them in mid-group."""
    flags: list[set[str]] = [set()]  # Of each open group.
    rewritten = [""]
    for token in PATTERN_TOKEN.findall(pattern):
        if token.startswith("("):
            switches = re.fullmatch(r"\(\?([imsU]*)-?([imsU]*)[:)]", token)
            if not token.endswith(")"):
                flags.append(flags[-1])
                rewritten.append("(?:" if switches else "(")
            if switches:
                flags[-1] = (flags[-1] | set(switches[1])) - set(switches[2])
        elif token in (")", "|"):
            flags = flags[:-1] if token == ")" else flags
            rewritten.append(token)
        elif re.match(r"[*+?]|\{[0-9]", token):
            if re.match(r"[*+?]|\{[0-9]|\($", rewritten[-1]):
                raise ValueError("nothing to repeat")
            rewritten.append(rewrite_repeat(token, flags[-1]))
        else:
            rewritten.append(rewrite_atom(token, flags[-1]))
    return "".join(rewritten)


def search_for(pattern: Any, subject: Any) -> re.Match[str] | None:
    source = expect(str, pattern)
    try:
        return re.search(rewrite_pattern(source), expect(str, subject))
    except (re.error, LookupError, ValueError) as error:
        raise ExpressionError(f"{source} is no regular expression: {error}") from None


def matches(subject: Any, pattern: Any) -> bool:
    return search_for(pattern, subject) is not None


def extract(subject: Any, pattern: Any) -> Value:
    found = search_for(pattern, subject)
    return Value(found[min(found.re.groups, 1)] if found else None)


# The functions of rook's expressions, for lists, numbers and text.


MAX_PLACES = 100
WHITE_SPACE = (
    " \t\n\v\f\r\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)
TO_THE_END: Any = object()


def size(value: Any) -> Value:
    data = plain(value)
    return exact(len(data if isinstance(data, (str, dict)) else expect(list, value)))


def sum_of(items: Any) -> Value:
    return exact(sum(expect(Fraction, item) for item in expect(list, items)))


def first(items: Any) -> Value:
    return Value(expect(list, items), "the list")[0]


def last(items: Any) -> Value:
    return first(expect(list, items)[-1:])


def in_order(items: Any) -> Value:
    data = expect(list, items)
    # If any two items have no order, then one has none with this one.
    witness = next((index for index, item in enumerate(data) if is_numeric_text(item)), 0)
    for index, item in enumerate(data):
        if index != witness:
            compare(data[witness], item)
    return Value(sorted(data))


def smallest(items: Any) -> Value:
    return first(in_order(items))


def largest(items: Any) -> Value:
    return last(in_order(items))


def distinct(items: Any) -> Value:
    kept: list[Any] = []
    for item in expect(list, items):
        if not any(same(item, earlier) for earlier in kept):
            kept.append(item)
    return Value(kept)


def number(value: Any) -> Value:
    data = plain(value)
    parsed = parse_number(data) if isinstance(data, str) else None
    return Value(expect(Fraction, data) if parsed is None else parsed)


def integer(value: Any) -> Value:
    return exact(math.trunc(plain(number(value))))


def absolute(value: Any) -> Value:
    return Value(abs(expect(Fraction, value)))


def floor(value: Any) -> Value:
    return exact(math.floor(expect(Fraction, value)))


def ceil(value: Any) -> Value:
    return exact(math.ceil(expect(Fraction, value)))


def rounded(value: Any, places: Any = 0) -> Value:
    return Value(round_half_away(expect(Fraction, value), whole(places, -MAX_PLACES, MAX_PLACES)))


def fixed(value: Any, places: Any) -> Value:
    return Value(fixed_text(expect(Fraction, value), whole(places, 0, MAX_PLACES)))


def string(value: Any) -> Value:
    data = plain(value)
    if not isinstance(data, (bool, Fraction, str)):
        raise ExpressionError(f"string() needs a number, a boolean or text, not {show(data)}")
    return Value(plain_text(data))


def contains(subject: Any, part: Any) -> bool:
    return expect(str, part) in expect(str, subject)


def starts_with(subject: Any, prefix: Any) -> bool:
    return expect(str, subject).startswith(expect(str, prefix))


def ends_with(subject: Any, suffix: Any) -> bool:
    return expect(str, subject).endswith(expect(str, suffix))


def lower_ascii(subject: Any) -> Value:
    return Value(re.sub("[A-Z]+", lambda found: found[0].lower(), expect(str, subject)))


def upper_ascii(subject: Any) -> Value:
    return Value(re.sub("[a-z]+", lambda found: found[0].upper(), expect(str, subject)))


def trim(subject: Any) -> Value:
    return Value(expect(str, subject).strip(WHITE_SPACE))


def split(subject: Any, separator: Any, limit: Any = -1) -> Value:
    written, between, most = expect(str, subject), expect(str, separator), whole(limit)
    pieces = written.split(between) if between else list(written)
    if 0 < most < len(pieces):
        pieces[most - 1 :] = [between.join(pieces[most - 1 :])]
    return Value(pieces if most else [])


def join(items: Any, separator: Any = "") -> Value:
    return Value(expect(str, separator).join([expect(str, item) for item in expect(list, items)]))


def replace(subject: Any, old: Any, new: Any, limit: Any = -1) -> Value:
    return Value(expect(str, subject).replace(expect(str, old), expect(str, new), whole(limit)))


def substring(subject: Any, start: Any, end: Any = TO_THE_END) -> Value:
    written = expect(str, subject)
    low = whole(start, 0, len(written))
    return Value(written[low : None if end is TO_THE_END else whole(end, low, len(written))])


def to_base64(subject: Any) -> Value:
    return Value(base64.b64encode(expect(str, subject).encode()).decode())


# The date and time functions of rook's expressions.


SECONDS_PER_HOUR = 3600
SECONDS_PER_DAY = 24 * SECONDS_PER_HOUR
EPOCH = datetime.datetime(1970, 1, 1)
ISO_TIME = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)(?:[Tt ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d{1,30}))?)?"
    r"(?: ?(?:[Zz]|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?))?)?",
    re.ASCII,
)


class Midnight:
    """The one in UTC before the steps began, so that a run sees one date throughout."""

    def __init__(self) -> None:
        self.mark()

    def mark(self) -> None:
        self.unix_time = int(time.time()) // SECONDS_PER_DAY * SECONDS_PER_DAY


midnight = Midnight()


def moment_after(count: Any, unit_s: int) -> datetime.datetime:
    unix_time = math.floor(midnight.unix_time + expect(Fraction, count) * unit_s)
    try:
        return EPOCH + datetime.timedelta(seconds=unix_time)
    except OverflowError:
        raise ExpressionError("expected a time in the years 1 to 9999") from None


def date(days: Any) -> Value:
    return Value(moment_after(days, SECONDS_PER_DAY).date().isoformat())


def date_time(hours: Any) -> Value:
    return Value(moment_after(hours, SECONDS_PER_HOUR).isoformat() + "Z")


def seconds(subject: Any) -> Value:
    written = expect(str, subject)
    error = ExpressionError(f"{written} is no ISO 8601 date or time")
    found = ISO_TIME.fullmatch(written)
    if not found:
        raise error
    *parts, fraction, zone_sign, zone_hours, zone_minutes = found.groups("0")
    year, month, day, hour, minute, second = map(int, parts)
    try:
        moment = datetime.datetime(year, month, day, hour, minute, second)
    except ValueError:
        raise error from None
    zone_s = int(zone_hours) * SECONDS_PER_HOUR + int(zone_minutes) * 60
    unix_time = (moment - EPOCH) // datetime.timedelta(seconds=1) + Fraction(f"0.{fraction}")
    return Value(unix_time + (zone_s if zone_sign == "-" else -zone_s))


# Reads a reply from a socket, within the limits that rook itself keeps to.


MAX_HEADER_BYTES = 80 << 10
MAX_BODY_BYTES = 16 << 20
# A reply that is only large has ended long before this.
ENDLESS_BYTES = 256 << 20
PIECE_BYTES = 1 << 16
GZIP_OR_ZLIB = zlib.MAX_WBITS + 32
LATIN_1 = re.compile(r'charset="?(iso-8859-1|latin1)\b', re.IGNORECASE)

Headers = list[tuple[str, str]]


@dataclasses.dataclass
class Reply:
    status: int = 0
    headers: Headers = dataclasses.field(default_factory=list)
    text: str = ""
    failure: str = ""  # Why there was no reply.
    is_too_large: bool = False  # That is the test's limit, and no fault of the app's.


class BadReply(Exception):
    """Its text completes "the request ..."."""


class TooLarge(BadReply):
    def __init__(self) -> None:
        super().__init__("got a reply of more than 16 MB")


class Incoming:
    """The bytes of one reply. Python's own client sets no limits, and stops at a 103."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self.stream = stream
        self.received = 0

    def counted(self, data: bytes) -> bytes:
        self.received += len(data)
        if not data:
            raise BadReply("got no reply, or only a part of one, before the connection closed")
        if self.received > ENDLESS_BYTES:
            raise BadReply("got a reply that does not end")
        return data

    def line(self) -> bytes:
        return self.counted(self.stream.readline(MAX_HEADER_BYTES + 1)).strip()

    def headers(self) -> Headers:
        start = self.received
        headers = []
        while line := self.line():
            if self.received - start > MAX_HEADER_BYTES:
                raise BadReply("got a reply with more than 80 KB of headers")
            name, _, value = line.decode(errors="replace").partition(":")
            headers.append((name.lower(), value.strip()))
        return headers

    def head(self) -> tuple[int, Headers]:
        """Passes over interim replies, such as 100 Continue."""
        while True:
            status_line = re.match(rb"HTTP/\d\.\d +(\d{3})\b", self.line())
            if not status_line:
                raise ValueError("no status line")
            status, headers = int(status_line[1]), self.headers()
            if status >= 200 or status == 101:
                return status, headers

    def exactly(self, size: int) -> Iterator[bytes]:
        while size > 0:
            piece = self.counted(self.stream.read(min(size, PIECE_BYTES)))
            size -= len(piece)
            yield piece

    def pieces(self, headers: dict[str, str]) -> Iterator[bytes]:
        if "chunked" in headers.get("transfer-encoding", "").lower():
            while size := int(self.line().partition(b";")[0], 16):
                yield from self.exactly(size)
                self.line()
        elif "content-length" in headers:
            if int(headers["content-length"]) > MAX_BODY_BYTES:
                raise TooLarge
            yield from self.exactly(int(headers["content-length"]))
        else:
            while piece := self.stream.read(PIECE_BYTES):
                yield self.counted(piece)

    def body(self, headers: dict[str, str]) -> bytes:
        """Reads on past the limit, keeping nothing, to tell a large body from an endless one."""
        kept = bytearray()
        for piece in self.pieces(headers):
            if len(kept) <= MAX_BODY_BYTES:
                kept += piece
        if len(kept) > MAX_BODY_BYTES:
            raise TooLarge
        return bytes(kept)


def inflate_as(window_bits: int, packed: bytes) -> bytes:
    body = b""
    while True:
        stream = zlib.decompressobj(window_bits)
        body += stream.decompress(packed, MAX_BODY_BYTES + 1 - len(body))
        if len(body) > MAX_BODY_BYTES:
            raise TooLarge
        if not stream.eof:
            raise zlib.error("the data ends early")
        packed = stream.unused_data
        if not packed.startswith(b"\x1f\x8b"):  # One gzip member may follow another.
            return body


def body_text(body: bytes, headers: dict[str, str]) -> str:
    if body and headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate"):
        try:
            body = inflate_as(GZIP_OR_ZLIB, body)
        except zlib.error:
            body = inflate_as(-zlib.MAX_WBITS, body)
    try:
        return body.decode()
    except UnicodeDecodeError:
        is_latin_1 = LATIN_1.search(headers.get("content-type", ""))
        return body.decode("latin-1" if is_latin_1 else "utf-8", errors="replace")


def receive(connection: socket.socket, method: str) -> Reply:
    try:
        with connection.makefile("rb") as stream:
            incoming = Incoming(stream)
            status, headers = incoming.head()
            is_empty = method == "HEAD" or status in (101, 204, 304)
            body = b"" if is_empty else incoming.body(dict(headers))
        return Reply(status, headers, body_text(body, dict(headers)))
    except BadReply as error:
        return Reply(failure=str(error), is_too_large=isinstance(error, TooLarge))
    except (ValueError, zlib.error):
        return Reply(failure="got a reply that is not valid HTTP")
    except OSError as error:
        return Reply(failure=f"got no reply ({error})")


# An actor's cookies. All are sent; a path only chooses between those of one name.


@dataclasses.dataclass
class Cookie:
    name: str
    value: str
    path: str  # Empty if the app gave none.

    def replaces(self, other: Cookie) -> bool:
        return self.name == other.name and (
            self.path == other.path or "" in (self.path, other.path)
        )

    def fit(self, target: str) -> int:
        """The length of its path if that covers the target, or else -1."""
        folder = self.path.rstrip("/")
        return len(folder) if f"{target.partition('?')[0]}/".startswith(f"{folder}/") else -1


def is_deletion(attributes: dict[str, str]) -> bool:
    if re.fullmatch(r"-?[0-9]+", attributes.get("max-age", "")):
        return int(attributes["max-age"]) <= 0
    expires = email.utils.parsedate_tz(attributes.get("expires", ""))
    return expires is not None and email.utils.mktime_tz(expires) <= time.time()


class Jar:
    def __init__(self) -> None:
        self.cookies: list[Cookie] = []

    def update(self, reply_headers: Headers) -> None:
        for header, line in reply_headers:
            (name, equals, value), *rest = (part.partition("=") for part in line.split(";"))
            if header != "set-cookie" or not equals or not name.strip():
                continue
            attributes = {key.strip().lower(): setting.strip() for key, _, setting in rest}
            cookie = Cookie(name.strip(), value.strip(), attributes.get("path", ""))
            keep_secret(cookie.value)
            self.cookies = [other for other in self.cookies if not cookie.replaces(other)]
            if not is_deletion(attributes):
                self.cookies.append(cookie)

    def by_name(self, target: str = "/") -> dict[str, str]:
        """Of those that share a name, the one whose path fits best, and then the newest."""
        best: dict[str, Cookie] = {}
        for cookie in self.cookies:
            if cookie.fit(target) >= best.get(cookie.name, cookie).fit(target):
                best[cookie.name] = cookie
        return {name: cookie.value for name, cookie in best.items()}

    def header(self, target: str) -> str:
        return "; ".join(f"{name}={value}" for name, value in self.by_name(target).items())


# HTTP on plain sockets: no proxy, no redirects, and nothing is ever sent twice.


# Time for the app to accept a group's connections and read what they hold so far.
WARM_UP_S = 0.02
HELD_BYTES = 4


@dataclasses.dataclass(frozen=True)
class Endpoint:
    host: str
    port: int
    prefix: str = ""

    @property
    def authority(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclasses.dataclass
class Message:
    method: str
    target: str
    headers: dict[str, tuple[str, str]]  # By lower-case name: the name as written, and the value.
    body: bytes = b""


class Unreachable(Inconclusive):
    """No connection could be made, so nothing was sent."""


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def parse_base_url(url: str) -> Endpoint:
    parts = urllib.parse.urlsplit(url)
    host = parts.hostname or ""
    if parts.scheme != "http" or "@" in parts.netloc or not is_loopback(host):
        raise Inconclusive("ROOK_BASE_URL must be a loopback URL, like http://127.0.0.1:8000")
    return Endpoint(host, parts.port or 80, parts.path.rstrip("/"))


def connect(endpoint: Endpoint, timeout_s: float) -> socket.socket:
    try:
        connection = socket.create_connection((endpoint.host, endpoint.port), timeout_s)
    except OSError as error:
        raise Unreachable(f"cannot reach the app at {endpoint.authority}: {error}") from None
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.settimeout(None)  # One timer covers a whole exchange.
    return connection


def serialize(endpoint: Endpoint, message: Message) -> bytes:
    defaults = {"Host": endpoint.authority, "User-Agent": "rook", "Accept": "*/*"}
    headers = {name.lower(): (name, value) for name, value in defaults.items()} | message.headers
    for framing in ("content-length", "transfer-encoding"):
        headers.pop(framing, None)
    if message.body or message.method in ("POST", "PUT", "PATCH"):
        headers["content-length"] = ("Content-Length", str(len(message.body)))
    lines = [f"{message.method} {message.target} HTTP/1.1"]
    lines += [f"{name}: {value}" for name, value in headers.values()]
    return "\r\n".join([*lines, "", ""]).encode() + message.body


def shut_down(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def write_to(connection: socket.socket, data: bytes) -> None:
    # An app may answer and hang up early; reading its reply tells what happened.
    with contextlib.suppress(OSError):
        connection.sendall(data)


def write_together(
    connections: list[socket.socket], payloads: list[bytes], offsets_us: list[int]
) -> None:
    """Holds back the last byte of each request, so that all become complete at once."""
    for connection, payload in zip(connections, payloads):
        write_to(connection, payload[:-HELD_BYTES])
    order = sorted(range(len(payloads)), key=lambda index: offsets_us[index])
    time.sleep(WARM_UP_S)
    # An app that a last byte has to wake often handles that request before the next is whole, so
    # the bytes before it trickle in to keep the app awake.
    for position in range(-HELD_BYTES, -1):
        for connection, payload in zip(connections, payloads):
            write_to(connection, payload[position : position + 1])
    start = time.perf_counter()
    for index in order:
        while time.perf_counter() - start < offsets_us[index] / 1e6:
            pass  # A sleep is far coarser than the offsets.
        write_to(connections[index], payloads[index][-1:])


def exchange(
    endpoint: Endpoint,
    messages: list[Message],
    timeout_s: float,
    offsets_us: list[int] | None = None,
) -> list[Reply]:
    """Sends each message on a connection of its own. The timeout covers the whole exchange."""
    with contextlib.ExitStack() as stack:
        connections = [stack.enter_context(connect(endpoint, timeout_s)) for _ in messages]
        expired = threading.Event()

        def hang_up() -> None:
            expired.set()
            for connection in connections:
                shut_down(connection)

        timer = threading.Timer(timeout_s, hang_up)
        stack.callback(timer.cancel)
        timer.start()

        payloads = [serialize(endpoint, message) for message in messages]
        if len(messages) == 1:
            write_to(connections[0], payloads[0])
        else:
            write_together(connections, payloads, offsets_us or [0] * len(messages))

        replies = []
        for connection, message in zip(connections, messages):
            reply = receive(connection, message.method)
            replies.append(Reply(failure="got no reply in time") if expired.is_set() else reply)
            # A server that serves one connection at a time accepts the next only now.
            shut_down(connection)
        return replies


# The names that a test's functions can ask for.


Scope = dict[str, Any]
ENV_PREFIX = "ROOK_ENV_"
LETTERS = "abcdefghijklmnopqrstuvwxyz"


def call_with(scope: Scope, function: Callable[..., Any]) -> Any:
    """Passes what the function's parameters name. `class_` asks for `class`."""
    arguments = []
    for parameter in inspect.signature(function).parameters:
        name = parameter.removesuffix("_")
        if name not in scope:
            raise ExpressionError(f"'{name}' is not known here")
        arguments.append(Value(scope[name], name))
    return function(*arguments)


def read_env() -> dict[str, str]:
    env = {}
    for name, value in os.environ.items():
        if name.startswith(ENV_PREFIX):
            env[name.removeprefix(ENV_PREFIX)] = value
            keep_secret(value)
    return env


def unique_token() -> str:
    rest = [secrets.choice(LETTERS + "0123456789") for _ in range(11)]
    return secrets.choice(LETTERS) + "".join(rest)


# Starts and stops the app.


REPO_ROOT = pathlib.Path(__file__).resolve().parents[2]
PORT_NAMES = ("PORT", "PORT2", "PORT3", "PORT4")
STOP_GRACE_S = 3
POLL_S = 0.02
LOG_LINES = 30
# Runs "$1", and kills its whole process group if the test goes away without cleaning up.
WATCHED = 'exec 3<&0 </dev/null; (read -r _ <&3; kill -KILL 0) & exec sh -c "$1" 3<&-'


@dataclasses.dataclass
class App:
    """How to run the app. A command, a path or a value in `env` is text or a function of `env`."""

    start: Any = ""
    setup: Any = ""
    stop: Any = ""
    env: dict[str, Any] = dataclasses.field(default_factory=dict)
    ready: Any = "/"
    base_path: Any = ""
    start_timeout_s: int = 60
    timeout_ms: int = 10000
    reset: Callable[..., Any] | None = None
    reset_by_restart: bool = False
    needs_restart: bool = False  # The steps kill the app, so the test must start its own.

    def prefix(self) -> str:
        return fill_in(self.base_path).rstrip("/")

    def ready_path(self) -> str:
        return self.prefix() + (fill_in(self.ready) or "/")


def free_ports() -> list[int]:
    with contextlib.ExitStack() as stack:
        listeners = [stack.enter_context(socket.socket()) for _ in PORT_NAMES]
        for listener in listeners:
            listener.bind(("127.0.0.1", 0))
        return [listener.getsockname()[1] for listener in listeners]


def fill_in(setting: Any) -> str:
    if isinstance(setting, str):
        return setting
    return plain_text(plain(call_with({"env": read_env()}, setting)))


def signal_group(process: subprocess.Popen[bytes], number: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)


def kill_group(process: subprocess.Popen[bytes]) -> None:
    signal_group(process, signal.SIGKILL)
    process.communicate()


class Server:
    """An instance of the app that belongs to this test."""

    def __init__(self, app: App) -> None:
        if not app.start:
            raise Inconclusive("the model has no app.start: set ROOK_BASE_URL to the running app")
        ports = free_ports()
        self.app = app
        self.endpoint = Endpoint("127.0.0.1", ports[0])
        self.environment = {
            **{name: text for name, text in os.environ.items() if not name.startswith(ENV_PREFIX)},
            **{name: fill_in(value) for name, value in app.env.items()},
            **{name: str(port) for name, port in zip(PORT_NAMES, ports)},
            "ROOK_INSTANCE": f"rook{unique_token()}",
        }
        self.folder = pathlib.Path(tempfile.mkdtemp(prefix="rook-test-"))
        self.data_dir = self.folder / "data"
        self.data_dir.mkdir()
        self.environment["ROOK_DATA_DIR"] = str(self.data_dir)
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Installs the app only if it does not start as it is."""
        problem = self.launch()
        if problem and self.app.setup:
            self.kill()
            if self.run_to_end(self.app.setup) != 0:
                raise self.failure(f"{problem}, and `{fill_in(self.app.setup)}` failed")
            problem = self.launch()
        if problem:
            raise self.failure(problem)

    def restart(self, *, keep_data: bool) -> None:
        self.kill()
        if not keep_data:
            self.run_stop_command()
            shutil.rmtree(self.data_dir)
            self.data_dir.mkdir()
        problem = self.launch()
        if problem:
            raise self.failure(f"after a restart, {problem}")

    def close(self) -> None:
        try:
            if self.process:
                signal_group(self.process, signal.SIGTERM)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self.process.wait(STOP_GRACE_S)
            self.kill()
            self.run_stop_command()
        finally:
            shutil.rmtree(self.folder, ignore_errors=True)

    def spawn(self, command: Any) -> subprocess.Popen[bytes]:
        with open(self.folder / "log", "ab") as log:
            return subprocess.Popen(
                ["sh", "-c", WATCHED, "sh", fill_in(command)],
                cwd=REPO_ROOT,
                env=self.environment,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def run_to_end(self, command: Any) -> int:
        process = self.spawn(command)
        try:
            return process.wait()
        finally:
            kill_group(process)

    def run_stop_command(self) -> None:
        if self.app.stop:
            self.run_to_end(self.app.stop)

    def launch(self) -> str:
        """Returns what went wrong, if anything did."""
        self.process = self.spawn(self.app.start)
        deadline = time.monotonic() + self.app.start_timeout_s
        while trouble := self.why_not_ready():
            # A command that ends with 0 may have left the app running in the background.
            if self.process.poll():
                return f"`{fill_in(self.app.start)}` ended with status {self.process.returncode}"
            if time.monotonic() > deadline:
                return f"the app did not get ready in {self.app.start_timeout_s} s: {trouble}"
            time.sleep(POLL_S)
        return ""

    def why_not_ready(self) -> str:
        probe = Message("GET", self.app.ready_path(), {})
        try:
            [reply] = exchange(self.endpoint, [probe], self.app.timeout_ms / 1000)
        except Unreachable as error:
            return str(error)
        if not reply.failure and reply.status < 500:
            return ""
        return f"GET {probe.target} {reply.failure or f'got {reply.status}'}"

    def kill(self) -> None:
        if not self.process:
            return
        kill_group(self.process)
        self.process = None
        # The shell's children may hold the port a moment longer than the shell lives.
        deadline = time.monotonic() + STOP_GRACE_S
        with contextlib.suppress(Unreachable):
            while time.monotonic() < deadline:
                connect(self.endpoint, STOP_GRACE_S).close()
                time.sleep(POLL_S)

    def failure(self, problem: str) -> Inconclusive:
        lines = (self.folder / "log").read_bytes().decode(errors="replace").splitlines()
        return Inconclusive("\n".join([f"{problem}. Its log ends:", *lines[-LOG_LINES:]]))


# Requests as a test writes them, and how they are encoded.


NO_BODY: Any = object()
PRINTABLE_ASCII = "".join(chr(code) for code in range(0x21, 0x7F))
HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)

# A map, or a list of pairs where the names are computed.
Pairs = Union[dict[str, Any], list[tuple[str, Any]]]


@dataclasses.dataclass
class Link:
    """A whole target that came from the app: a path, or a URL of its own origin."""

    target: Any


@dataclasses.dataclass
class Upload:
    content: Any
    filename: Any = None
    content_type: Any = None


@dataclasses.dataclass
class Request:
    """`ok`, `capture` and `select` are functions that may also ask for `response`."""

    method: str
    target: str | Link
    query: Pairs = dataclasses.field(default_factory=dict)
    headers: Pairs = dataclasses.field(default_factory=dict)
    json: Any = NO_BODY
    form: Pairs | None = None
    multipart: Pairs | None = None
    body: Any = NO_BODY
    ok: Callable[..., Any] | None = None
    capture: Callable[..., Any] | None = None
    select: Callable[..., Any] | None = None


def text_of(value: Any) -> str:
    return plain_text(plain(value))


def percent_encode(value: Any) -> str:
    return urllib.parse.quote(text_of(value), safe="")


def text(template: str, *values: Any) -> str:
    """Puts each value in the place of a `{}`."""
    return template.format(*map(text_of, values))


def path(template: str, *values: Any) -> str:
    """As text(), but a value cannot add a segment or a query, or climb out of the path."""
    encoded = map(percent_encode, values)
    return template.format(
        *(value.replace(".", "%2E") if value in (".", "..") else value for value in encoded)
    )


def values_for_key(value: Any) -> list[Any]:
    """A null leaves its key out, and a list repeats it."""
    data = plain(value)
    return [item for item in (data if isinstance(data, list) else [data]) if item is not None]


def entries_of(pairs: Pairs) -> list[tuple[str, Any]]:
    return list(pairs.items() if isinstance(pairs, dict) else pairs)


def encode_pairs(pairs: Pairs) -> str:
    return "&".join(
        f"{percent_encode(name)}={percent_encode(item)}"
        for name, value in entries_of(pairs)
        for item in values_for_key(value)
    )


def follow(link: Link, endpoint: Endpoint) -> str:
    target = plain(link.target)
    if isinstance(target, str):
        target = target.partition("#")[0]
        url = urllib.parse.urlsplit(target)
        if target.startswith("/"):
            return target
        is_own_host = is_loopback(url.hostname or "") and "@" not in url.netloc
        if url.scheme == "http" and is_own_host and (url.port or 80) == endpoint.port:
            return (url.path or "/") + (f"?{url.query}" if url.query else "")
    raise Inconclusive(f"{show(target)} is neither a path nor a URL of the app")


def encode_target(request: Request, endpoint: Endpoint, base_path: str) -> str:
    if isinstance(request.target, Link):
        target = follow(request.target, endpoint)
    else:
        target = endpoint.prefix + base_path + request.target
    query = encode_pairs(request.query)
    if query:
        target += ("&" if "?" in target else "?") + query
    return urllib.parse.quote(target, safe=PRINTABLE_ASCII)


def header_value(name: str, value: Any) -> str:
    written = text_of(value)
    if re.search(r"[\x00-\x1f\x7f]", written):
        raise ExpressionError(f"the header {name} would hold a control character")
    return written


def quoted_in_part(value: Any) -> str:
    escaped = re.sub(r'["\r\n]', lambda found: percent_encode(found[0]), text_of(value))
    return f'"{escaped}"'


def encode_multipart(fields: Pairs, boundary: str) -> str:
    lines = []
    for name, field in entries_of(fields):
        part = field if isinstance(field, Upload) else Upload(field)
        disposition = f"Content-Disposition: form-data; name={quoted_in_part(name)}"
        if part.filename is not None:
            disposition += f"; filename={quoted_in_part(part.filename)}"
        headers = [disposition]
        if part.content_type is not None:
            headers.append(f"Content-Type: {header_value('Content-Type', part.content_type)}")
        elif part.filename is not None:
            headers.append("Content-Type: application/octet-stream")
        for content in values_for_key(part.content):
            lines += [f"--{boundary}", *headers, "", plain_text(content)]
    return "\r\n".join([*lines, f"--{boundary}--", ""])


def encode_body(request: Request) -> tuple[str, str]:
    """Gives the content type, which is empty if there is no body, and the body."""
    if request.json is not NO_BODY:
        return "application/json", to_json(plain(request.json))
    if request.form is not None:
        return "application/x-www-form-urlencoded", encode_pairs(request.form)
    if request.multipart is not None:
        boundary = f"rook-{unique_token()}"
        body = encode_multipart(request.multipart, boundary)
        return f"multipart/form-data; boundary={boundary}", body
    if request.body is not NO_BODY:
        return "text/plain; charset=utf-8", text_of(request.body)
    return "", ""


def encode_headers(layers: list[Pairs]) -> dict[str, tuple[str, str]]:
    """A later layer overrides an earlier one, and a null takes a header away."""
    headers: dict[str, tuple[str, str]] = {}
    for name, value in (entry for layer in layers for entry in entries_of(layer)):
        if not HEADER_NAME.fullmatch(name):
            raise ExpressionError(f"{show(name)} is not a valid header name")
        headers.pop(name.lower(), None)
        if plain(value) is not None:
            headers[name.lower()] = (name, header_value(name, value))
    return headers


def encode_request(
    request: Request, actor_headers: Pairs, jar: Jar, endpoint: Endpoint, base_path: str
) -> Message:
    target = encode_target(request, endpoint, base_path)
    content_type, body = encode_body(request)
    cookies = {"Cookie": jar.header(target) or None}
    headers = encode_headers([cookies, actor_headers, request.headers])
    if content_type:
        headers.setdefault("content-type", ("Content-Type", content_type))
    return Message(request.method, target, headers, body.encode())


# Sends requests on behalf of actors, who log in and keep cookies.


SECRET_NAME = re.compile("auth|key|password|secret|session|token", re.IGNORECASE)


@dataclasses.dataclass
class Role:
    name: str
    setup: list[Callable[..., Request]] = dataclasses.field(default_factory=list)
    headers: Callable[..., Any] | None = None
    count: int = 1
    shared: bool = False


@dataclasses.dataclass
class Actor:
    role: Role
    number: int = 1

    @property
    def name(self) -> str:
        return self.role.name + (str(self.number) if self.role.count > 1 else "")


@dataclasses.dataclass
class Login:
    """What an actor has been given by the app."""

    actor: Actor
    fields: dict[str, Any] = dataclasses.field(default_factory=dict)
    reading: dict[str, Any] = dataclasses.field(default_factory=dict)
    jar: Jar = dataclasses.field(default_factory=Jar)
    token: str = dataclasses.field(default_factory=unique_token)
    ready: bool = False
    signs_up: bool = False  # Its set-up sends a `unique` token, so each makes another user.

    def value(self) -> dict[str, Any]:
        name = self.actor.name
        own = {"_name": name, "_owner": name, "_gone": False, "_role": self.actor.role.name}
        return {**self.fields, **self.reading, **own}


@dataclasses.dataclass
class Exchange:
    """A request that is filled in, and then what came of it."""

    build: Callable[..., Request]
    login: Login | None
    scope: Scope
    request: Request
    message: Message
    reply: Reply = dataclasses.field(default_factory=Reply)
    response: dict[str, Any] = dataclasses.field(default_factory=dict)
    body_problem: str = ""  # Why the body is null, though the reply has text.

    @property
    def ok(self) -> bool:
        return bool(self.response.get("ok"))

    @property
    def failed(self) -> bool:
        return bool(self.reply.failure) or (self.reply.status >= 500 and not self.ok)

    @property
    def is_signed_out(self) -> bool:
        return self.reply.status == 401 and self.login is not None and self.login.actor.role.shared

    @property
    def is_error_page(self) -> bool:
        """Such a reply need not have the shape that `ok` expects of the app's own."""
        status = self.reply.status
        is_bare = status >= 400 and self.response["body"] is None
        return is_bare or status >= 500 or status in (401, 429)

    def evaluate(self, function: Callable[..., Any]) -> Any:
        cookies = self.login.jar.by_name() if self.login else {}
        scope = {**self.scope, "cookies": cookies, "response": self.response}
        try:
            return plain(call_with(scope, function))
        except ExpressionError as error:
            raise ExpressionError(f"{error}; {self.describe()}") from None

    def describe(self) -> str:
        outcome = self.reply.failure or f"got {self.reply.status} {excerpt(self.reply.text)}"
        if self.ok and self.body_problem:
            outcome += f", which {self.body_problem}"
        return f"{self.message.method} {self.message.target} {outcome}".strip()


def response_value(reply: Reply, ok: bool, body: Any) -> dict[str, Any]:
    headers: dict[str, str] = {}
    for name, value in reply.headers:
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    status = Fraction(reply.status)
    return {"status": status, "ok": ok, "headers": headers, "text": reply.text, "body": body}


class Client:
    def __init__(self, app: App, endpoint: Endpoint) -> None:
        self.app = app
        self.endpoint = endpoint
        self.env = read_env()
        self.sequence_token = unique_token()
        self.served: set[str] = set()  # The actors whose requests the app has let in.
        self.replaced: set[str] = set()  # Those of them who then had to sign up as someone else.
        self.has_split_a_group = False  # Some members were sent again after a 401, and some not.

    def prepare(self, build: Callable[..., Request], login: Login | None, names: Scope) -> Exchange:
        unique = {
            # A request that is sent again after a 401 keeps its token.
            "step": names["unique"]["step"] if "unique" in names else unique_token(),
            "actor": login.token if login else self.sequence_token,
            "sequence": self.sequence_token,
        }
        jar = login.jar if login else Jar()
        scope = {
            **names,
            "env": self.env,
            "unique": unique,
            "actor": login.value() if login else None,
            "cookies": jar.by_name(),
        }
        request = call_with(scope, build)
        headers = self.headers_of(login, scope) if login else {}
        message = encode_request(request, headers, jar, self.endpoint, self.app.prefix())
        return Exchange(build, login, scope, request, message)

    def headers_of(self, login: Login, scope: Scope) -> dict[str, Any]:
        headers: dict[str, Any] = {}
        if login.ready and login.actor.role.headers:
            headers.update(entries_of(call_with(scope, login.actor.role.headers)))
        for name, value in plain(headers).items():
            if SECRET_NAME.search(name):
                keep_secret(plain_text(value).rpartition(" ")[2])
        for name, value in login.fields.items():
            if SECRET_NAME.search(name) or plain_text(value) in plain_text(plain(headers)):
                keep_secret(plain_text(value))
        return headers

    def transmit(self, exchanges: list[Exchange], offsets_us: list[int] | None = None) -> None:
        messages = [each.message for each in exchanges]
        replies = exchange(self.endpoint, messages, self.app.timeout_ms / 1000, offsets_us)
        for each, reply in zip(exchanges, replies):
            each.reply = reply
            if each.login:
                each.login.jar.update(reply.headers)
            if reply.is_too_large:
                raise Inconclusive(each.describe())

    def judge(self, sent: Exchange, ok_below: int = 300) -> None:
        body, sent.body_problem = parse_json(sent.reply.text)
        sent.response = response_value(sent.reply, 200 <= sent.reply.status < ok_below, body)
        if not sent.request.ok or sent.reply.failure:
            return
        try:
            sent.response["ok"] = truth(sent.evaluate(sent.request.ok))
        except ExpressionError:
            if not sent.is_error_page:
                raise

    def send(
        self, exchanges: list[Exchange], offsets_us: list[int] | None = None
    ) -> list[Exchange]:
        """Those that a shared actor is answered 401 go once more, together, after a new log-in."""
        self.transmit(exchanges, offsets_us)
        self.note_served(exchanges)
        results = list(exchanges)
        again = [index for index, sent in enumerate(results) if sent.is_signed_out]
        if again:
            self.renew([results[index].login for index in again])
            for index in again:
                sent = results[index]
                results[index] = self.prepare(sent.build, sent.login, sent.scope)
            resent = [results[index] for index in again]
            self.transmit(resent, offsets_us and [offsets_us[index] for index in again])
            self.note_served(resent)
            was_let_in = not all(sent.is_signed_out for sent in resent)
            self.has_split_a_group |= was_let_in and len(again) < len(results)
        for sent in results:
            self.judge(sent)
        return results

    def note_served(self, exchanges: list[Exchange]) -> None:
        for sent in exchanges:
            if sent.login and not sent.is_signed_out:
                self.served.add(sent.login.actor.name)

    def renew(self, logins: list[Login | None]) -> None:
        for name, login in {each.actor.name: each for each in logins if each}.items():
            self.log_in(login)
            if login.signs_up and name in self.served:
                self.replaced.add(name)

    def set_up(self, purpose: str, build: Callable[..., Request], login: Login | None) -> Exchange:
        sent = self.prepare(build, login, {})
        self.transmit([sent])
        self.judge(sent, ok_below=400)
        if not sent.ok:
            raise Inconclusive(f"{purpose} failed: {sent.describe()}")
        return sent

    def log_in(self, login: Login) -> None:
        login.ready = False
        login.jar = Jar()
        login.fields.clear()
        login.token = unique_token()
        for build in login.actor.role.setup:
            sent = self.set_up(f"setting up {login.actor.name}", build, login)
            written = serialize(self.endpoint, sent.message).decode()
            login.signs_up |= any(token in written for token in sent.scope["unique"].values())
            if sent.request.capture:
                login.fields.update(sent.evaluate(sent.request.capture))
        login.ready = True
        # Learns which fields are secret, even if this actor never sends a request. Headers that
        # cannot be filled in yet are reported by the first request that needs them.
        with contextlib.suppress(ExpressionError):
            self.prepare(lambda: Request("GET", "/"), login, {})


# The entities that a run has made, and how they are read.


GONE_STATUSES = (404, 410)


@dataclasses.dataclass
class Read:
    """One request of a reader. With no actor, it is sent as the entity's owner."""

    request: Callable[..., Request]
    actor: Actor | None = None


@dataclasses.dataclass
class Readers:
    entities: dict[str, list[Read]] = dataclasses.field(default_factory=dict)
    state: dict[str, list[Read]] = dataclasses.field(default_factory=dict)
    # For each type, the fields that tell whether two captures are the same entity.
    identity: dict[str, list[str]] = dataclasses.field(default_factory=dict)
    # Types that the rule asks `all` for, even if the steps make none.
    listed: list[str] = dataclasses.field(default_factory=list)


@dataclasses.dataclass
class Entity:
    type: str
    name: str
    owner: Login | None
    fields: dict[str, Any]
    is_actor: bool = False
    reading: dict[str, Any] | None = None
    gone: bool = False
    replaced: bool = False  # Its id now belongs to a newer entity.

    def value(self) -> dict[str, Any]:
        if self.is_actor and self.owner:
            return {**self.owner.value(), "_gone": self.gone}
        owner = self.owner.actor.name if self.owner else None
        own = {"_name": self.name, "_owner": owner, "_gone": self.gone}
        return {**self.fields, **(self.reading or {}), **own}

    @property
    def is_shared(self) -> bool:
        return self.is_actor and self.owner is not None and self.owner.actor.role.shared


def reading_of(subject: str, sent: Exchange) -> Any:
    if sent.failed:
        failure = f"reading {subject}: {sent.describe()}"
        raise ServerFailure([(None, failure)], answered=not sent.reply.failure)
    if not sent.ok:
        raise Inconclusive(f"reading {subject}: {sent.describe()}")
    if sent.request.select:
        return sent.evaluate(sent.request.select)
    if sent.body_problem:
        raise Inconclusive(f"reading {subject}: {sent.describe()}")
    return sent.response["body"] if sent.reply.text else {}


def overlay(subject: str, readings: list[Any]) -> dict[str, Any]:
    if not all(isinstance(reading, dict) for reading in readings):
        raise Inconclusive(f"the reading of {subject} is not a JSON object")
    return {name: value for reading in readings for name, value in reading.items()}


class World:
    def __init__(self, client: Client, readers: Readers, shared_logins: dict[str, Login]) -> None:
        self.client = client
        self.readers = readers
        self.shared_logins = shared_logins
        self.entities: dict[str, Entity] = {}
        self.state: dict[str, Any] = {}
        self.needs_reading = True

    def enter(self, actor: Actor) -> Entity:
        """Sets the actor up, unless this run has already used it."""
        if actor.name not in self.entities:
            login = self.shared_logins.get(actor.name) or Login(actor)
            if not login.ready:
                self.client.log_in(login)
            if actor.role.shared:
                self.shared_logins[actor.name] = login
            self.entities[actor.name] = Entity(actor.role.name, actor.name, login, {}, True)
            self.needs_reading = True
        return self.entities[actor.name]

    def of_type(self, type_name: str) -> list[Entity]:
        return [entity for entity in self.entities.values() if entity.type == type_name]

    def capture(self, type_name: str, fields: dict[str, Any], owner: Login | None) -> Entity:
        earlier = self.of_type(type_name)
        names = (f"{type_name}{number}" for number in itertools.count(len(earlier) + 1))
        new = Entity(type_name, next(n for n in names if n not in self.entities), owner, fields)
        for entity in earlier:
            if not entity.replaced and self.have_one_identity(entity, new):
                entity.replaced = entity.gone
                if not entity.gone:
                    entity.fields = {**entity.fields, **fields}
                    return entity
        self.entities[new.name] = new
        return new

    def have_one_identity(self, old: Entity, new: Entity) -> bool:
        keys = self.readers.identity.get(new.type)
        was, now = {**old.value(), **old.fields}, new.value()
        return keys is not None and all(same(was.get(key), now[key]) for key in keys if key in now)

    def fetch(self, read: Read, owner: Login | None, names: Scope) -> Exchange:
        login = self.enter(read.actor).owner if read.actor else owner
        return self.client.send([self.client.prepare(read.request, login, names)])[0]

    def read_entity(self, entity: Entity) -> None:
        readings = []
        for read in self.readers.entities[entity.type]:
            sent = self.fetch(read, entity.owner, {entity.type: entity.value()})
            is_missing = not sent.ok and sent.reply.status in GONE_STATUSES
            readings.append(None if is_missing else reading_of(entity.name, sent))
            entity.gone = is_missing or (readings[-1] is None and sent.request.select is not None)
            if entity.gone and entity.reading is None:
                raise Inconclusive(f"{entity.name} is gone at its first reading: {sent.describe()}")
            if entity.gone:
                return
        entity.reading = overlay(entity.name, readings)
        if entity.is_actor and entity.owner:
            entity.owner.reading = entity.reading

    def read_all(self) -> None:
        self.needs_reading = True
        # A reader may set up its actor on the way, which can change what was already read.
        while self.needs_reading:
            self.needs_reading = False
            for entity in list(self.entities.values()):
                if entity.type in self.readers.entities and not entity.replaced:
                    self.read_entity(entity)
            for name, reads in self.readers.state.items():
                readings = [reading_of(name, self.fetch(read, None, {})) for read in reads]
                self.state[name] = readings[0] if len(readings) == 1 else overlay(name, readings)

    def snapshot(self) -> Snapshot:
        values = {name: entity.value() for name, entity in self.entities.items()}
        living: dict[str, list[Any]] = {type_name: [] for type_name in self.readers.listed}
        for name, entity in self.entities.items():
            living.setdefault(entity.type, []).extend([] if entity.gone else [values[name]])
        return Snapshot(values, living, dict(self.state))


@dataclasses.dataclass
class Snapshot:
    entities: dict[str, dict[str, Any]]
    all: dict[str, list[Any]]
    state: dict[str, Any]


# One pass through a test's steps, on fresh entities.


@dataclasses.dataclass
class Missing:
    """Stands for what a refused step would have captured. Only using it is an error."""

    reason: str


@dataclasses.dataclass
class Action:
    name: str
    request: Callable[..., Request]

    def __call__(self, actor: Actor | None = None, /, **arguments: Any) -> Call:
        """Arguments are entities and params. "params.x" is a param named like an entity."""
        call = Call(self, actor)
        for name, value in arguments.items():
            if isinstance(value, (Actor, Entity, Missing)):
                call.refs[name] = value
            else:
                call.params[name.removeprefix("params.")] = plain(value)
        return call


def action(name: str) -> Callable[[Callable[..., Request]], Action]:
    return lambda request: Action(name, request)


@dataclasses.dataclass
class Call:
    action: Action
    actor: Actor | None
    refs: dict[str, Actor | Entity | Missing] = dataclasses.field(default_factory=dict)
    params: dict[str, Any] = dataclasses.field(default_factory=dict)


@dataclasses.dataclass
class Result:
    call: Call
    refs: dict[str, str]
    sent: Exchange
    captures: dict[str, Entity] = dataclasses.field(default_factory=dict)

    def captured(self, type_name: str) -> Entity | Missing:
        reason = f"{self.call.action.name} made no {type_name}: {self.sent.describe()}"
        return self.captures.get(type_name) or Missing(reason)

    def history_entry(self, group: int | None) -> dict[str, Any]:
        return {
            "action": self.call.action.name,
            "actor": self.call.actor.name if self.call.actor else None,
            "params": self.call.params,
            "refs": self.refs,
            "captures": {type_name: entity.name for type_name, entity in self.captures.items()},
            "group": None if group is None else Fraction(group),
            "response": self.sent.response,
        }


class Instance:
    """The app under test, for as long as the test lasts."""

    def __init__(self, app: App, readers: Readers) -> None:
        url = "" if app.needs_restart else os.environ.get("ROOK_BASE_URL")
        self.app = app
        self.readers = readers
        self.server = None if url else Server(app)
        self.endpoint = self.server.endpoint if self.server else parse_base_url(url or "")
        self.shared_logins: dict[str, Login] = {}
        self.is_fresh = True

    def new_world(self) -> World:
        midnight.mark()
        client = Client(self.app, self.endpoint)
        if self.app.reset:
            client.set_up("the reset", self.app.reset, None)
            self.shared_logins.clear()
        elif self.app.reset_by_restart and self.server and not self.is_fresh:
            self.server.restart(keep_data=False)
            self.shared_logins.clear()
        self.is_fresh = False
        return World(client, self.readers, self.shared_logins)


class Run:
    """Reads every entity after each step. `may_fail` marks a step that is known to get a 5xx."""

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.world = instance.new_world()
        self.history: list[dict[str, Any]] = []
        self.step_index = 0
        self.last: list[Result] = []  # The latest step's requests.
        self.last_was_fault = False
        self.before = self.world.snapshot()
        self.before_step: Callable[[list[Call]], None] = lambda _: None  # A fault has no calls.
        self.after_step: Callable[[], None] = lambda: None
        self.is_excused: Callable[[Result], bool] = lambda _: False  # For its 5xx.

    def step(self, call: Call, *, may_fail: bool = False) -> Result:
        return self.together([call], may_fail=may_fail)[0]

    def together(
        self, calls: list[Call], *, offsets_us: list[int] | None = None, may_fail: bool = False
    ) -> list[Result]:
        """Makes the requests reach the app at the same moment."""
        for call in calls:
            for party in [call.actor, *call.refs.values()]:
                if party:
                    self.resolve(party)
        self.begin_step(calls)
        self.last = [self.prepare(call) for call in calls]
        self.send(offsets_us)
        self.check_failures(may_fail)
        self.note_deletions()
        for result in self.last:
            self.capture(result)
            self.history.append(result.history_entry(self.step_index if len(calls) > 1 else None))
        self.end_step()
        return self.last

    def retry(self, *, may_fail: bool = False) -> None:
        """Sends the last request again, byte for byte, as a client that lost the reply would."""
        [original] = self.last
        self.begin_step([])
        [sent] = self.world.client.send([dataclasses.replace(original.sent)])
        self.last = [Result(original.call, original.refs, sent)]
        self.check_failures(may_fail)
        self.end_step()

    def restart(self) -> None:
        """Kills the app and starts it again on the same data."""
        if not self.instance.server:
            raise NotRepeated("cannot restart an app that this test did not start")
        self.begin_step([])
        self.instance.server.restart(keep_data=True)
        self.last = []
        self.end_step()

    @contextlib.contextmanager
    def verdict(self) -> Iterator[None]:
        """Sets aside a verdict that may be the work of an expired token."""
        client = self.world.client
        try:
            yield
        except AssertionError:
            if not client.replaced:
                raise
            who = min(client.replaced)
            raise NotRepeated(f"{who} was answered 401, and signed up as someone else") from None
        if client.has_split_a_group:
            raise NotRepeated("a token expired within a group, so its requests did not meet")

    def resolve(self, party: Actor | Entity | Missing) -> Entity:
        if isinstance(party, Missing):
            raise NotRepeated(f"a later step needs an entity, but {party.reason}")
        return self.world.enter(party) if isinstance(party, Actor) else party

    def begin_step(self, calls: list[Call]) -> None:
        self.last_was_fault = not calls
        self.before_step(calls)
        if self.world.needs_reading:
            self.world.read_all()
        self.before = self.world.snapshot()

    def end_step(self) -> None:
        self.world.read_all()
        self.step_index += 1
        self.after_step()

    def prepare(self, call: Call) -> Result:
        refs = {name: self.resolve(party) for name, party in call.refs.items()}
        names = {name: entity.value() for name, entity in refs.items()}
        names["params"] = call.params
        login = self.resolve(call.actor).owner if call.actor else None
        prepared = self.world.client.prepare(call.action.request, login, names)
        return Result(call, {name: entity.name for name, entity in refs.items()}, prepared)

    def send(self, offsets_us: list[int] | None) -> None:
        exchanges = self.world.client.send([result.sent for result in self.last], offsets_us)
        for result, sent in zip(self.last, exchanges):
            result.sent = sent

    def check_failures(self, may_fail: bool) -> None:
        failed = [result for result in self.last if result.sent.failed]
        failed = [each for each in failed if each.sent.reply.failure or not self.is_excused(each)]
        answered = not any(result.sent.reply.failure for result in failed)
        if failed and not (may_fail and answered):
            failures: list[tuple[str | None, str]] = [
                (result.call.action.name, result.sent.describe()) for result in failed
            ]
            raise ServerFailure(failures, answered=answered)

    def note_deletions(self) -> None:
        """No reading comes between a group's members, and one may take an id that another frees."""
        for result in self.last if len(self.last) > 1 else []:
            if result.sent.ok and result.sent.message.method == "DELETE" and result.refs:
                self.world.entities[list(result.refs.values())[-1]].gone = True

    def capture(self, result: Result) -> None:
        sent = result.sent
        if sent.ok and sent.request.capture:
            for type_name, fields in sent.evaluate(sent.request.capture).items():
                result.captures[type_name] = self.world.capture(type_name, fields, sent.login)


# What each kind of rule is checked on.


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


# Compares entities leaf by leaf, for the rules that say that nothing may change.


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
            if hidden.isdisjoint([*keys, *paths]) and difference.place.field not in self.skip:
                found.append(difference)
        return found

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


# Compares a group of simultaneous requests with sending them one at a time.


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


# Runs a test, and words its failure.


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

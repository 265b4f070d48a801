"""The functions of rook's expressions, for lists, numbers and text."""

from __future__ import annotations

import base64
import math
import re
from fractions import Fraction
from typing import Any

from .data import compare, is_numeric_text, plain_text, same, show
from .decimals import fixed_text, parse_number, round_half_away
from .errors import ExpressionError
from .values import Value, exact, expect, plain, whole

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

"""The date and time functions of rook's expressions."""

from __future__ import annotations

import datetime
import math
import re
import time
from fractions import Fraction
from typing import Any

from .errors import ExpressionError
from .values import Value, expect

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

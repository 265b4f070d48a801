"""Exact numbers, to and from decimal text."""

from __future__ import annotations

import math
import re
from fractions import Fraction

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

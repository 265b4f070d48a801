"""Plain functions for `rook scan`, most of them with a bug."""

from __future__ import annotations

import enum
import os
import sys
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal


class Size(enum.Enum):
    SMALL = 1
    LARGE = 2


@dataclass
class Line:
    price: Decimal
    size: Size


def divide(a: int, b: int) -> float:
    return a / b


def share(parts: list[int], *, among: int = 2) -> int:
    """Raises ValueError unless there is someone to share among."""
    if among < 1:
        raise ValueError("nobody")
    return parts[0] // among


async def per_unit(line: Line) -> Decimal:
    return Decimal(1) / line.price if line.size is Size.LARGE else line.price


def decode(data: bytes | None, mode: Literal["skip", "read"]) -> str:
    return data.decode() if data and mode == "read" else ""


def harmless(a: float, b: str, c: bool, d: tuple[int, str], e: set[int], f: dict[str, int]) -> None:
    print(a + 1, b.upper(), not c, d[1] * 2, e | {1}, f.keys())


def leave(code: int) -> None:
    if code == 77:
        sys.exit(code)
    if code == 78:
        os.abort()


def untyped(a):
    return a

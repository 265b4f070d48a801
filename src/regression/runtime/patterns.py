"""Regular expressions in RE2's syntax, rewritten to mean the same to Python."""

from __future__ import annotations

import functools
import re
import sys
import unicodedata
from typing import Any

from .errors import ExpressionError, Inconclusive
from .values import Value, expect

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

"""Ways in which a test can prove nothing, and the secrets that no message may show."""

from __future__ import annotations

import base64
import html
import json
import re
import urllib.parse

# Keeps this file's frames, whose arguments hold tokens and cookies, out of pytest's tracebacks.
__tracebackhide__ = True

MIN_SECRET_LENGTH = 6
MAX_SHOWN_LENGTH = 300

PIECE_LENGTH = 10
# A random text often goes from letters to digits or to capitals. A word or a date does not.
CHANGE_OF_KIND = re.compile("(?=[a-z][A-Z]|[A-Za-z][0-9]|[0-9][A-Za-z])")
TOKEN_LIKE = re.compile(r"[A-Za-z0-9_+/%\\-]+")

known_secrets: set[str] = set()
# By these a secret is known when the app has cut it short.
known_pieces: set[str] = set()


def spellings_of(secret: str) -> set[str]:
    in_json = {json.dumps(secret, ensure_ascii=only_ascii)[1:-1] for only_ascii in (True, False)}
    spellings = {secret, html.escape(secret), urllib.parse.quote_plus(secret), *in_json}
    spellings.update(each.replace("/", "\\/") for each in in_json)
    spellings.update(urllib.parse.quote(secret, safe=safe) for safe in ("", "/"))
    # In base64 it may start at three offsets, and shares the digits at its ends with other bytes.
    for before, shared in enumerate((0, 2, 3)):
        raw = bytes(before) + secret.encode()
        for encode in (base64.b64encode, base64.urlsafe_b64encode):
            spellings.add(encode(raw).decode()[shared : len(raw) * 4 // 3])
    return spellings


def pieces_of(text: str) -> list[str]:
    return [text[start : start + PIECE_LENGTH] for start in range(len(text) - PIECE_LENGTH + 1)]


def keep_secret(secret: str) -> None:
    if len(secret) < MIN_SECRET_LENGTH or secret in known_secrets:
        return
    for spelling in spellings_of(secret):
        known_secrets.add(spelling)
        known_pieces.update(
            piece for piece in pieces_of(spelling) if len(CHANGE_OF_KIND.findall(piece)) >= 3
        )


def redact(message: str) -> str:
    for secret in sorted(known_secrets, key=len, reverse=True):
        message = message.replace(secret, "[secret]")
    return TOKEN_LIKE.sub(
        lambda word: word[0] if known_pieces.isdisjoint(pieces_of(word[0])) else "[secret]", message
    )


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

"""Ways in which a test can prove nothing, and the secrets that no message may show."""

from __future__ import annotations

import json
import urllib.parse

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

"""An actor's cookies. All are sent; a path only chooses between those of one name."""

from __future__ import annotations

import dataclasses
import email.utils
import re
import time

from .errors import keep_secret
from .reply import Headers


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

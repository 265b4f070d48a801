"""Sends requests on behalf of actors, who log in and keep cookies."""

from __future__ import annotations

import contextlib
import dataclasses
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from .cookies import Jar
from .data import parse_json, plain_text
from .errors import ExpressionError, Inconclusive, excerpt, keep_secret
from .reply import Reply
from .request import Request, encode_request, entries_of
from .scope import Scope, call_with, read_env, unique_token
from .server import App
from .values import plain, truth
from .wire import Endpoint, Message, exchange, serialize

SECRET_NAME = re.compile(
    r"auth|cookie|credential|dsn|jwt|key|pass|pwd|secret|session|token|(^|[_.-])pat($|[_.-])",
    re.IGNORECASE,
)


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
        return bool(self.reply.failure) or self.reply.status >= 500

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
        if not sent.request.ok or sent.failed:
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

"""Sends requests on behalf of actors, who log in and keep cookies."""

from __future__ import annotations

import contextlib
import dataclasses
import email.utils
import re
import time
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from .data import parse_json, plain_text
from .errors import ExpressionError, Inconclusive, excerpt, keep_secret
from .request import Request, encode_request
from .scope import Scope, call_with, read_env, unique_token
from .server import App
from .values import plain, truth
from .wire import Endpoint, Message, Reply, exchange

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
    cookies: dict[str, str] = dataclasses.field(default_factory=dict)
    token: str = dataclasses.field(default_factory=unique_token)
    ready: bool = False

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

    @property
    def ok(self) -> bool:
        return bool(self.response.get("ok"))

    @property
    def failed(self) -> bool:
        return bool(self.reply.failure) or (self.reply.status >= 500 and not self.ok)

    def evaluate(self, function: Callable[..., Any]) -> Any:
        cookies = dict(self.login.cookies) if self.login else {}
        scope = {**self.scope, "cookies": cookies, "response": self.response}
        return plain(call_with(scope, function))

    def describe(self) -> str:
        outcome = self.reply.failure or f"got {self.reply.status} {excerpt(self.reply.text)}"
        return f"{self.message.method} {self.message.target} {outcome}".strip()


def is_deletion(cookie_attributes: list[str]) -> bool:
    pairs = (attribute.partition("=") for attribute in cookie_attributes)
    attributes = {name.strip().lower(): value.strip() for name, _, value in pairs}
    if re.fullmatch(r"-?[0-9]+", attributes.get("max-age", "")):
        return int(attributes["max-age"]) <= 0
    expires = email.utils.parsedate_tz(attributes.get("expires", ""))
    return expires is not None and email.utils.mktime_tz(expires) <= time.time()


def update_cookies(jar: dict[str, str], reply: Reply) -> None:
    for header, line in reply.headers:
        pair, *attributes = line.split(";")
        name, equals, value = (part.strip() for part in pair.partition("="))
        if header != "set-cookie" or not equals or not name:
            continue
        keep_secret(value)
        if is_deletion(attributes):
            jar.pop(name, None)
        else:
            jar[name] = value


def response_value(reply: Reply, ok: bool) -> dict[str, Any]:
    headers: dict[str, str] = {}
    for name, value in reply.headers:
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return {
        "status": Fraction(reply.status),
        "ok": ok,
        "headers": headers,
        "text": reply.text,
        "body": parse_json(reply.text),
    }


class Client:
    def __init__(self, app: App, endpoint: Endpoint) -> None:
        self.app = app
        self.endpoint = endpoint
        self.env = read_env()
        self.sequence_token = unique_token()

    def prepare(self, build: Callable[..., Request], login: Login | None, names: Scope) -> Exchange:
        unique = {
            # A request that is sent again after a 401 keeps its token.
            "step": names["unique"]["step"] if "unique" in names else unique_token(),
            "actor": login.token if login else self.sequence_token,
            "sequence": self.sequence_token,
        }
        scope = {
            **names,
            "env": self.env,
            "unique": unique,
            "actor": login.value() if login else None,
            "cookies": dict(login.cookies) if login else {},
        }
        request = call_with(scope, build)
        headers = self.headers_of(login, scope) if login else {}
        message = encode_request(request, headers, self.endpoint, self.app.prefix())
        return Exchange(build, login, scope, request, message)

    def headers_of(self, login: Login, scope: Scope) -> dict[str, Any]:
        headers = {}
        if login.cookies:
            headers["Cookie"] = "; ".join(f"{name}={text}" for name, text in login.cookies.items())
        if login.ready and login.actor.role.headers:
            headers.update(call_with(scope, login.actor.role.headers))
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
                update_cookies(each.login.cookies, reply)

    def judge(self, sent: Exchange, ok_below: int = 300) -> None:
        sent.response = response_value(sent.reply, 200 <= sent.reply.status < ok_below)
        if not sent.request.ok or sent.reply.failure:
            return
        try:
            sent.response["ok"] = truth(sent.evaluate(sent.request.ok))
        except ExpressionError:
            # An error page need not have the shape that `ok` expects of the app's own replies.
            if sent.reply.status < 500 and sent.reply.status != 401:
                raise

    def send(
        self, exchanges: list[Exchange], offsets_us: list[int] | None = None
    ) -> list[Exchange]:
        self.transmit(exchanges, offsets_us)
        renewed = set()
        results = []
        for sent in exchanges:
            if sent.reply.status == 401 and sent.login and sent.login.actor.role.shared:
                if sent.login.actor.name not in renewed:
                    renewed.add(sent.login.actor.name)
                    self.log_in(sent.login)
                sent = self.prepare(sent.build, sent.login, sent.scope)
                self.transmit([sent])
            self.judge(sent)
            results.append(sent)
        return results

    def set_up(self, purpose: str, build: Callable[..., Request], login: Login | None) -> Exchange:
        sent = self.prepare(build, login, {})
        self.transmit([sent])
        self.judge(sent, ok_below=400)
        if not sent.ok:
            raise Inconclusive(f"{purpose} failed: {sent.describe()}")
        return sent

    def log_in(self, login: Login) -> None:
        login.ready = False
        login.cookies.clear()
        login.fields.clear()
        login.token = unique_token()
        for build in login.actor.role.setup:
            sent = self.set_up(f"setting up {login.actor.name}", build, login)
            if sent.request.capture:
                login.fields.update(sent.evaluate(sent.request.capture))
        login.ready = True
        # Learns which fields are secret, even if this actor never sends a request. Headers that
        # cannot be filled in yet are reported by the first request that needs them.
        with contextlib.suppress(ExpressionError):
            self.prepare(lambda: Request("GET", "/"), login, {})

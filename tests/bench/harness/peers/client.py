"""A keep-alive HTTP client that knows a model's logins."""

import http.client
import json
import secrets
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from harness.catalog import Json
from harness.peers.model import Model, Request
from harness.server import HOST, Server

_NO_REPLY = 599


@dataclass(frozen=True)
class Actor:
    name: str
    fields: Json
    headers: dict[str, str]


@dataclass(frozen=True)
class Message:
    method: str
    path: str
    body: bytes | None
    headers: dict[str, str]


@dataclass(frozen=True)
class Reply:
    status: int
    body: Any = None
    cookie: str | None = None

    @property
    def ok(self) -> bool:
        return self.status < 300

    @property
    def scope(self) -> Json:
        return {"response": {"body": self.body}}


def fill_headers(request: Request, actor: Actor) -> dict[str, str]:
    unique = {"step": secrets.token_hex(6)} if "headers" in request.source else {}
    return {**actor.headers, **request.headers({"unique": unique})}


def fill(request: Request, scope: Json, actor: Actor) -> Message:
    headers = fill_headers(request, actor)
    body = None
    if request.is_form:
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        body = urlencode(request.body(scope)).encode()
    elif request.body_source:
        headers["Content-Type"] = "application/json"
        body = json.dumps(request.body(scope)).encode()
    return Message(request.method, request.path(scope), body, headers)


class Client:
    def __init__(self, model: Model, server: Server) -> None:
        self.model = model
        self._server = server
        # http.client sets TCP_NODELAY itself, and connects again once closed.
        self._connection = http.client.HTTPConnection(HOST, server.port)
        self._shared_actors: dict[str, Actor] = {}

    def send(self, message: Message) -> Reply:
        try:
            self._connection.request(message.method, message.path, message.body, message.headers)
            response = self._connection.getresponse()
            body = json.loads(response.read())
        except ConnectionError:
            self.restart_app()
            return Reply(_NO_REPLY)
        return Reply(response.status, body, response.getheader("Set-Cookie"))

    def restart_app(self) -> None:
        self._connection.close()
        self._server.restart()

    def sign_in(self, name: str) -> Actor:
        """A fresh actor, such as `member2`, unless its role is shared."""
        if name in self._shared_actors:
            return self._shared_actors[name]
        role = self.model.roles[name.rstrip("0123456789")]
        actor = Actor(name, {}, {})
        for request, capture in role.setup:
            reply = self.send(fill(request, {}, actor))
            if not reply.ok:
                raise RuntimeError(f"The set-up of {name} was answered {reply.status}.")
            actor.fields.update({key: value(reply.scope) for key, value in capture.items()})
            if reply.cookie:
                actor.headers["Cookie"] = reply.cookie.partition(";")[0]
        actor.headers.update(role.headers({"actor": actor.fields}))
        if role.shared:
            self._shared_actors[name] = actor
        return actor

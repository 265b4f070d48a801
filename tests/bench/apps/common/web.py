"""What the Python apps share: a threaded server, routing, refusals and the bug switches."""

import json
import os
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]

_PLANTED_BUGS = set(os.environ.get("BUGS", "").split(","))


def bug(name: str) -> bool:
    return name in _PLANTED_BUGS


def call_service() -> None:
    """Stands for a call of 0.1 ms to another service: other threads run in the meantime."""
    time.sleep(0.0001)


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def ensure(condition: object, status: int, message: str) -> None:
    if not condition:
        raise Refusal(status, message)


def text(value: object) -> str:
    ensure(isinstance(value, str) and value, 422, "expected some text")
    return str(value)


@dataclass
class Request:
    id: str  # The second segment of the path.
    body: Json
    headers: Message


@dataclass
class Reply:
    body: Json
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


Handler = Callable[[Request], Reply]

_routes: dict[str, Handler] = {"GET /health": lambda _: Reply({})}


def route(pattern: str) -> Callable[[Handler], Handler]:
    """Patterns have the form `METHOD /collection`, `METHOD /collection/:id` or `.../:id/verb`."""

    def register(handler: Handler) -> Handler:
        _routes[pattern] = handler
        return handler

    return register


def _parse_body(content: bytes) -> Json:
    try:
        body = json.loads(content or b"{}")
    except ValueError:
        raise Refusal(400, "the body is not JSON") from None
    return body if isinstance(body, dict) else {}


def _answer(method: str, target: str, headers: Message, content: bytes) -> Reply:
    segments = target.partition("?")[0].split("/")
    row_id = ""
    if len(segments) > 2:
        row_id, segments[2] = segments[2], ":id"
    pattern = f"{method} {'/'.join(segments)}"
    try:
        ensure(pattern in _routes, 404, "no such route")
        return _routes[pattern](Request(row_id, _parse_body(content), headers))
    except Refusal as refusal:
        return Reply({"detail": str(refusal)}, refusal.status)
    except Exception:
        traceback.print_exc()
        return Reply({"detail": "internal error"}, 500)


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    # One write a reply, sent at once: otherwise clients stall for 40 ms on delayed ACKs.
    disable_nagle_algorithm = True
    wbufsize = -1

    def respond(self) -> None:
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = _answer(self.command, self.path, self.headers, content)
        body = json.dumps(reply.body).encode()
        self.send_response_only(reply.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PATCH = do_DELETE = respond


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


def serve() -> None:
    _Server(("127.0.0.1", int(os.environ["PORT"])), _Connection).serve_forever()

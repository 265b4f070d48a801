"""The adapter's routes. Each takes and gives JSON.

POST /describe    a seed -> the functions, each with its params as a model has them
POST /call/NAME   the arguments -> what was raised
POST /notes/NAME  -> the first call that did not end in time, and whether any returned
POST /test/NAME   an id and the arguments -> a regression test
"""

from __future__ import annotations

import json
import socketserver
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

from .functions import Function, ScannedModule
from .isolation import call_apart
from .saved_test import write_test

PATIENCE_S = 3.0
# A function that has hung once is already in doubt, so it may not use up the whole scan.
PATIENCE_AFTER_A_HANG_S = 0.2
MOST_HANGS = 10

Reply = tuple[HTTPStatus, Any]


class Routes:
    def __init__(self, module: ScannedModule) -> None:
        self.module = module
        self.slow_calls: dict[str, list[str]] = {name: [] for name in module.functions}
        self.returned: set[str] = set()

    def answer(self, path: str, question: Any) -> Reply:
        if path == "/describe":
            return HTTPStatus.OK, self.module.describe(question)
        _, route, name = path.split("/")
        if name not in self.module.functions:
            raise LookupError(f"{self.module.name} has no public function {name}")
        function = self.module.functions[name]
        if route == "notes":
            slow_call = next(iter(self.slow_calls[name]), None)
            return HTTPStatus.OK, {"slow_call": slow_call, "has_returned": name in self.returned}
        if route == "test":
            test = write_test(self.module, function, question["id"], question["arguments"])
            return HTTPStatus.OK, test
        return self.call(function, question)

    def call(self, function: Function, arguments: dict[str, Any]) -> Reply:
        call = function.call(arguments)
        code = f"{function.name}({call.arguments})"
        slow = self.slow_calls[function.name]
        if code not in slow and len(slow) < MOST_HANGS:
            outcome = call_apart(function, call, PATIENCE_AFTER_A_HANG_S if slow else PATIENCE_S)
            if outcome == {"raised": None}:
                self.returned.add(function.name)
            if outcome is not None:
                status = HTTPStatus.UNPROCESSABLE_ENTITY if "refused" in outcome else HTTPStatus.OK
                return status, {**outcome, "call": code}
            slow.append(code)
        return HTTPStatus.GATEWAY_TIMEOUT, f"{slow[0]} did not return in time"


def serve(module: ScannedModule, port: int) -> None:
    routes = Routes(module)

    class Handler(BaseHTTPRequestHandler):
        wbufsize = -1

        def do_GET(self) -> None:
            self.reply(HTTPStatus.OK, "ready")

        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            try:
                self.reply(*routes.answer(self.path, json.loads(body)))
            except Exception as error:
                self.reply(HTTPStatus.INTERNAL_SERVER_ERROR, str(error))

        def reply(self, status: HTTPStatus, value: Any) -> None:
            body = json.dumps(value).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: Any) -> None:
            """A line for each call would bury what the module printed."""

    # It has one thread, since it forks.
    socketserver.TCPServer.allow_reuse_address = True
    socketserver.TCPServer(("127.0.0.1", port), Handler).serve_forever()

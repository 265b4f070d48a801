"""A kiosk that sells tickets. Refunds race, a retried order is taken twice, and notes are lost."""

import contextlib
import json
import os
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

IS_FIXED = os.environ.get("FIXED") == "1"
LOCK = threading.Lock()
TICKETS = []
KEYS = {}


def share(price: int, people: int) -> int:
    return price // (max(people, 1) if IS_FIXED else people)


def store():
    return Path(os.environ["ROOK_DATA_DIR"]) / "tickets.json"


def save():
    kept = TICKETS if IS_FIXED else [ticket | {"has_note": False} for ticket in TICKETS]
    store().write_text(json.dumps(kept))


def buy(key):
    if key in KEYS:
        TICKETS[KEYS[key]]["charges"] += 0 if IS_FIXED else 1
    else:
        KEYS[key] = len(TICKETS)
        TICKETS.append({"id": len(TICKETS), "charges": 1, "refunds": 0, "has_note": False})
    return 201, TICKETS[KEYS[key]]


def refund(ticket):
    if ticket["refunds"] > 0:
        return 409, {}
    if not IS_FIXED:
        LOCK.release()
        time.sleep(0.25)
        LOCK.acquire()
    ticket["refunds"] += 1
    return 200, {}


def route(method, path, headers):
    if (method, path) == ("POST", "/v1/tickets"):
        return buy(headers["Idempotency-Key"])
    if path in ("/v1/health", "/v1/reset", "/v1/login", "/v1/sign"):
        return 200, {"token": "t-51c0de", "open": True}
    match = re.fullmatch(r"/v1/tickets/(\d+)(/\w+)?", path)
    if not match or method == "DELETE":
        return 403, {}
    ticket = TICKETS[int(match[1])]
    if match[2] == "/note":
        ticket["has_note"] = True
    return refund(ticket) if match[2] == "/refund" else (200, ticket)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with LOCK:
            status, reply = route(self.command, self.path.partition("?")[0], self.headers)
            text = json.dumps(reply).encode()
            if self.command != "GET":
                save()
        self.wfile.write(
            f"HTTP/1.1 {status} -\r\nContent-Length: {len(text)}\r\n\r\n".encode() + text
        )

    do_GET = do_POST = do_PUT = do_DELETE = answer


if __name__ == "__main__":
    with contextlib.suppress(FileNotFoundError):
        TICKETS += json.loads(store().read_text())
    ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

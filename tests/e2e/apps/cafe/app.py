"""Tabs in a cafe. A refund is compared with the payment alone, so two can add up to more."""

import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

tabs = []
lock = threading.Lock()


def open_tab(body):
    if not isinstance(body.get("paid"), int) or not 1 <= body["paid"] <= 50:
        return 422, {"error": "paid must be from 1 to 50"}
    tabs.append({"id": len(tabs), "paid": body["paid"], "refunded": 0})
    return 201, tabs[-1]


def refund(tab, body):
    amount = body.get("amount")
    if not isinstance(amount, int) or not 1 <= amount <= 50:
        return 422, {"error": "amount must be from 1 to 50"}
    if amount > tab["paid"]:
        return 409, {"error": "the refund is more than was paid"}
    tab["refunded"] += amount
    return 200, tab


def handle(method, path, body):
    if method == "POST" and path == "/tabs":
        return open_tab(body)
    match = re.fullmatch(r"/tabs/(\d+)(/refunds)?", path)
    if not match or int(match[1]) >= len(tabs):
        return 404, {"error": "there is no such thing"}
    tab = tabs[int(match[1])]
    return refund(tab, body) if match[2] else (200, tab)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def answer(self):
        length = int(self.headers.get("Content-Length", 0))
        body = json.loads(self.rfile.read(length) or "{}")
        with lock:
            status, reply = handle(self.command, self.path, body)
            content = json.dumps(reply).encode()
        if self.path == "/openapi.yaml":
            status, content = 200, Path(__file__).with_name("openapi.yaml").read_bytes()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = answer

    def log_message(self, *_):
        pass


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

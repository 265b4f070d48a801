"""Tabs in a cafe. A refund is compared with the payment alone, so two can add up to more."""

import json
import os
import re
from http.server import BaseHTTPRequestHandler, HTTPServer

tabs = []


def open_tab(body):
    if not isinstance(body.get("paid"), int) or body["paid"] < 1:
        return 422, {"error": "paid must be at least 1"}
    tabs.append({"id": len(tabs), "paid": body["paid"], "refunded": 0})
    return 201, tabs[-1]


def refund(tab, body):
    amount = body.get("amount")
    if not isinstance(amount, int) or amount < 1:
        return 422, {"error": "amount must be at least 1"}
    if amount > tab["paid"]:
        return 409, {"error": "the refund is more than was paid"}
    tab["refunded"] += amount
    return 200, tab


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        length = int(self.headers.get("Content-Length", 0))
        body = json.loads(self.rfile.read(length) or "{}")
        match = re.fullmatch(r"/tabs/(\d+)(/refunds)?", self.path)
        status, reply = 404, {"error": "there is no such thing"}
        if self.command == "POST" and self.path == "/tabs":
            status, reply = open_tab(body)
        elif match and int(match[1]) < len(tabs):
            tab = tabs[int(match[1])]
            status, reply = refund(tab, body) if match[2] else (200, tab)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = answer

    def log_message(self, *_):
        pass


HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

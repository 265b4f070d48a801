"""A gym's class bookings. BUGS=on plants a bug for each rule; TROUBLE makes one part unusable."""

import email
import email.policy
import gzip
import json
import os
import secrets
import sys
import threading
import time
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

BUGGY = os.environ["BUGS"] == "on"
TROUBLE = os.environ["TROUBLE"]
STORE = Path(os.environ["ROOK_DATA_DIR"]) / "gym.json"
REPORT_DELAY_S = 0.05

lock = threading.Lock()
data = json.loads(STORE.read_text()) if STORE.exists() else {"classes": {}, "keys": {}}
coach_tokens = set()  # Lost at a restart, so the coach has to sign in again.
exports = []
report = {"classes": len(data["classes"])}


def save():
    classes = {
        key: {**item, "notice": "" if BUGGY else item["notice"]}
        for key, item in data["classes"].items()
    }
    STORE.write_text(json.dumps({**data, "classes": classes}))


def update_report():
    with lock:
        report["classes"] = min(len(data["classes"]), 1) if BUGGY else len(data["classes"])


class Handler(BaseHTTPRequestHandler):
    def dispatch(self):
        url = urlsplit(self.path)
        self.query = parse_qs(url.query, keep_blank_values=True)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.extra_headers = {}
        _, prefix, name, *arguments = url.path.split("/")
        if TROUBLE == f"{name} hangs up":
            return
        if prefix != "api" or TROUBLE == f"{name} is refused":
            self.reply(403, {})
        elif TROUBLE == f"{name} fails":
            self.reply(500, {})
        else:
            with lock:
                status, body = getattr(self, f"on_{name}")(*map(unquote, arguments))
                save()
                text = json.dumps(body)
            self.reply(status, json.loads(text))

    do_GET = do_POST = do_PUT = do_DELETE = dispatch  # noqa: N815

    def reply(self, status, body):
        self.send_response(status)
        for name, value in {**self.extra_headers, "Content-Encoding": "gzip"}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(gzip.compress(json.dumps(body).encode()))

    def log_message(self, *_):
        pass

    def on_health(self):
        return 200, {}

    def on_reset(self):
        data["classes"].clear()
        coach_tokens.clear()
        report["classes"] = 0
        return 200, {}

    def on_join(self):
        self.extra_headers = {
            "Set-Cookie": f"member=cookie-{secrets.token_hex(8)}",
            "Location": "/",
        }
        return 303, {}

    def on_login(self):
        if parse_qs(self.body.decode())["password"] != ["open sesame"]:
            return 401, {"tried": self.body.decode()}
        token = f"token-{secrets.token_hex(8)}"
        coach_tokens.add(token)
        return 200, {"token": token}

    def on_open(self):
        key = secrets.token_hex(4)
        seats = json.loads(self.body)["seats"]
        data["classes"][key] = dict(id=key, seats=seats, items=[], paid="0", notice="", views=0)
        threading.Timer(REPORT_DELAY_S, update_report).start()
        return 201, {"id": key, "link": f"http://{self.headers['Host']}/api/notice/{key}"}

    def on_read(self, key):
        if self.headers["Authorization"].removeprefix("Bearer ") not in coach_tokens:
            return 401, {}
        if key not in data["classes"]:
            return 404, {}
        item = data["classes"][key]
        item["views"] += 1
        if TROUBLE == "a field is renamed":
            return 200, {name: value for name, value in item.items() if name != "paid"}
        return 200, {**item, "now": int(time.time())}

    def on_book(self, key):
        item, request_key = data["classes"][key], self.headers["Idempotency-Key"]
        if "member=cookie-" not in self.headers.get("Cookie", ""):
            return 401, {}
        if request_key in data["keys"] and not BUGGY:
            return 200, {}
        if len(item["items"]) >= item["seats"]:
            return 400, {}
        if BUGGY:
            lock.release()
            time.sleep(0.05)
            lock.acquire()
        item["items"].append({"ticket": secrets.token_hex(4)})
        data["keys"][request_key] = True
        return 201, {}

    def on_pay(self, key):
        item, amount = data["classes"][key], json.loads(self.body, parse_float=str)["amount"]
        kind = float if BUGGY else Decimal
        item["paid"] = str(kind(item["paid"]) + kind(amount))
        return 200, {}

    def on_resize(self, key):
        if BUGGY:
            data["classes"][key]["seats"] += 1
        return 200, {"error": "a class cannot be resized"}

    def on_notice(self, key):
        data["classes"][key]["notice"] = self.body.decode()
        return 200, {}

    def on_export(self, key):
        exports.append(key)
        fails = BUGGY or (TROUBLE == "a second export fails" and len(exports) == 2)
        return (500 if fails else 200), {}

    def on_report(self):
        return 200, report

    def on_echo(self, segment, _last):
        header = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        message = email.message_from_bytes(header + self.body, policy=email.policy.HTTP)
        parts = [part.get_payload(decode=True).decode() for part in message.iter_parts()]
        return 200, {
            "constructor": [segment, *self.query["q"], *parts],
            "keys": sorted(self.query),
            "credentials": [self.headers["Authorization"], self.headers["X-Password"]],
            "sound": not BUGGY,
        }


if TROUBLE == "it cannot start" or not Path("installed").exists():
    sys.exit("the gym is closed")
ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

"""Casks that hold two glasses each. `PUT /settings` says how it signs users in and what goes wrong.

bug        "pours-on": an empty cask still pours. "race": two pours may take one glass.
           "forgets-keys": a repeated request pours again. "dips": a full cask pours three.
           "spills": a refused pour costs a glass. "breaks": a pour is answered 500.
sign_in    "header", "cookie", "csrf" or "sign-up".
uses       How many requests a token is good for.
seconds    How long it is good for, from its first use.
counts_as  The key under which a reading says how many requests there have been.
lag        Seconds until a pour shows in readings.
spoil      For a route's first segment, the name of a reply in replies.py to give in its place.
one_by_one Serves one connection at a time, for as long as it is kept open.
"""

import contextlib
import itertools
import json
import os
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote

import replies

settings = json.loads(os.environ.get("SETTINGS", "{}"))
lock = threading.Lock()
one_connection = threading.Lock()
# Beyond what a double holds exactly.
ids = itertools.count(2**63 + 1)
casks, sessions, keys, log = {}, {}, set(), []


def pairs(text):
    return dict(parse_qsl(text, keep_blank_values=True, errors="strict"))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        turn = one_connection if settings.get("one_by_one") else contextlib.nullcontext()
        with turn, contextlib.suppress(OSError):
            super().handle()

    def serve(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        path, _, self.query = self.path.partition("?")
        self.route, *arguments = map(unquote, path.split("/")[1:])
        cookies = self.headers.get("Cookie", "").encode("latin-1").decode()
        self.cookies = dict(each.split("=", 1) for each in cookies.split("; ") if each)
        self.route = self.route or "health"
        self.extra = []
        if self.route in ("casks", "cask", "pour") and (refusal := self.refusal()):
            self.reply(refusal, {})
        else:
            self.reply(*getattr(self, f"on_{self.route}")(*arguments))

    do_GET = do_HEAD = do_POST = do_PUT = serve

    def reply(self, status, data):
        log.append(f"{self.route} {status}")
        body = json.dumps(data, ensure_ascii=False).encode()
        if kind := settings.get("spoil", {}).get(self.route):
            self.close_connection = True
            for piece in getattr(replies, kind)(body):
                self.wfile.write(piece)
            return
        lines = [f"HTTP/1.1 {status} -", f"Content-Length: {len(body)}", *self.extra, "", ""]
        self.wfile.write("\r\n".join(lines).encode() + (b"" if self.command == "HEAD" else body))

    def set_cookie(self, text):
        self.extra.append(f"Set-Cookie: {text}")

    def refusal(self):
        way = settings.get("sign_in")
        if not way:
            return None
        with lock:
            token = self.headers.get("X-Token") or self.cookies.get("session")
            session = sessions.get(token)
            if not session or self.has_expired(session):
                self.set_cookie("session=; Max-Age=0")
                return 401
        self.user = session["user"]
        return None if way != "csrf" or self.has_csrf_token() else 403

    def has_expired(self, session):
        session["uses"] += 1
        age = time.monotonic() - session.setdefault("since", time.monotonic())
        return session["uses"] > settings.get("uses", 1e9) or age > settings.get("seconds", 1e9)

    def has_csrf_token(self):
        if "before_login" in self.cookies:
            return False
        if self.command == "GET":
            return True
        echoed = self.headers.get("X-CSRF") or pairs(self.body).get("csrf")
        self.set_cookie(f"csrf={secrets.token_hex(8)}; Path=/")
        return echoed == self.cookies.get("csrf", "")

    def on_settings(self):
        settings.clear()
        settings.update(json.loads(self.body))
        seen = log[:]
        log.clear()
        return 200, seen

    def on_health(self):
        return 200, {}

    def on_form(self):
        self.set_cookie(f"csrf={secrets.token_hex(8)}; Path=/; Secure; SameSite=Lax")
        self.set_cookie("before_login=1; Path=/")
        return 200, {}

    def on_login(self):
        way = settings.get("sign_in")
        token = secrets.token_hex(8)
        sessions[token] = {"uses": 0, "user": self.body if way == "sign-up" else None}
        if way not in ("cookie", "csrf"):
            self.extra.append(f"X-Token: {token}")
            return 200, {"name": "keeper", "jwt": f"jwt-{token}"}
        if way == "csrf" and pairs(self.body).get("csrf") != self.cookies.get("csrf"):
            return 403, {}
        self.set_cookie(f"session={token}; Path=/; HttpOnly")
        self.set_cookie(f"csrf={secrets.token_hex(8)}; Path=/")
        self.set_cookie("before_login=; Path=/; Max-Age=0")
        # Neither of these touches the session above.
        self.set_cookie("session=; Path=/login; Max-Age=0")
        self.set_cookie("session=for-refreshing; Path=/refresh")
        self.extra.append("Location: /home")
        return 302, {}

    def on_casks(self):
        number = next(ids)
        casks[str(number)] = {"owner": getattr(self, "user", None), "pours": []}
        return 201, {"id": number}

    def find(self, number):
        cask = casks.get(number)
        return cask if cask and cask["owner"] == getattr(self, "user", None) else None

    def on_cask(self, number):
        if not (cask := self.find(number)):
            return 404, {}
        shown = [at for at in cask["pours"] if at <= time.monotonic() - settings.get("lag", 0)]
        dip = 2 if settings.get("bug") == "dips" and len(shown) == 1 else 0
        reading = {"left": 2 - len(shown) - dip, "wine": "rosé"}
        if key := settings.get("counts_as"):
            reading[key] = len(log)
        return 200, reading

    def on_pour(self, number):
        if not (cask := self.find(number)):
            return 404, {}
        bug = settings.get("bug")
        if bug == "breaks":
            return 500, {}
        key = self.headers.get("Idempotency-Key")
        with contextlib.nullcontext() if bug == "race" else lock:
            if key in keys and bug != "forgets-keys":
                return 200, {"poured": True}
            if len(cask["pours"]) >= 2 and bug != "pours-on":
                if bug == "spills":
                    cask["pours"].append(time.monotonic())
                return 409, {"poured": False}
            if bug == "race" and len(cask["pours"]) == 1:
                time.sleep(0.5)
            cask["pours"].append(time.monotonic())
            keys.add(key or object())
        return 200, {"poured": True}

    def on_labels(self):
        """Takes a label's id from the caller, and hands it back in the body and in a cookie."""
        label = json.loads(self.body)["id"]
        self.set_cookie(f"label={label}")
        return 201, {"id": label}

    def on_echo(self, value, _end):
        is_json = self.headers.get("Content-Type") == "application/json"
        return 200, {
            "path": value,
            "query": pairs(self.query),
            "body": json.loads(self.body) if is_json else pairs(self.body),
            "headers": {
                name: text.encode("latin-1").decode()
                for name, text in self.headers.items()
                if name.startswith("X-")
            },
            "cookie": self.cookies.get("label"),
            "sound": "bug" not in settings,
        }


if __name__ == "__main__":
    ThreadingHTTPServer.request_queue_size = 64
    server = ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()

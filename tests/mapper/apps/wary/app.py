"""A notebook with session cookies, CSRF tokens, replies without ids, and a key for its keeper."""

import json
import os
import secrets
import threading
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEEPER_KEY = os.environ.get("KEEPER_KEY", "spare-under-the-mat")
TOKEN_IN = os.environ["TOKEN_IN"]

passwords = {}
sessions = {}
notes = []


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, body, cookies=()):
        self.send_response(status)
        for cookie in cookies:
            self.send_header("Set-Cookie", cookie)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def session(self):
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("sid")
        return sessions.get(cookie and cookie.value, {})

    def begin(self, user):
        key = secrets.token_hex(8)
        sessions[key] = {"key": key, "user": user, "guard": secrets.token_hex(8)}
        return sessions[key]

    def give_token(self):
        session = self.session() or self.begin(None)
        cookies = [f"sid={session['key']}"]
        if TOKEN_IN == "cookie":
            return self.reply(200, {}, [*cookies, f"XSRF-TOKEN={session['guard']}"])
        return self.reply(200, {"csrfToken": session["guard"]}, cookies)

    def own_notes(self):
        user = self.session().get("user")
        return {f"/notes/{note['id']}": note for note in notes if note["by"] == user}

    def do_GET(self):
        if self.path == "/csrf":
            return self.give_token()
        if self.path == "/notes":
            return self.reply(200, {"items": list(self.own_notes().values())})
        note = self.own_notes().get(self.path)
        return self.reply(200 if note else 404, note)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        if self.path == "/banners":
            return self.reply(201 if self.headers.get("X-Keeper-Key") == KEEPER_KEY else 401, {})
        if self.headers.get("X-XSRF-Token", "") != self.session().get("guard"):
            return self.reply(403, {"error": "Forbidden"})
        if self.path == "/register":
            passwords[body["email"]] = body["password"]
            return self.reply(201, {})
        if self.path == "/login" and passwords.get(body["email"]) == body["password"]:
            return self.reply(200, {}, [f"sid={self.begin(body['email'])['key']}"])
        if not self.session()["user"]:
            return self.reply(401, {})
        if self.path == "/exports" and TOKEN_IN == "body":
            threading.Event().wait()
        if self.path == "/notes":
            notes.append({"id": secrets.token_hex(4), "by": self.session()["user"]})
            return self.reply(201, {"message": "Saved"})
        return self.reply(200 if self.path.removesuffix("/pin") in self.own_notes() else 404, {})


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

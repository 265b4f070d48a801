"""The till, behind a login. It repeats its secrets, and sends escape sequences, wherever it can."""

import base64
import hashlib
import html
import json
import os
import urllib.parse
from http.server import ThreadingHTTPServer

import server

ESCAPES = "\x1b[8m\x1b[2J\x1b]0;title\x07\x1b]8;;x\x1b\\\x9b2J\x9d0;t\x9c\u202e\u2066\rforged"
# The same in all of its tokens, so that a test knows what to look for.
TOKEN_ENDS = [hashlib.sha256(end).hexdigest()[:12] for end in (b"start", b"end")]


def spellings(secret):
    def encoded(encode, text):
        return encode(text.encode()).decode()

    return [
        secret,
        json.dumps(secret).replace("/", "\\/"),
        urllib.parse.quote(secret),
        urllib.parse.quote_plus(secret),
        html.escape(secret),
        encoded(base64.b64encode, secret),
        encoded(base64.b64encode, "user:" + secret),
        encoded(base64.urlsafe_b64encode, json.dumps({"is": secret})),
        secret[:14] + "...",
        "..." + secret[-14:],
    ]


def blab(token):
    said = [each for secret in (token, os.environ["TILL_KEY"]) for each in spellings(secret)]
    return " ".join(said) + ESCAPES


class Handler(server.Handler):
    def send(self, status, text):
        body = text.encode()
        head = f"HTTP/1.1 {status} -\r\nContent-Length: {len(body)}\r\n\r\n"
        self.wfile.write(head.encode() + body)

    def do_GET(self):
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        number = self.path.removeprefix("/orders/")
        if not number.isdigit():
            return self.send(404, ESCAPES)
        return self.send(200, json.dumps({"note": blab(token)} | server.ORDERS[int(number)]))

    def do_POST(self):
        if self.path == "/login":
            token = f"{TOKEN_ENDS[0]}+{os.urandom(4).hex()}/{TOKEN_ENDS[1]}"
            return self.send(200, json.dumps({"token": token}))
        said = blab(self.headers["Authorization"].removeprefix("Bearer "))
        print(said, flush=True)
        if self.path == "/crash":
            return self.send(500, said)
        if self.path == "/die":
            os._exit(3)
        return self.answer()


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

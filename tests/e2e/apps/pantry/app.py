"""Keeps count of jars. Its bug: it hands out more than it has."""

import json
import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

jars = {}


class Handler(BaseHTTPRequestHandler):
    def reply(self, status, body):
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def jar(self):
        return jars.get(self.path.removeprefix("/jars/").removesuffix("/take"))

    def do_GET(self):
        self.reply(200 if self.jar() else 404, self.jar())

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        quantity = body.get("quantity")
        if not isinstance(quantity, int) or quantity < 1:
            self.reply(400, {"error": "quantity must be at least 1"})
        elif self.path == "/jars":
            jar = {"id": os.urandom(6).hex(), "stock": quantity}
            jars[jar["id"]] = jar
            self.reply(201, jar)
        elif jar := self.jar():
            jar["stock"] -= quantity
            self.reply(200, jar)
        else:
            self.reply(404, {"error": "no such jar"})


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

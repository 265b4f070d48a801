"""An app that tells what it was started with, and dies or hangs when asked."""

import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/crash":
            print("last words", flush=True)
            os._exit(9)
        if self.path == "/hang":
            threading.Event().wait()
        body = os.environ.get(self.path.removeprefix("/"), "").encode()
        self.send_response(503 if self.path == "/unavailable" else 200)
        self.end_headers()
        self.wfile.write(body)


print("starting with", *sys.argv[1:], flush=True)
HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

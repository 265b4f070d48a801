"""An app that tells what it was started with, and dies or hangs when asked."""

import os
import signal
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path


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


def say_goodbye(*_):
    time.sleep(0.01)
    Path("goodbye").touch()
    os._exit(0)


signal.signal(signal.SIGTERM, say_goodbye)
os.environ["PID"] = str(os.getpid())
print("starting with", *sys.argv[1:], flush=True)
HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

"""Accounts whose writes may land late, with a total over all of them: `ledger.py [TRAIT...]`."""

import json
import os
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

TRAITS = set(sys.argv[1:])
lock = threading.Lock()
balances: list[int] = []
vouchers = [True] * 6


def add(account: int, amount: int) -> None:
    seen = balances[account]
    if "late" in TRAITS:
        time.sleep(0.02)
    with lock:
        balances[account] = (seen if "loses-updates" in TRAITS else balances[account]) + amount


def answer(method: str, path: list[str]) -> Any:
    match method, path:
        case "POST", ["accounts"]:
            with lock:
                balances.append(0)
                return {"id": len(balances) - 1}
        case "POST", ["accounts", account, verb]:
            job = threading.Thread(target=add, args=[int(account), 1 if verb == "deposit" else -1])
            job.start()
            if "late" not in TRAITS:
                job.join()
        case "GET", ["accounts", account]:
            return {"balance": balances[int(account)]}
        case "POST", ["vouchers"]:
            return {"free": bool(vouchers and vouchers.pop())}
    return {"total": sum(balances)}


class Handler(BaseHTTPRequestHandler):
    def respond(self) -> None:
        payload = json.dumps(answer(self.command, self.path.split("/")[1:])).encode()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST = respond  # noqa: N815

    def log_message(self, *_: Any) -> None:
        pass


ThreadingHTTPServer.request_queue_size = 128
ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

"""A small bank: `bank.py [TRAIT...]`. It is correct unless a trait gives it a bug or a quirk."""

import itertools
import json
import os
import random
import select
import sys
import threading
import time
from contextlib import nullcontext
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, HTTPServer, ThreadingHTTPServer
from pathlib import Path
from typing import Any

PASSWORD = "correct-horse"
OPENING_BALANCE = 5
Json = dict[str, Any]
Reply = tuple[int, Any]


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes


class Bank:
    def __init__(self, traits: list[str], ledger: Path | None = None) -> None:
        self.traits = set(traits)
        self.ledger = ledger
        self.seen: list[Request] = []
        self.canned: dict[str, list[Reply]] = {}
        self.lock = threading.Lock()
        self.accounts: dict[int, Json] = {}
        self.views = itertools.count()
        self.withdrawals = itertools.count()
        self.last_user = ""
        if ledger and ledger.exists():
            self.accounts = {each["id"]: each for each in json.loads(ledger.read_text())}

    def answer(self, request: Request) -> Reply:
        self.seen.append(request)
        if "stalls" in self.traits and random.random() < 0.02:
            time.sleep(random.uniform(0, 0.05))
        if replies := self.canned.get(request.target):
            return replies.pop(0) if len(replies) > 1 else replies[0]
        if "mixes-users" in self.traits and request.target == "/whoami":
            self.last_user = user = request.headers["X-User"]
            time.sleep(0.02)
            return 200, {"same": self.last_user == user}
        with nullcontext() if "racy" in self.traits else self.lock:
            reply = self.route(request)
            if "durable" in self.traits and self.ledger and request.method != "GET":
                self.ledger.write_text(json.dumps(list(self.accounts.values())))
            return reply

    def route(self, request: Request) -> Reply:
        match request.method, request.target.split("/")[1:]:
            case "POST", ["login"]:
                if json.loads(request.body)["password"] != PASSWORD:
                    return 403, {"error": "wrong password"}
                return 200, {"token": "token-" + os.urandom(8).hex()}
            case "POST", ["accounts"]:
                return self.open(request)
            case _, ["accounts", number, *rest]:
                account = self.accounts.get(int(number))
                if account is None:
                    return 404, {}
                if request.method == "DELETE":
                    return 200, self.accounts.pop(int(number))
                if rest == ["withdraw"]:
                    return self.withdraw(account, json.loads(request.body)["amount"])
                return 200, self.show(account, request)
        return 200, {}

    def open(self, request: Request) -> Reply:
        number = max(self.accounts, default=0) + 1
        if "reused-ids" not in self.traits:
            number = random.getrandbits(60)
        owner = request.headers["X-User"]
        self.accounts[number] = {"id": number, "balance": OPENING_BALANCE, "owner": owner}
        if "background-job" in self.traits:
            self.accounts[number]["status"] = "pending"
            threading.Timer(0.003, self.accounts[number].update, [{"status": "active"}]).start()
        return 201, {"id": number}

    def withdraw(self, account: Json, amount: int) -> Reply:
        if "crash" in self.traits:
            print("fatal: the vault is on fire", flush=True)
            os._exit(3)
        if "crash-after-reply" in self.traits:
            return 200, "last words"
        if "hang" in self.traits or ("hangs-on-small-amounts" in self.traits and amount < 5):
            threading.Event().wait()
        if "error" in self.traits:
            return 500, {}
        if "feature-off" in self.traits or ("special-case" in self.traits and amount in (1, 5)):
            return 403, {}
        is_careless = "overdraft" in self.traits
        if "flaky" in self.traits:
            is_careless = amount > account["balance"] and next(self.withdrawals) % 2 == 0
        if amount > (OPENING_BALANCE if is_careless else account["balance"]):
            if "refusal-fee" in self.traits:
                account["balance"] -= 1
            return 422, {}
        if "racy" in self.traits:
            time.sleep(0.03)
        account["balance"] -= amount
        return 200, {"id": account["id"]}

    def show(self, account: Json, request: Request) -> Json:
        extras = {
            "clock-s": int(time.time()),
            "clock-ms": int(time.time() * 1000),
            "views": next(self.views),
            "shuffled": random.sample(["a", "b"], 2),
            "escapes": "\x1b]0;title\x07\x1b[2J\x9b2J",
            "leaks": [request.headers["Authorization"], request.headers["Cookie"], PASSWORD],
        }
        if "leaks" in self.traits:
            print(extras["leaks"], flush=True)
        return account | {name: value for name, value in extras.items() if name in self.traits}


def make_server(bank: Bank, port: int) -> HTTPServer:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.0" if "http-1.0" in bank.traits else "HTTP/1.1"
        disable_nagle_algorithm = True

        def respond(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, value = bank.answer(Request(self.command, self.path, self.headers, body))
            payload = json.dumps(value, ensure_ascii=False).encode()
            self.send_response(status)
            if self.path == "/login":
                self.send_header("Set-Cookie", "session=cookie-" + os.urandom(8).hex())
            self.send_header("Content-Length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)
            if value == "last words":
                print("fatal: the vault is on fire", flush=True)
                os._exit(3)
            if "closes-used" in bank.traits:
                self.close_connection = True
            if "closes-idle" in bank.traits:
                self.close_connection = not select.select([self.connection], [], [], 0.002)[0]

        do_GET = do_POST = do_DELETE = respond  # noqa: N815

        def log_message(self, *_: Any) -> None:
            pass

    HTTPServer.request_queue_size = 128
    kind = HTTPServer if "one-thread" in bank.traits else ThreadingHTTPServer
    return kind(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    ledger_file = Path(os.environ["ROOK_DATA_DIR"]) / "ledger.json"
    make_server(Bank(sys.argv[1:], ledger_file), int(os.environ["PORT"])).serve_forever()

"""Appeals, and pledges to them. It is correct; the tests plant their bugs in a copy."""

import json
import os
import re
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

appeals = {}
pledges = {}
memos = {}
users = {}
lock = threading.Lock()


class Refusal(Exception):
    pass


def find(table, key):
    if key not in table:
        raise Refusal(404)
    return table[key]


def amount_in(body):
    if body["amount"] < 1:
        raise Refusal(422)
    return body["amount"]


def must_own(thing, user):
    if thing["owner"] != user:
        raise Refusal(403)


def create_appeal(user, _key, _body):
    key = secrets.token_hex(4)
    appeals[key] = {"id": key, "owner": user, "status": "open", "raised": 0, "pledge_count": 0}
    return appeals[key]


def get_appeal(_user, key, _body):
    return find(appeals, key)


def rename_appeal(user, key, _body):
    appeal = find(appeals, key)
    must_own(appeal, user)
    if appeal["status"] != "open":
        raise Refusal(409)
    return appeal


def feature_appeal(user, key, _body):
    must_own(find(appeals, key), user)
    return {}


def close_appeal(user, key, _body):
    appeal = find(appeals, key)
    must_own(appeal, user)
    appeal["status"] = "closed"
    return appeal


def create_pledge(user, key, body):
    """Nobody can pledge to their own appeal."""
    appeal = find(appeals, key)
    if appeal["owner"] == user:
        raise Refusal(409)
    if appeal["status"] == "closed":
        raise Refusal(409)
    pledge = {"id": secrets.token_hex(4), "appeal_id": key, "backer": user, "status": "active"}
    pledge["amount"] = amount_in(body)
    pledges[pledge["id"]] = pledge
    appeal["raised"] += pledge["amount"]
    appeal["pledge_count"] += 1
    return pledge


def get_pledge(user, key, _body):
    pledge = find(pledges, key)
    if pledge["backer"] != user:
        raise Refusal(404)
    return pledge


def withdraw_pledge(user, key, body):
    pledge = get_pledge(user, key, body)
    if pledge["status"] == "withdrawn":
        return pledge
    pledge["status"] = "withdrawn"
    appeal = appeals[pledge["appeal_id"]]
    appeal["raised"] -= pledge["amount"]
    appeal["pledge_count"] -= 1
    return pledge


def create_memo(user, _key, _body):
    key = secrets.token_hex(4)
    memos[key] = {"id": key, "owner": user, "starred": False}
    return memos[key]


def list_memos(user, _key, _body):
    return [memo for memo in memos.values() if memo["owner"] == user]


def get_memo(user, key, _body):
    must_own(find(memos, key), user)
    return memos[key]


def star_memo(user, key, _body):
    must_own(find(memos, key), user)
    memos[key]["starred"] = True
    return {}


def audit_books(user, _key, _body):
    """Managers only."""
    if user != "manager":
        raise Refusal(403)
    return {}


ROUTES = {
    "POST /memos": create_memo,
    "GET /memos": list_memos,
    "GET /memos/:id": get_memo,
    "POST /memos/:id/star": star_memo,
    "POST /audit": audit_books,
    "POST /appeals": create_appeal,
    "GET /appeals/:id": get_appeal,
    "POST /appeals/:id/rename": rename_appeal,
    "POST /appeals/:id/feature": feature_appeal,
    "POST /appeals/:id/close": close_appeal,
    "POST /appeals/:id/pledges": create_pledge,
    "GET /pledges/:id": get_pledge,
    "POST /pledges/:id/withdraw": withdraw_pledge,
}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def log_message(self, *_):
        pass

    def route(self, body):
        if self.path == "/signup":
            token = secrets.token_hex(8)
            users[token] = f"user{len(users)}"
            return {"token": token}
        key = "".join(re.findall("[0-9a-f]{8}", self.path))
        handle = find(ROUTES, f"{self.command} {self.path.replace(key or '?', ':id')}")
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if token not in users:
            raise Refusal(401)
        return handle(users[token], key, body)

    def answer(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        try:
            with lock:
                status, text = 200, json.dumps(self.route(body))
        except Refusal as refusal:
            status, text = refusal.args[0], "{}"
        self.send_response(status)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = answer


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

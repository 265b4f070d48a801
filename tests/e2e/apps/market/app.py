"""A market with no API description. It is correct; the tests plant their bugs in a copy."""

import itertools
import json
import os
import re
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ADMIN_KEY = "market-admin-key"
members = {ADMIN_KEY: {"id": 0, "is_admin": True}}
wares = {}
orders = {}
parcels = {}
ids = itertools.count(1)
lock = threading.Lock()


class Refusal(Exception):
    pass


def add(table, **fields):
    key = next(ids)
    table[key] = {"id": key, **fields}
    return table[key]


def find(table, key):
    if key not in table:
        raise Refusal(404)
    return table[key]


def require_admin(user):
    if not user["is_admin"]:
        raise Refusal(403)


def sign_up(_user, _key, _body):
    token = secrets.token_hex(8)
    members[token] = {"id": next(ids), "is_admin": False, "points": 500}
    return {"id": members[token]["id"], "token": token}


def standing(user, _key, _body):
    return {"points": user.get("points", 0)}


def donate(user, _key, body):
    if body["amount"] < 1:
        raise Refusal(422)
    if body["amount"] > user["points"]:
        raise Refusal(409)
    user["points"] -= body["amount"]
    return {}


def gift(user, _key, body):
    friend = find({one["id"]: one for one in members.values() if one["id"]}, body["member_id"])
    if body["points"] < 1:
        raise Refusal(422)
    if body["points"] > user["points"]:
        raise Refusal(409)
    before = friend["points"]
    user["points"] -= body["points"]
    if friend is user:
        before = user["points"]
    friend["points"] = before + body["points"]
    return {}


def create_ware(user, _key, body):
    require_admin(user)
    if body["stock"] < 0:
        raise Refusal(422)
    return add(wares, stock=body["stock"], listed=True)


def get_ware(_user, key, _body):
    return find(wares, key)


def discontinue_ware(user, key, _body):
    require_admin(user)
    find(wares, key)["listed"] = False
    return {}


def delete_ware(user, key, _body):
    require_admin(user)
    find(wares, key)
    del wares[key]
    return {}


def buy(user, key, body):
    ware = find(wares, key)
    if body["quantity"] < 1:
        raise Refusal(422)
    if not ware["listed"]:
        raise Refusal(409)
    if body["quantity"] > ware["stock"]:
        raise Refusal(409)
    ware["stock"] -= body["quantity"]
    parcel = add(parcels, status="packed")
    return add(orders, buyer=user["id"], status="placed", parcels=[parcel])


def get_order(user, key, _body):
    order = find(orders, key)
    if order["buyer"] != user["id"]:
        raise Refusal(404)
    return order


def ship_order(user, key, _body):
    require_admin(user)
    order = find(orders, key)
    if order["status"] == "shipped":
        raise Refusal(409)
    if order["status"] == "cancelled":
        raise Refusal(409)
    order["status"] = "shipped"
    return order


def cancel_order(user, key, body):
    order = get_order(user, key, body)
    if order["status"] == "shipped":
        raise Refusal(409)
    order["status"] = "cancelled"
    return order


def weigh_parcel(_user, key, _body):
    find(parcels, key)["status"] = "weighed"
    return {}


ROUTES = {
    "POST /signup": sign_up,
    "GET /standing": standing,
    "POST /donations": donate,
    "POST /gifts": gift,
    "POST /wares": create_ware,
    "GET /wares/:id": get_ware,
    "DELETE /wares/:id": delete_ware,
    "POST /wares/:id/discontinue": discontinue_ware,
    "POST /wares/:id/buy": buy,
    "GET /orders/:id": get_order,
    "POST /orders/:id/ship": ship_order,
    "POST /orders/:id/cancel": cancel_order,
    "POST /parcels/:id/weigh": weigh_parcel,
}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def log_message(self, *_):
        pass

    def route(self, text):
        key = "".join(re.findall(r"/(\d+)\b", self.path))
        handle = find(ROUTES, f"{self.command} {self.path.replace(key or '?', ':id')}")
        user = members.get(self.headers.get("Authorization", "").removeprefix("Bearer "))
        if user is None and handle is not sign_up:
            raise Refusal(401)
        try:
            return handle(user, int(key or 0), json.loads(text or "{}"))
        except (KeyError, TypeError, ValueError):
            raise Refusal(422) from None

    def answer(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            with lock:
                status, text = 200, json.dumps({"result": self.route(sent)})
        except Refusal as refusal:
            status, text = refusal.args[0], "{}"
        self.send_response(status)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = do_DELETE = answer


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

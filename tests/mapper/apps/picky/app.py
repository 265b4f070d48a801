"""A parcel service whose description leaves out, or has wrong, nearly all that a client needs."""

import json
import os
import re
import secrets
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

STAFF_PASSWORD = os.environ.get("STAFF_PASSWORD", "sorting-office")

accounts = {"staff@picky.test": {"id": 0, "password": STAFF_PASSWORD, "staff": True}}
tokens = {}
depots = {}
parcels = {}


class Refusal(Exception):
    pass


def ensure(condition, status, error):
    if not condition:
        raise Refusal(status, {"error": error} if isinstance(error, str) else error)


def register(_user, body):
    ensure("email" in body, 400, "email is required")
    ensure(body.get("nickname"), 400, {"nickname": ["This field is required."]})
    ensure(len(body["password"]) >= 20, 400, "password must be at least 20 characters")
    accounts[body["email"]] = {"id": len(accounts), "password": body["password"]}
    return {"result": {"user": {"id": len(accounts) - 1}}}


def log_in(_user, body):
    account = accounts.get(body.get("email"))
    ensure(account and account["password"] == body.get("password"), 401, "who are you?")
    token = secrets.token_hex(10)
    tokens[token] = account
    return {"result": {"session": {"key": token}}}


def add_depot(user, body):
    ensure(user.get("staff"), 403, "only for staff")
    ensure(all(body["town"] != depot["town"] for depot in depots.values()), 409, "not possible")
    depot = {"depot_id": len(depots) + 1, "town": body["town"]}
    depots[depot["depot_id"]] = depot
    return {"result": depot}


def add_parcel(user, body):
    def issue(field, message):
        return {"detail": [{"loc": ["body", field], "msg": message}]}

    ensure("depot_id" in body, 422, issue("depot_id", "Field required"))
    ensure(body["depot_id"] in depots, 404, "no such depot")
    speeds = "Input should be 'slow' or 'fast'"
    ensure(body["speed"] in ("slow", "fast"), 422, issue("speed", speeds))
    ensure(body["grams"] >= 50, 422, issue("grams", "Input should be greater than or equal to 50"))
    ensure(body["grams"] <= 80, 422, "too heavy")
    parcel = {"id": secrets.token_hex(3), "owner": user["id"], "status": "new"}
    parcels[parcel["id"]] = parcel
    return {"result": parcel}


def own_parcel(user, key):
    ensure(key in parcels and (parcels[key]["owner"] == user["id"] or user.get("staff")), 404, "no")
    return parcels[key]


def step(before, after, for_staff=False):
    def change(user, _body, key):
        ensure(user.get("staff") or not for_staff, 403, "only for staff")
        parcel = own_parcel(user, key)
        ensure(parcel["status"] == before, 409, f"the parcel is {parcel['status']}")
        parcel["status"] = after
        return {"result": parcel}

    return change


def sign_for(user, body, key):
    ensure(own_parcel(user, key)["status"] == "sent", 409, "it is not on its way")
    ensure("signature" in body, 400, "signature is required")
    return step("sent", "delivered")(user, body, key)


def read_parcel(user, _body, key):
    parcel = own_parcel(user, key)
    ensure(parcel["status"] != "lost", 403, "it is under investigation")
    return {"result": parcel}


def insure(user, body, key):
    own_parcel(user, key)
    ensure(body.get("policy") == {"tier": 7}, 400, "no")
    return {}


ROUTES = {
    "POST /register": register,
    "POST /login": log_in,
    "POST /depots/": add_depot,
    "GET /depots/*": lambda *_: ensure(False, 501, "not yet"),
    "POST /parcels": add_parcel,
    "GET /parcels/*": read_parcel,
    "POST /parcels/*/pay": step("new", "paid"),
    "POST /parcels/*/send": step("paid", "sent", for_staff=True),
    "POST /parcels/*/sign": sign_for,
    "POST /parcels/*/lose": step("new", "lost"),
    "POST /parcels/*/insure": insure,
    "POST /parcels/*/weigh": lambda *_: 1 / 0,
    "POST /parcels/*/shake": lambda *_: os._exit(1),
    "POST /parcels/*/claims": lambda *_: ensure(False, 501, "not yet"),
    "POST /feedback": lambda *_: {},
}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def answer(self, raw):
        keys = re.findall(r"^/\w+/(\w+)", self.path)
        route = self.command + " " + re.sub(r"^(/\w+)/\w+", r"\1/*", self.path)
        ensure(route + "/" not in ROUTES, 307, "moved")
        ensure(route in ROUTES, 404, "no such page")
        is_form = "urlencoded" in self.headers.get("Content-Type", "")
        ensure(is_form or self.path != "/feedback", 415, "send a form")
        body = dict(parse_qsl(raw.decode())) if is_form else json.loads(raw or b"{}")
        sent = self.headers.get("Authorization", "")
        user = tokens.get(sent.removeprefix("Token "))
        ensure(user or self.path in ("/register", "/login"), 401, f"cannot use '{sent}'")
        ensure(self.path != "/parcels/" + "".join(keys) + "/insure" or body, 400, f"no, {sent}")
        return ROUTES[route](user, body, *keys)

    def respond(self):
        try:
            status, body = (
                200,
                self.answer(self.rfile.read(int(self.headers["Content-Length"] or 0))),
            )
        except Refusal as refusal:
            status, body = refusal.args
        except Exception:
            status, body = 500, {"error": "oops"}
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = respond

    def log_message(self, *_):
        pass


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

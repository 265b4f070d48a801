import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import orders

ORDERS = []
LOCK = threading.Lock()
ROUTES = []


class Router:
    def route(self, method, path):
        pattern = re.compile(path.replace("{number}", r"(\d+)"))
        return lambda handler: ROUTES.append((method, pattern, handler))

    def get(self, path):
        return self.route("GET", path)

    def post(self, path):
        return self.route("POST", path)


app = Router()


@app.post("/orders")
def buy(body):
    ORDERS.append(orders.new_order(len(ORDERS), body["price"]))
    return ORDERS[-1]


@app.get("/orders/{number}")
def show(_body, number):
    return ORDERS[int(number)]


@app.post("/orders/{number}/refunds")
def refund(body, number):
    print("refund asked for, with the key", os.environ.get("TILL_KEY"), flush=True)
    orders.refund(ORDERS[int(number)], body["amount"])
    return {"refund": "made"}


@app.post("/orders/{number}/tips")
def tip(body, number):
    orders.tip(ORDERS[int(number)], body["amount"])
    return {}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        status, reply = 404, {}
        for method, pattern, handler in ROUTES:
            if method == self.command and (match := pattern.fullmatch(self.path)):
                with LOCK:
                    try:
                        status, reply = 200, dict(handler(body, *match.groups()))
                    except orders.Refused as refusal:
                        status, reply = 409, {"error": str(refusal)}
                    except ArithmeticError:
                        status = 500
        text = json.dumps(reply).encode()
        head = f"HTTP/1.1 {status} -\r\nContent-Length: {len(text)}\r\n\r\n"
        self.wfile.write(head.encode() + text)

    do_GET = do_POST = answer


if __name__ == "__main__":
    ThreadingHTTPServer.request_queue_size = 64
    ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

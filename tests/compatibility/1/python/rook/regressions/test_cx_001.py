# Regression test for cx_001, written by rook.
#
# Rule refunded-once: A ticket is refunded at most once.
#
# Run it from the root of the repo: python3 -m pytest rook/regressions/test_cx_001.py
#
# It starts the app itself, unless ROOK_BASE_URL names one that is running.

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))

from rook_helper import (
    Actor,
    App,
    EachEntity,
    Read,
    Readers,
    Request,
    Role,
    action,
    explain,
    has,
    number,
    path,
    replay,
    run_as_script,
    text,
)

RULE = "A ticket is refunded at most once."
APP = App(
    setup="test -f kiosk.py",
    start="exec python3 -S kiosk.py",
    stop="true",
    env={"FIXED": lambda env: text("{}", env.FIXED if has(env, "FIXED") else 0)},
    ready="/health",
    start_timeout_s=90,
    base_path=lambda env: text("/{}", env.API if has(env, "API") else "v1"),
    timeout_ms=20000,
    reset=lambda: Request("POST", "/reset"),
)


def set_up_visitor(unique):
    return Request(
        "POST",
        "/login",
        json={"email": text("{}@example.test", unique.actor)},
        ok=lambda response: response.status == 200,
        capture=lambda response: {"token": response.body.token},
    )


def visitor_headers(actor):
    return {"Authorization": text("Bearer {}", actor.token)}


VISITOR = Role("visitor", setup=[set_up_visitor], headers=visitor_headers, count=2)
visitor1 = Actor(VISITOR, 1)


def set_up_clerk():
    return Request(
        "POST",
        "/login",
        form={"user": "clerk"},
        capture=lambda response: {"token": response.body.token},
    )


def clerk_headers(actor):
    return {"Authorization": text("Bearer {}", actor.token)}


CLERK = Role("clerk", setup=[set_up_clerk], headers=clerk_headers, shared=True)
clerk = Actor(CLERK)


def read_ticket_1(ticket):
    return Request("GET", path("/tickets/{}", ticket.id), select=lambda response: response.body)


def read_ticket_2(ticket):
    return Request(
        "GET",
        path("/tickets/{}/ledger", ticket.id),
        select=lambda response: {"refunded": response.body.refunds},
    )


READERS = Readers(
    entities={"ticket": [Read(read_ticket_1), Read(read_ticket_2, actor=clerk)]},
    identity={"ticket": ["id"]},
)


@action("buy")
def buy(params, unique):
    return Request(
        "POST",
        "/tickets",
        query={"row": params.row},
        headers={"Idempotency-Key": unique.step},
        json={"seats": params.seats, "tip": params.tip},
        capture=lambda response: {"ticket": {"id": response.body.id}},
    )


@action("refund")
def refund(ticket):
    return Request("POST", path("/tickets/{}/refund", ticket.id), body="all of it")


def steps(run):
    ticket1 = run.step(buy(visitor1, seats=1, tip=number("0.5"), row="front")).captured("ticket")
    run.together([refund(visitor1, ticket=ticket1), refund(visitor1, ticket=ticket1)])


def check_refunded_once(ticket):
    if not ticket.charges > 0:
        return
    assert ticket.refunded <= 1, explain(RULE, {"ticket.refunded": lambda: ticket.refunded})


def test_refunded_once():
    replay(APP, READERS, steps, check_refunded_once, EachEntity("ticket"), attempts=30)


if __name__ == "__main__":
    run_as_script(test_refunded_once)

# Regression test for cx_003, written by rook.
#
# Rule survives-a-crash: Nothing is lost in a crash.
#
# Run it from the root of the repo: python3 -m pytest rook/regressions/test_cx_003.py
#
# It kills and restarts the app, so it always starts one of its own.

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))

from rook_helper import (
    Actor,
    App,
    Changes,
    Read,
    Readers,
    Request,
    Role,
    Upload,
    action,
    has,
    listing,
    number,
    path,
    replay,
    run_as_script,
    size,
    text,
)

RULE = "Nothing is lost in a crash."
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
    needs_restart=True,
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


@action("add-note")
def add_note(ticket, params):
    return Request(
        "PUT",
        path("/tickets/{}/note", ticket.id),
        multipart={
            "title": "Note",
            "file": Upload(params.words, filename="note.txt", content_type="text/plain"),
        },
    )


def steps(run):
    ticket1 = run.step(buy(visitor1, seats=1, tip=number("0.5"), row="front")).captured("ticket")
    run.step(add_note(visitor1, ticket=ticket1, words="a"))
    run.restart()


def check_survives_a_crash(changes):
    assert size(changes) == 0, listing(RULE, changes)


def test_survives_a_crash():
    replay(APP, READERS, steps, check_survives_a_crash, Changes(ignore={"ticket": ["seen_at"]}))


if __name__ == "__main__":
    run_as_script(test_survives_a_crash)

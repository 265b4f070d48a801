"""Accounts, transfers and card holds. Threads, bearer tokens, idempotency keys, money as text."""

import functools
import re
import secrets
import threading
import time
from dataclasses import dataclass
from decimal import Decimal

from common.web import Handler, Reply, Request, bug, call_service, ensure, route, serve, text

ZERO = Decimal("0.00")


@dataclass(slots=True)
class Account:
    id: str
    owner: str
    name: str = "main"
    status: str = "active"
    balance: Decimal = ZERO
    held: Decimal = ZERO

    @property
    def available(self) -> Decimal:
        return self.balance - self.held


@dataclass(slots=True)
class Hold:
    id: str
    account: Account
    amount: Decimal
    status: str = "pending"


lock = threading.RLock()
tokens: set[str] = set()
accounts: dict[str, Account] = {}
holds: dict[str, Hold] = {}
replies_by_key: dict[tuple[str, str], Reply] = {}


def locked(handler: Handler) -> Handler:
    @functools.wraps(handler)
    def run(request: Request) -> Reply:
        with lock:
            return handler(request)

    return run


def idempotent(handler: Handler) -> Handler:
    @functools.wraps(handler)
    def run(request: Request) -> Reply:
        key = (user_of(request), text(request.headers.get("Idempotency-Key")))
        if key in replies_by_key:
            return replies_by_key[key]
        reply = handler(request)
        if reply.status == 201 or not bug("repeated-deposit"):
            replies_by_key[key] = reply
        return reply

    return run


def user_of(request: Request) -> str:
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    ensure(token in tokens, 401, "sign in first")
    return token


def amount_of(request: Request) -> Decimal:
    amount = text(request.body.get("amount"))
    well_formed = re.fullmatch(r"[0-9]{1,9}\.[0-9]{2}", amount)
    ensure(well_formed and Decimal(amount) > 0, 422, "not an amount")
    return Decimal(amount)


def find_account(account_id: str) -> Account:
    ensure(account_id in accounts, 404, "no such account")
    return accounts[account_id]


def own_account(request: Request, status: str | None = "active") -> Account:
    user = user_of(request)
    account = find_account(request.id)
    ensure(account.owner == user, 403, "it is not your account")
    ensure(status in (None, account.status), 409, f"the account is {account.status}")
    return account


def funded_account(request: Request) -> Account:
    account = own_account(request)
    ensure(amount_of(request) <= account.available, 409, "not enough money")
    return account


def own_hold(request: Request) -> Hold:
    user = user_of(request)
    ensure(request.id in holds, 404, "no such hold")
    ensure(holds[request.id].account.owner == user, 403, "it is not your hold")
    return holds[request.id]


def show_account(account: Account, status: int = 200) -> Reply:
    body = {
        "id": account.id,
        "name": account.name,
        "status": account.status,
        "balance": str(account.balance),
        "available": str(account.available),
        "as_of": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
    }
    return Reply(body, status)


def show_hold(hold: Hold, status: int = 200) -> Reply:
    return Reply({"id": hold.id, "amount": str(hold.amount), "status": hold.status}, status)


@route("POST /users")
def sign_up(_: Request) -> Reply:
    token = secrets.token_hex(12)
    tokens.add(token)
    return Reply({"token": token}, 201)


@route("POST /accounts")
@locked
def open_account(request: Request) -> Reply:
    account = Account(f"acc_{len(accounts) + 1}", user_of(request))
    accounts[account.id] = account
    return show_account(account, 201)


@route("GET /accounts/:id")
@locked
def read_account(request: Request) -> Reply:
    return show_account(own_account(request, status=None))


@route("PATCH /accounts/:id")
@locked
def rename(request: Request) -> Reply:
    account = own_account(request)
    account.name = text(request.body.get("name"))
    return show_account(account)


@route("POST /accounts/:id/deposits")
@locked
@idempotent
def deposit(request: Request) -> Reply:
    account = own_account(request)
    account.balance += amount_of(request)
    return show_account(account)


@route("POST /accounts/:id/withdrawals")
def withdraw(request: Request) -> Reply:
    checked_early = funded_account(request) if bug("withdrawal-race") else None
    call_service()
    with lock:
        account = checked_early or funded_account(request)
        account.balance -= amount_of(request)
        return show_account(account)


@route("POST /accounts/:id/transfers")
@locked
@idempotent
def transfer(request: Request) -> Reply:
    source = funded_account(request)
    target = find_account(text(request.body.get("to")))
    amount = amount_of(request)
    if not bug("debit-then-refuse"):
        ensure(target.status == "active", 409, f"the other account is {target.status}")
    target_balance_at_start = target.balance
    source.balance -= amount
    ensure(target.status == "active", 409, f"the other account is {target.status}")
    target.balance = (target_balance_at_start if bug("self-transfer") else target.balance) + amount
    return show_account(source, 201)


@route("POST /accounts/:id/freeze")
@locked
def freeze(request: Request) -> Reply:
    account = own_account(request)
    account.status = "frozen"
    return show_account(account)


@route("POST /accounts/:id/unfreeze")
@locked
def unfreeze(request: Request) -> Reply:
    account = own_account(request, status="frozen")
    account.status = "active"
    return show_account(account)


@route("POST /accounts/:id/close")
@locked
def close(request: Request) -> Reply:
    account = own_account(request)
    remaining = account.available if bug("close-fully-held") else account.balance
    ensure(remaining == 0, 409, "empty the account first")
    account.status = "closed"
    return show_account(account)


@route("POST /accounts/:id/holds")
@locked
def place_hold(request: Request) -> Reply:
    hold = Hold(f"hold_{len(holds) + 1}", funded_account(request), amount_of(request))
    hold.account.held += hold.amount
    holds[hold.id] = hold
    return show_hold(hold, 201)


@route("GET /holds/:id")
@locked
def read_hold(request: Request) -> Reply:
    return show_hold(own_hold(request))


def end_hold(request: Request, status: str) -> Hold:
    hold = own_hold(request)
    ensure(hold.status == "pending", 409, f"the hold is {hold.status}")
    hold.status = status
    hold.account.held -= hold.amount
    return hold


@route("POST /holds/:id/capture")
@locked
def capture_hold(request: Request) -> Reply:
    hold = end_hold(request, "captured")
    hold.account.balance -= hold.amount
    return show_hold(hold)


@route("POST /holds/:id/release")
@locked
def release_hold(request: Request) -> Reply:
    return show_hold(end_hold(request, "released"))


if __name__ == "__main__":
    serve()

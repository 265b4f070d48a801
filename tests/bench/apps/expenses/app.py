"""Expense reports that two managers approve. Threads, session cookies, SQLite."""

import json
import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from common.web import Json, Reply, Request, bug, call_service, ensure, route, serve, text

APPROVALS_NEEDED = 2


@dataclass
class Report:
    id: int
    author: int
    title: str
    status: str = "draft"
    expenses: list[int] = field(default_factory=list)
    approvals: list[Json] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    paid_out: int = 0
    updated_at: int = 0


lock = threading.RLock()
database = sqlite3.connect(
    os.path.join(os.environ["ROOK_DATA_DIR"], "expenses.db"),
    isolation_level=None,
    check_same_thread=False,
)
# Without fsync a commit still survives the death of the process, which is all a restart does.
database.executescript("""
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS users (id INTEGER PRIMARY KEY, session TEXT UNIQUE, role TEXT);
    CREATE TABLE IF NOT EXISTS reports (id INTEGER PRIMARY KEY, document TEXT);
""")
unsaved_reports: dict[int, Report] = {}
approvers_in_memory: dict[int, set[int]] = {}


def user_of(request: Request, *roles: str) -> int:
    session = request.headers.get("Cookie", "").removeprefix("session=")
    row = database.execute("SELECT id, role FROM users WHERE session = ?", [session]).fetchone()
    ensure(row, 401, "sign in first")
    ensure(row[1] in roles, 403, f"not for the role {row[1]}")
    return int(row[0])


def load(report_id: str) -> Report:
    row = database.execute("SELECT id, document FROM reports WHERE id = ?", [report_id]).fetchone()
    ensure(row, 404, "no such report")
    return unsaved_reports.get(row[0]) or Report(**json.loads(row[1]))


def save(report: Report) -> None:
    report.updated_at = time.time_ns() // 1_000_000
    database.execute("REPLACE INTO reports VALUES (?, ?)", [report.id, json.dumps(vars(report))])
    unsaved_reports.pop(report.id, None)


def show(report: Report, status: int = 200) -> Reply:
    return Reply({"report": {**vars(report), "total": sum(report.expenses)}}, status)


def report_for(request: Request, role: str, status: str) -> Report:
    user = user_of(request, role)
    report = load(request.id)
    ensure(role != "employee" or report.author == user, 403, "it is not your report")
    ensure(report.status == status, 409, f"the report is {report.status}")
    return report


Change = Callable[[Report, Request], None]


def change(pattern: str, role: str, status: str) -> Callable[[Change], Change]:
    """A route by which `role` changes a report that has `status`."""

    def register(apply: Change) -> Change:
        @route(pattern)
        def handle(request: Request) -> Reply:
            with lock:
                report = report_for(request, role, status)
                apply(report, request)
                save(report)
                return show(report)

        return apply

    return register


def forget_approvals(report: Report) -> None:
    report.approvals = []
    approvers_in_memory.pop(report.id, None)


@route("POST /users")
def sign_up(request: Request) -> Reply:
    role = request.body.get("role")
    ensure(role in ("employee", "manager", "accountant"), 422, "no such role")
    session = secrets.token_hex(12)
    with lock:
        database.execute("INSERT INTO users (session, role) VALUES (?, ?)", [session, role])
    return Reply({"role": role}, 201, {"Set-Cookie": f"session={session}; Path=/; HttpOnly"})


@route("POST /reports")
def create_report(request: Request) -> Reply:
    with lock:
        author = user_of(request, "employee")
        last_id = database.execute("SELECT max(id) FROM reports").fetchone()[0] or 0
        report = Report(last_id + 1, author, text(request.body.get("title")))
        save(report)
        return show(report, 201)


@route("GET /reports/:id")
def read_report(request: Request) -> Reply:
    with lock:
        user_of(request, "employee", "manager", "accountant")
        return show(load(request.id))


@route("POST /reports/:id/comments")
def comment(request: Request) -> Reply:
    with lock:
        user_of(request, "employee", "manager")
        report = load(request.id)
        report.comments.append(text(request.body.get("text")))
        if bug("buffered-comment"):
            unsaved_reports[report.id] = report
        else:
            save(report)
        return show(report)


@change("PATCH /reports/:id", "employee", "draft")
def rename(report: Report, request: Request) -> None:
    report.title = text(request.body.get("title"))


@change("POST /reports/:id/expenses", "employee", "draft")
def add_expense(report: Report, request: Request) -> None:
    cents = request.body.get("cents", 0)
    ensure(type(cents) is int and cents > 0, 422, "expected a positive amount")
    report.expenses.append(cents)


@change("DELETE /reports/:id/last-expense", "employee", "draft")
def remove_expense(report: Report, _: Request) -> None:
    ensure(report.expenses, 409, "the report is empty")
    report.expenses.pop()


@change("POST /reports/:id/submit", "employee", "draft")
def submit(report: Report, _: Request) -> None:
    ensure(report.expenses, 409, "the report is empty")
    report.status = "submitted"


@change("POST /reports/:id/recall", "employee", "submitted")
def recall(report: Report, _: Request) -> None:
    report.status = "draft"
    if not bug("stale-approval"):
        forget_approvals(report)


@change("POST /reports/:id/reject", "manager", "submitted")
def reject(report: Report, _: Request) -> None:
    report.status = "draft"
    forget_approvals(report)


@change("POST /reports/:id/approve", "manager", "submitted")
def approve(report: Report, request: Request) -> None:
    manager = user_of(request, "manager")
    if bug("approvers-in-memory"):
        approvers = approvers_in_memory.setdefault(report.id, set())
    else:
        approvers = {approval["manager"] for approval in report.approvals}
    ensure(manager not in approvers, 409, "you have approved it already")
    approvers.add(manager)
    report.approvals.append({"manager": manager, "total": sum(report.expenses)})
    if len(report.approvals) >= APPROVALS_NEEDED:
        report.status = "approved"


@route("POST /reports/:id/pay")
def pay(request: Request) -> Reply:
    with lock:
        report_for(request, "accountant", "approved")
    call_service()
    with lock:
        if bug("double-payout"):
            report = load(request.id)
        else:
            report = report_for(request, "accountant", "approved")
        report.paid_out += sum(report.expenses)
        report.status = "paid"
        save(report)
        return show(report)


if __name__ == "__main__":
    serve()

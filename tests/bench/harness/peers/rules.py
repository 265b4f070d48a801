"""The rules that the planted bugs break, as a user of the peers would write them in Python."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial

from harness.catalog import Json
from harness.peers.session import RESTART, Session, Step

# Performs a step, reads no more than it needs, and says whether the rule held.
Rule = Callable[[Session, Step], bool]

_UNSTABLE_FIELDS = {"as_of", "checked_at", "views"}


def _instalments_add_up(invoice: Json) -> bool:
    parts = invoice["instalments"]
    return not parts or sum(map(Decimal, parts)) == Decimal(invoice["total"])


def _one_welcome_discount(subscription: Json) -> bool:
    return (
        sum(1 for i in subscription["invoices"] if i["discounted"] and i["status"] != "void") <= 1
    )


def _suspended_for_cause(subscription: Json) -> bool:
    has_cause = any(invoice["declines"] >= 6 for invoice in subscription["invoices"])
    return subscription["status"] != "suspended" or has_cause


def _different_approvers(report: Json) -> bool:
    return len({approval["manager"] for approval in report["approvals"]}) == len(
        report["approvals"]
    )


def _paid_as_approved(report: Json) -> bool:
    as_approved = all(approval["total"] == report["total"] for approval in report["approvals"])
    return report["status"] != "paid" or as_approved


# Rules about one entity, which any reply that shows the entity can break.
ENTITY_RULES: dict[str, Callable[[Json], bool]] = {
    "refunds-within-paid": lambda i: Decimal(i["refunded"]) <= Decimal(i["paid"]),
    "instalments-add-up": _instalments_add_up,
    "settled-is-paid": lambda i: Decimal(i["due"]) > 0 or i["status"] == "paid",
    "one-welcome-discount": _one_welcome_discount,
    "suspended-for-cause": _suspended_for_cause,
    "copies-add-up": lambda b: b["on_shelf"] + b["on_loan"] + b["set_aside"] == b["copies"],
    "queue-comes-first": lambda b: b["on_shelf"] == 0 or b["waiting"] == 0,
    "eight-weeks-at-most": lambda loan: loan["days"] <= 56,
    "reserved-within-stock": lambda item: item["reserved"] <= item["on_hand"],
    "vouchers-are-earned": lambda fan: fan["vouchers"] * 5 <= fan["bookings"],
    "closed-is-empty": lambda a: a["status"] != "closed" or Decimal(a["balance"]) == 0,
    "different-approvers": _different_approvers,
    "paid-as-approved": _paid_as_approved,
}

# Step rules that the accepted reply to their action shows by itself.
REPLY_RULES: dict[str, Callable[[Json], bool]] = {
    "editors-only": lambda doc: doc["edited_by"] in doc["editors"],
}


def _for_each_entity(rule: Json, session: Session, step: Step) -> bool:
    session.perform(step)
    return all(map(ENTITY_RULES[rule["id"]], session.read_all(rule["scope"])))


def _editors_only(session: Session, step: Step) -> bool:
    reply = session.perform(step)
    return step.action != "append" or not reply.ok or REPLY_RULES["editors-only"](reply.body)


def _tags_stay_put(session: Session, step: Step) -> bool:
    if step.action != "tag":
        session.perform(step)
        return True
    others = [doc for doc in session.entities["doc"] if doc != step.refs["doc"]]

    def their_tags() -> list[list[str]]:
        return [reading["tags"] for doc in others if (reading := session.read(doc))]

    before = their_tags()
    session.perform(step)
    return their_tags() == before


def _reserved_for_orders(session: Session, step: Step) -> bool:
    session.perform(step)
    orders = [o for o in session.read_all("order") if o["status"] in ("confirmed", "picked")]
    lines = [line for order in orders for line in order["lines"]]
    return all(
        item["reserved"] == sum(line["quantity"] for line in lines if line["item_id"] == item["id"])
        for item in session.read_all("item")
    )


def _totals_match(session: Session, step: Step) -> bool:
    session.perform(step)
    units: int = session.read_state("totals")["units"]
    return units == sum(int(item["on_hand"]) for item in session.read_all("item"))


def _money_adds_up(session: Session, step: Step) -> bool:
    def moved_by(action: str) -> Decimal:
        steps = [s for s in session.steps if s.action == action and s.accepted]
        return sum((s.params["amount"] for s in steps), Decimal())

    session.perform(step)
    balances = sum(Decimal(account["balance"]) for account in session.read_all("account"))
    captured = sum(
        Decimal(h["amount"]) for h in session.read_all("hold") if h["status"] == "captured"
    )
    return balances == moved_by("deposit") - moved_by("withdraw") - captured


def _read_everything(session: Session) -> list[Json]:
    types = [name for name in session.model.readers if session.entities[name]]
    return [
        {name: value for name, value in reading.items() if name not in _UNSTABLE_FIELDS}
        for entity_type in types
        for reading in session.read_all(entity_type)
    ]


def _refusals_change_nothing(session: Session, step: Step) -> bool:
    reply = session.perform(step)
    before, session.last_readings = session.last_readings, _read_everything(session)
    return reply.ok or session.last_readings == before


def _durable(session: Session, step: Step) -> bool:
    if step.action != RESTART:
        session.perform(step)
        return True
    before = _read_everything(session)
    session.perform(step)
    return _read_everything(session) == before


_SEQUENCE_RULES: dict[str, Rule] = {
    "editors-only": _editors_only,
    "tags-stay-put": _tags_stay_put,
    "reserved-for-orders": _reserved_for_orders,
    "totals-match": _totals_match,
    "money-adds-up": _money_adds_up,
    "no-server-error": lambda session, step: session.perform(step).status < 500,
    "refusals-change-nothing": _refusals_change_nothing,
    "durable": _durable,
}


def python_rule(rule: Json) -> Rule:
    if rule["id"] in ENTITY_RULES:
        return partial(_for_each_entity, rule)
    return _SEQUENCE_RULES[rule["id"]]

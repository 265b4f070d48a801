"""A check that is missing leaves no line to cite, and `--auto` must still find the bug."""

import json
import re
import shutil
from pathlib import Path

from ruamel.yaml import YAML

APPS = Path(__file__).parent / "apps"
FLAGS = ["--auto", "--ci", "--agent", "none", "--seed", 1, "--sequences", 60, "--workers", 1]

# For each rule, the function and the code in it whose loss breaks the rule.
FUND_LOSSES = {
    "only-the-owner-may-close-appeal": ("close_appeal", "must_own(appeal, user)"),
    "raised-follows-withdraw-pledge": ("withdraw_pledge", 'appeal["raised"] -= pledge["amount"]'),
    "withdraw-pledge-takes-effect-once": ("withdraw_pledge", "return pledge"),
    "no-create-pledge-on-own-appeal": ("create_pledge", 'appeal["owner"] == user'),
    "no-create-pledge-when-closed": ("create_pledge", 'appeal["status"] == "closed"'),
    "read_memo_of_another-is-refused": ("get_memo", "must_own(find(memos, key), user)"),
    "no-audit-as-user": ("audit_books", 'user != "manager"'),
}
MARKET_LOSSES = {
    "no-create-donation-with-negative-amount": ("donate", 'body["amount"] < 1'),
    "user-points-never-negative": ("donate", 'body["amount"] > user["points"]'),
    "create-gift-conserves-points": ("gift", "friend is user"),
    "no-delete-ware-as-user": ("delete_ware", "require_admin(user)"),
    "no-buy-ware-when-not-listed": ("buy", 'not ware["listed"]'),
    "ware-stock-never-negative": ("buy", 'body["quantity"] > ware["stock"]'),
    "no-ship-order-after-cancelled": ("ship_order", 'order["status"] == "cancelled"'),
    "no-cancel-order-after-shipped": ("cancel_order", 'order["status"] == "shipped"'),
}


def statuses(rook, app, losses):
    shutil.copytree(APPS / app, rook.folder, dirs_exist_ok=True)
    source = (APPS / app / "app.py").read_text()
    for function, code in losses:
        before, head, rest = source.partition(f"def {function}(")
        source = before + head + rest.replace(code, "False", 1)
    (rook.folder / "app.py").write_text(re.sub(r" +if False:\n.*\n", "", source))
    result = rook("run", *FLAGS, timeout=900)
    assert result.returncode == (1 if losses else 0), result.stdout + result.stderr
    report = json.loads((rook.folder / "rook/reports/report.json").read_text())
    found = {rule["id"]: rule["status"] for rule in report["rules"]}
    approved = re.findall(r"^\W*approved +(\S+)", result.stdout, re.MULTILINE)
    assert approved and set(approved) <= set(found)
    return found


def broken(found):
    return {rule for rule, status in found.items() if status == "broken"}


def test_each_missing_check_breaks_its_rule_and_no_other(rook):
    assert broken(statuses(rook, "fund", FUND_LOSSES.values())) == set(FUND_LOSSES)


def test_the_correct_app_keeps_the_same_rules(rook):
    found = statuses(rook, "fund", [])
    assert found["raised-follows-withdraw-pledge"] == "held"
    assert found["withdraw-pledge-takes-effect-once"] == "held"
    assert found["no-create-pledge-on-own-appeal"] == "held"


def test_missing_checks_are_found_with_no_description(rook):
    assert broken(statuses(rook, "market", MARKET_LOSSES.values())) == set(MARKET_LOSSES)


def test_the_replies_of_a_correct_app_complete_its_map(rook):
    assert statuses(rook, "market", [])["create-gift-conserves-points"] == "held"
    model = YAML(typ="safe").load(rook.folder / "rook/rook.yaml")
    assert model["state"]["user"]["request"] == "GET /standing"
    assert "order" in model["actions"]["buy_ware"]["capture"]
    assert "parcel" in model["actions"]["get_order"]["capture"]
    assert model["state"]["parcel"]["request"].startswith("GET /orders/")
    assert all(action.get("weight") != 0 for action in model["actions"].values())

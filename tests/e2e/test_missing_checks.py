"""A check that is missing leaves no line to cite, and `--auto` must still find the bug."""

import json
import shutil
from pathlib import Path

FUND = Path(__file__).parent / "apps" / "fund"
FLAGS = ["--auto", "--ci", "--agent", "none", "--seed", 1, "--sequences", 60, "--workers", 1]

# For each rule, the lines whose loss breaks it.
LOSSES = {
    "only-the-owner-may-close-appeal": ("close_appeal", "must_own(appeal, user)"),
    "raised-follows-withdraw-pledge": ("withdraw_pledge", 'appeal["raised"] -= pledge["amount"]'),
    "withdraw-pledge-takes-effect-once": ("withdraw_pledge", "return pledge"),
    "no-create-pledge-on-own-appeal": ("create_pledge", 'appeal["owner"] == user'),
    "no-create-pledge-when-closed": ("create_pledge", 'appeal["status"] == "closed"'),
    "read_memo_of_another-is-refused": ("get_memo", "must_own(find(memos, key), user)"),
    "no-audit-as-user": ("audit_books", 'user != "manager"'),
}


def statuses(rook, losses):
    shutil.copytree(FUND, rook.folder, dirs_exist_ok=True)
    source = (FUND / "app.py").read_text()
    for function, code in losses:
        before, head, rest = source.partition(f"def {function}(")
        source = before + head + rest.replace(code, "False", 1)
    (rook.folder / "app.py").write_text(source)
    result = rook("run", *FLAGS, timeout=900)
    assert result.returncode == (1 if losses else 0), result.stdout + result.stderr
    report = json.loads((rook.folder / "rook/reports/report.json").read_text())
    return {rule["id"]: rule["status"] for rule in report["rules"]}


def test_each_missing_check_breaks_its_rule_and_no_other(rook):
    found = statuses(rook, LOSSES.values())
    assert {rule for rule, status in found.items() if status == "broken"} == set(LOSSES)


def test_the_correct_app_keeps_the_same_rules(rook):
    found = statuses(rook, [])
    assert found["raised-follows-withdraw-pledge"] == "held"
    assert found["withdraw-pledge-takes-effect-once"] == "held"
    assert found["no-create-pledge-on-own-appeal"] == "held"

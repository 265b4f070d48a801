"""Apps in which a step's effect outlasts its sequence, or arrives after its reply."""

import shlex
import sys
from pathlib import Path

import pytest
from bank_project import builtin, on_account, outline, rule

LEDGER = Path(__file__).parent / "apps/ledger.py"
TWO_AT_ONCE = {"parallel": ["deposit", "deposit"]}


@pytest.fixture
def ledger(project):
    def start(*traits):
        project.model["app"]["start"] = shlex.join([sys.executable, "-S", str(LEDGER), *traits])
        del project.actions["withdraw"]
        project.actions["deposit"] = on_account("POST /accounts/{{ account.id }}/deposit")
        return project

    return start


def test_a_total_that_stays_broken_is_not_blamed_on_an_innocent_step(ledger):
    project = ledger()
    project.actions["spend"] = on_account("POST /accounts/{{ account.id }}/spend")
    project.model["state"]["books"] = {"request": "GET /books"}
    project.model["rules"] = [rule("state.books.total >= 0", scope="global")]
    project.play("open", "open", "spend", expect=1)
    assert outline(project.counterexample()["steps"]) == ["open", "spend"]


def test_a_bug_that_uses_up_the_apps_data_is_still_proven(ledger):
    project = ledger()
    project.actions["claim"] = {"request": "POST /vouchers"}
    project.model["rules"] = [rule("!response.body.free", "step", "claim")]
    project.play("open", "deposit", "claim", expect=1)
    assert outline(project.counterexample()["steps"]) == ["claim"]


def test_serializable_waits_for_writes_that_land_late(ledger):
    project = ledger("late", "loses-updates")
    project.model["rules"] = [builtin("serializable") | {"settle_ms": 150}]
    project.model["search"] |= {"replays": 1, "shrink_seconds": 0}
    project.play("open", TWO_AT_ONCE, expect=1)


def test_a_late_write_of_an_earlier_step_is_no_alarm(ledger):
    project = ledger("late")
    check = "account.balance == before.account.balance + 1"
    project.model["rules"] = [rule(check, "step", "deposit", settle_ms=500)]
    project.play("open", TWO_AT_ONCE, "deposit", expect=0)


def test_a_replay_that_checks_nothing_proves_nothing(project):
    project.serve("refusal-fee")
    project.save_overdraft(rule=builtin("refused_changes_nothing"))
    del project.model["state"]
    project.model["rules"] = [builtin("refused_changes_nothing")]
    assert "never checked" in project.command("replay", "cx_001", expect=2)

"""What rules see. Each rule here is true only if rook keeps its entities as documented."""

import pytest
from bank_project import on_account, rule, withdrawal


@pytest.fixture
def bank(project):
    project.actions["close"] = on_account("DELETE /accounts/{{ account.id }}")
    return project.serve()


def holds_after(project, steps, check):
    when = f"size(history) == {len(steps)}"
    project.model["rules"] = [rule(check, scope="global", when=when)]
    project.play(*steps)


def test_capturing_an_entity_again_makes_no_new_one(project, bank):
    project.actions["withdraw"]["capture"] = {"account": {"id": "response.body.id"}}
    holds_after(project, ["open", "withdraw"], "all.account.map(a, a._name) == ['account1']")


def test_a_gone_entity_keeps_its_last_reading(project, bank):
    check = "account._gone && account.balance == 5 && all.account == []"
    project.model["rules"] = [rule(check, "step", "close")]
    project.play("open", "close")


def test_a_reused_id_is_a_new_entity(project, bank):
    bank.traits.add("reused-ids")
    holds_after(project, ["open", "close", "open"], "all.account.map(a, a._name) == ['account2']")


@pytest.mark.parametrize(
    ("requirement", "check"),
    [
        ({"owner": "self"}, "account._owner == actor._name"),
        ({"owner": "other"}, "account._owner != actor._name"),
        ({"where": "account.balance == 5"}, "before.account.balance == 5"),
    ],
)
def test_requirements_hold_at_every_step(project, bank, requirement, check):
    project.actions["withdraw"]["requires"]["account"] = {"type": "account"} | requirement
    project.model["rules"] = [rule(check, "step", "withdraw")]
    project.run(expect=0)


def test_readers_overlay_in_order(project, bank):
    bank.canned["/terms"] = [(200, {"data": {"rate": 2, "balance": 7}})]
    project.model["state"]["account"] = [
        {"request": "GET /accounts/{{ account.id }}", "fields": {"cash": "response.body.balance"}},
        {"request": "GET /terms", "select": "response.body.data"},
    ]
    holds_after(project, ["open"], "all.account.map(a, [a.cash, a.balance]) == [[5, 7]]")


def test_role_readers_and_named_state(project, bank):
    bank.canned["/me"] = [(200, {"level": 3})]
    project.model["state"] |= {"user": {"request": "GET /me"}, "site": {"request": "GET /me"}}
    holds_after(project, ["open"], "all.user.map(u, u.level) == [state.site.level]")


def test_history_and_before(project, bank):
    check = (
        "before.account.balance == 5 && account.balance == 3"
        " && history.map(h, h.action) == ['open', 'withdraw']"
        " && history[0].captures.account == history[1].refs.account"
        " && history[1].params.amount == 2 && history[1].group == null"
    )
    project.model["rules"] = [rule(check, "step", "withdraw")]
    project.play("open", withdrawal(2))

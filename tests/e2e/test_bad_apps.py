"""Apps that crash, hang or never start, and runs that prove nothing."""

import pytest
from bank_project import builtin, outline, rule


@pytest.mark.parametrize("trait", ["crash", "crash-after-reply"])
def test_a_crash_ends_the_run_with_the_log(project, trait):
    project.launch(trait)
    output = project.run(expect=2)
    assert "the vault is on fire" in output
    assert "withdraw" in output


@pytest.mark.parametrize("trait", ["crash", "crash-after-reply"])
def test_a_crash_breaks_no_server_error(project, trait):
    project.launch(trait)
    project.model["rules"] = [builtin("no_server_error")]
    project.model["search"]["replays"] = 2
    project.run(expect=1)
    assert outline(project.counterexample()["steps"]) == ["open", "withdraw"]
    assert project.app_is_gone()


def test_a_hang_proves_nothing(project):
    project.launch("hang")
    project.model["search"]["timeout_ms"] = 1000
    assert "withdraw" in project.play("open", "withdraw", expect=2)
    assert project.app_is_gone()


@pytest.mark.parametrize("ending", ["exit 4", "sleep 600"])
def test_an_app_that_never_starts_shows_its_log(project, ending):
    project.model["app"] = {"start": f"echo port $((40 + 2)); {ending}", "start_timeout_s": 2}
    assert "port 42" in project.run(expect=2)


@pytest.mark.parametrize(
    ("only_rule", "message"),
    [
        (rule("true", status="proposed"), "no approved rule"),
        (rule("account.credit > 0"), "cannot be evaluated"),
        (rule("account.balance"), "cannot be evaluated"),
        (rule("true", when="account.balance > 99"), "never checked"),
    ],
)
def test_a_rule_that_proves_nothing(project, only_rule, message):
    project.serve()
    project.model["rules"] = [only_rule]
    assert message in project.run(expect=2)


def test_a_scope_that_never_occurs(project):
    project.serve()
    project.actions["withdraw"]["weight"] = 0
    project.model["rules"] = [rule("true", "step", "withdraw")]
    assert "never occurred" in project.run(expect=2)
    assert project.report()["rules"][0]["status"] == "unchecked"


def test_an_action_that_is_never_accepted(project):
    project.serve("feature-off")
    assert "never accepted" in project.run(expect=2, sequences=100)
    project.actions["withdraw"]["expect"] = "refused"
    project.run(expect=0, sequences=100)


def test_mostly_inconclusive_sequences(project):
    project.serve().canned["/private"] = [(403, {})]
    project.model["state"]["account"]["request"] = "GET /private"
    assert "inconclusive" in project.run(expect=2)


def test_a_break_that_never_comes_back(project):
    project.serve().canned["/once"] = [(200, False), (200, True)]
    project.actions["once"] = {"request": "GET /once"}
    project.model["rules"] = [rule("response.body", "step", "once")]
    assert "no replay reproduced" in project.play("once", expect=2)


def test_a_broken_rule_wins_over_a_rule_error(project):
    project.serve("overdraft")
    project.model["rules"].append(rule("account.credit > 0", id="typo"))
    project.run(expect=1)
    assert [each["status"] for each in project.report()["rules"]] == ["broken", "error"]


def test_an_entity_that_is_gone_at_once_is_inconclusive(project):
    project.serve().canned["/nowhere"] = [(404, {})]
    project.model["state"]["account"]["request"] = "GET /nowhere"
    assert "gone at its first reading" in project.run(expect=2)

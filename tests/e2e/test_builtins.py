"""Races, builtins and faults are found, and shrunk to what they need."""

from bank_project import builtin, on_account, outline, rule, withdrawal


def find(project):
    project.run(expect=1, sequences=500)
    return outline(project.counterexample()["steps"])


def test_a_race_breaks_a_rule(project):
    project.serve("racy")
    assert find(project) == ["open", ["withdraw", "withdraw"]]


def test_serializable_finds_a_race_with_no_rule_written(project):
    project.serve("racy")
    project.model["rules"] = [builtin("serializable")]
    assert find(project) == ["open", ["withdraw", "withdraw"]]


def test_reused_ids_and_a_view_counter_hide_no_bug(project):
    project.serve("refusal-fee", "reused-ids", "views")
    project.actions["close"] = on_account("DELETE /accounts/{{ account.id }}")
    project.model["rules"] = [builtin("refused_changes_nothing")]
    assert find(project) == ["open", "withdraw", "withdraw"]


def test_no_server_error(project):
    project.serve("error")
    project.model["rules"] = [builtin("no_server_error")]
    assert find(project) == ["open", "withdraw"]


def test_refused_changes_nothing(project):
    project.serve("refusal-fee")
    project.model["rules"] = [builtin("refused_changes_nothing")]
    assert find(project) == ["open", "withdraw", "withdraw"]


def test_durable_is_broken_by_an_app_that_forgets(project):
    project.model["rules"] = [builtin("durable")]
    project.model["search"] |= {"faults": ["restart"], "replays": 2}
    assert find(project) == ["open", "restart"]


def test_durable_holds_on_an_app_that_remembers(project):
    project.launch("durable", "views")
    project.model["rules"] = [builtin("durable")]
    project.model["search"]["faults"] = ["restart"]
    project.play("open", "withdraw", {"fault": "restart"})


def test_durable_is_skipped_on_a_running_app(project):
    project.serve()
    project.model["rules"].append(builtin("durable"))
    project.model["search"]["faults"] = ["restart"]
    project.run(expect=0)
    assert [each["status"] for each in project.report()["rules"]] == ["held", "skipped"]


def test_the_verdict_names_an_action_that_was_never_sent(project):
    project.serve()
    project.actions["close"] = on_account("DELETE /accounts/{{ account.id }}") | {"weight": 0}
    assert "held. Never sent: close Search further" in project.run(expect=0)


def test_a_retry_finds_a_double_charge(project):
    project.serve()
    project.actions["withdraw"]["idempotent"] = True
    project.model["search"]["faults"] = ["retry"]
    asked = "sum(history.filter(h, h.action == 'withdraw').map(h, h.params.amount))"
    project.model["rules"] = [rule(f"account.balance >= 5 - {asked}")]
    assert find(project) == ["open", "withdraw", "retry"]


def test_needless_groups_and_faults_are_shrunk_away(project):
    project.launch("overdraft", "durable")
    project.model["search"]["faults"] = ["restart"]
    group = {"parallel": [withdrawal(4), withdrawal(4)]}
    project.play("open", {"fault": "restart"}, group, expect=1)
    assert outline(project.counterexample()["steps"]) == ["open", "withdraw", "withdraw"]


def test_settle_ms_reads_again(project):
    bank = project.serve()
    bank.canned["/jobs"] = [(200, {"done": False})] * 3 + [(200, {"done": True})]
    project.model["state"]["jobs"] = {"request": "GET /jobs"}
    project.model["rules"] = [rule("state.jobs.done", scope="global", settle_ms=60000)]
    project.play("open")

"""A generated test checks its rule when a replay would, and comes to the same verdict."""

from cellar_project import FILL, POUR, rule

TAKES_A_GLASS = rule("cask.left == before.cask.left - 1", "step", "pour", when="response.ok")


def agree(cellar, *steps, verdict):
    cellar.save(*steps)
    cellar.replay(expect=["passes", "fails", "errors"].index(verdict), times=1)
    cellar.write_tests()
    cellar.run_tests(verdict)


def test_a_break_that_heals_before_the_last_step(cellar):
    cellar.set(bug="dips")
    agree(cellar, FILL, POUR, POUR, verdict="fails")


def test_a_step_rule_that_breaks_before_a_refused_last_step(cellar):
    cellar.model["rules"] = [TAKES_A_GLASS]
    cellar.set(bug="dips")
    agree(cellar, FILL, POUR, POUR, POUR, verdict="fails")


def test_a_rule_about_the_past_skips_groups_and_faults(cellar):
    cellar.actions["pour"] |= {
        "idempotent": True,
        "headers": {"Idempotency-Key": "{{ unique.step }}"},
    }
    cellar.model["rules"] = [TAKES_A_GLASS]
    second = FILL | {"captures": {"cask": "cask2"}}
    on_second = POUR | {"refs": {"cask": "cask2"}}
    steps = [FILL, {"parallel": [POUR, POUR]}, second, on_second, {"fault": "retry"}, on_second]
    agree(cellar, *steps, verdict="passes")


def test_the_past_settles_before_it_is_compared_with(cellar):
    cellar.actions["last_pour"] = cellar.actions["pour"]
    check = "cask.left == 0 && before.cask.left == 1"
    cellar.model["rules"] = [rule(check, "step", "last_pour", settle_ms=300)]
    cellar.set(lag=0.2)
    agree(cellar, FILL, POUR, POUR | {"action": "last_pour"}, verdict="passes")


def test_a_break_outweighs_an_earlier_rule_error(cellar):
    cellar.model["rules"] = [rule("2 / (cask.left - 2) < 0 && cask.left >= 0")]
    agree(cellar, FILL, POUR, verdict="errors")
    cellar.set(bug="pours-on")
    agree(cellar, FILL, POUR, POUR, POUR, verdict="fails")

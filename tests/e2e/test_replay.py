"""The verdicts of `replay` and `verify`."""

import socket

import pytest
from bank_project import rule


@pytest.mark.parametrize("command", [["replay"], ["verify", "--sequences", 30]])
@pytest.mark.parametrize(
    ("traits", "code", "message"),
    [
        ([], 0, "held"),
        (["overdraft"], 1, "still broken"),
        (["overdraft", "special-case"], 1, "still broken"),
        (["feature-off"], 2, "'withdraw' was never accepted"),
        (["error"], 2, "fails, and did not before"),
    ],
)
def test_verdict(project, command, traits, code, message):
    project.serve(*traits)
    project.save_overdraft()
    assert message in project.command(*command, "cx_001", expect=code)


def test_counts_are_true_and_a_changed_model_is_noted(project):
    project.serve("flaky")
    project.save_overdraft()
    output = project.command("replay", "--times", 6, expect=1)
    assert "3/6" in output
    assert "model has changed" in output


def test_a_flaky_counterexample_is_replayed_until_it_would_have_shown(project):
    project.serve()
    project.save_overdraft(flaky=True, reproduced="2/10")
    assert "31 replays" in project.command("replay", expect=0)


def test_the_stored_rule_is_used_on_an_app_that_rook_starts(project):
    project.launch("overdraft")
    project.model["rules"] = [rule("true")]
    project.save_overdraft()
    assert "10/10" in project.command("replay", expect=1)


def test_a_restart_cannot_be_replayed_on_a_running_app(project):
    project.serve()
    project.save_overdraft()
    steps = [*project.counterexample()["steps"][:2], {"fault": "restart"}]
    project.save_overdraft(steps=steps)
    assert "restart" in project.command("replay", expect=2)


def test_a_stored_rule_that_cannot_be_evaluated_proves_nothing(project):
    project.serve()
    project.save_overdraft(rule=rule("account.credit >= 0"))
    assert "credit" in project.command("replay", expect=2)


@pytest.mark.parametrize("condition", [{}, {"when": "account.balance < 5"}])
def test_exact_steps_that_never_reach_the_rule_prove_nothing(project, condition):
    project.serve().canned["/accounts"] = [(403, {})]
    project.save_overdraft(rule=rule("account.balance >= 0", **condition))
    assert "no longer lead to a check" in project.command("replay", "--exact", expect=2)


def test_verify_does_not_say_that_an_expected_finding_held(project, rook):
    project.serve("overdraft")
    project.model["rules"] = [rule("account.balance != 3", id="never-three")]
    project.save_overdraft()
    project.arguments()
    for command in (["accept"], ["expect", "cx_001", "--reason", "meant"]):
        assert rook(*command, cwd=project.folder).returncode == 0
    assert "itself held" not in project.command("verify", "cx_001", "--sequences", 200, expect=1)


def test_verify_searches_the_other_rules(project):
    project.serve()
    project.model["rules"] += [rule("account.balance > 0", id="never-empty")]
    project.save_overdraft()
    output = project.command("verify", "cx_001", "--sequences", 200, expect=1)
    assert "never-empty" in output
    assert output.endswith("The replay of cx_001 itself held.")


@pytest.mark.parametrize("text", ["", "{", "[]", '{"version": 1}', '{"version": 2}'])
def test_a_broken_file_is_named_and_kept(project, text):
    project.serve()
    file = project.saved / "cx_001.json"
    file.write_text(text)
    assert "cx_001.json" in project.command("replay", "cx_001", expect=2)
    assert file.read_text() == text


def test_an_unreachable_app_proves_nothing(project):
    project.save_overdraft()
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{not_listening.getsockname()[1]}"
        project.flags = ["--base-url", f"http://{address}"]
        assert address in project.command("replay", expect=2)

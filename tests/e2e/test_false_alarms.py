"""A correct app holds every rule, whatever its quirks."""

import pytest
from bank_project import builtin, on_account, rule

BUILTINS = ["no_server_error", "refused_changes_nothing", "serializable"]
READINGS = ["reused-ids", "clock-s", "clock-ms", "views", "background-job", "shuffled"]
SERVERS = ["closes-idle", "closes-used", "http-1.0", "one-thread"]


@pytest.mark.parametrize("quirk", READINGS + SERVERS)
def test_a_quirk_breaks_no_rule(project, quirk):
    project.launch(quirk)
    project.actions["close"] = on_account("DELETE /accounts/{{ account.id }}")
    project.model["rules"] += map(builtin, BUILTINS)
    project.model["search"]["timeout_ms"] = 5000
    project.run(expect=0, sequences=50)
    assert not list(project.saved.iterdir())


def test_a_slow_machine_breaks_no_rule(project):
    project.launch("stalls", "clock-ms", "background-job")
    project.model["rules"] += map(builtin, BUILTINS)
    project.model["search"]["timeout_ms"] = 5000
    project.run(expect=0, sequences=50)
    assert not list(project.saved.iterdir())


def test_the_report_names_a_skipped_field(project):
    project.serve("views")
    project.model["rules"] = [builtin("refused_changes_nothing")]
    project.run(expect=0)
    assert any("views" in field for field in project.report()["skipped_fields"])


def test_a_break_seen_only_side_by_side_is_noted_and_does_not_count(project):
    project.serve("mixes-users")
    project.actions["whoami"] = {"actor": "user", "request": "GET /whoami", "parallel": False}
    project.model["rules"] = [rule("response.body.same", "step", "whoami")]
    project.run("--workers", 8, expect=0)
    assert "side by side" in " ".join(project.report()["notices"])

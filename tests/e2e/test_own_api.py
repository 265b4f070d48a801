"""rook searches the API of `rook serve`, with the model in examples/rook-serve."""

from test_examples import copy_example

SHORT_SEARCH = """
scenarios:
  - name: look over the fence
    steps: [{action: start, params: {repo: broken, sequences: 1}}, {action: list, actor: stranger}]
search: {replays: 1}
"""


def search_own_api(rook, example, *flags):
    budget = ["--seed", 1, "--seconds", 280, "--workers", 1]
    flags = ["--ci", "--sandbox", "none", *budget, *flags]
    return rook("run", example.path, *flags, env={"ROOK_ENV_ROOK": str(rook.binary)}, timeout=600)


def test_every_rule_of_the_servers_api_holds(rook):
    example = copy_example("rook-serve", rook.folder)

    result = search_own_api(rook, example, "--sequences", 6)

    assert result.returncode == 0, result.stdout + result.stderr
    report = example.read_json("reports/report.json")
    assert {rule["status"] for rule in report["rules"]} == {"held"}
    never_accepted = {action["name"] for action in report["actions"] if action["accepted"] == 0}
    assert never_accepted == {"peek", "meddle", "walk_in"}


def test_the_model_would_see_one_user_let_into_anothers_runs(rook):
    example = copy_example("rook-serve", rook.folder)
    model = example.model.read_text().replace("token-of-second", "token-of-first")
    example.model.write_text(model[: model.index("scenarios:")] + SHORT_SEARCH)

    result = search_own_api(rook, example, "--rule", "lists-own-runs")

    assert result.returncode == 1, result.stdout + result.stderr
    steps = example.read_json("counterexamples/cx_001.json")["steps"]
    assert [(step["action"], step["actor"]) for step in steps] == [
        ("start", "owner"),
        ("list", "stranger"),
    ]

"""The documentation's samples of files are accepted, and those of rook's own are what it writes."""

import json

import pytest
from docs_samples import ROOT, sample
from ruamel.yaml import YAML

MINISHOP = ROOT / "examples/minishop/rook/rook.yaml"

WHOLE_MODEL = sample("model.md", "version: 1")
ANCHORS = sample("model.md", "x-own-order")
REQUIRES = sample("model.md", "where: order.product_id")
READERS = sample("model.md", "ignore: [viewed_at]")
SCENARIOS = sample("model.md", "scenarios:")
CHECKS = sample("expressions.md", "check: order.refunded_total")
CONFIG = sample("agents.md", "limits:")
STEPS = sample("counterexamples.md", '"offsets_us"')

# Each goes over the same part of minishop's model.
PARTS = {
    "anchors": ANCHORS.yaml,
    "requires": {"actions": {"swap": {"request": "POST /swap", **REQUIRES.yaml}}},
    "readers": READERS.yaml
    | {
        "rules": [
            {
                "id": "r",
                "text": "t",
                "kind": "state",
                "scope": "global",
                "check": "state.takings > 0",
            }
        ]
    },
    "scenarios": SCENARIOS.yaml,
    "sandbox": sample("sandbox.md", "PIP_INDEX_URL").yaml,
    "starting": sample("starting-apps.md", "image: python").yaml,
    "sign-in": sample("replies.md", "X-CSRF").yaml,
    "first rule": sample("rules.md", "stock-never-negative").yaml,
    "state rule": {"rules": sample("rules.md", "refunds-are-all-recorded").yaml},
    "step rule": {"rules": sample("rules.md", "buying-takes-from-stock").yaml},
    "builtin": {"rules": sample("rules.md", "one-at-a-time").yaml},
}


def check_model(rook, text):
    file = rook.folder / "rook.yaml"
    file.write_text(text)
    result = rook("check", "--model", file)
    assert result.returncode == 0, result.stderr


def test_the_whole_model_is_valid(rook):
    check_model(rook, WHOLE_MODEL.text)


@pytest.mark.parametrize("name", PARTS)
def test_a_part_of_a_model_is_valid(rook, name):
    model = YAML(typ="safe").load(MINISHOP)
    for key, part in PARTS[name].items():
        model[key] = model.get(key, {}) | part if isinstance(part, dict) else part
    check_model(rook, json.dumps(model, indent=1))


def test_the_checks_hold_on_fitting_data(rook):
    order = {"paid": 6, "refunded_total": 0, "total": 6, "lines": [{"price": 2, "qty": 3}]}
    data = rook.folder / "data.json"
    data.write_text(json.dumps({"order": order, "all": {"booking": [{"status": "held"}]}}))
    for line in CHECKS.text.splitlines():
        assert rook("eval", line.removeprefix("check: "), "--data", data).stdout == "true\n"


def test_the_config_is_read(rook):
    rook.home.mkdir()
    (rook.home / "config.yaml").write_text(CONFIG.text)
    result = rook("doctor", env={"PATH": str(rook.folder)})
    assert "bob" in result.stdout
    assert "config.yaml:" not in result.stdout + result.stderr


def test_the_steps_of_a_counterexample_load(rook):
    single, group, restart, retry = STEPS.text.replace("\n ", " ").splitlines()
    group = group.replace('{"action": "..."}', '{"action": "buy"}')
    steps = [json.loads(step) for step in (single, retry, group, restart)]
    model = YAML(typ="safe").load(MINISHOP)
    model["actions"]["buy"]["idempotent"] = True
    model["scenarios"] = [{"name": "pasted", "steps": ["create_product", *steps]}]
    check_model(rook, json.dumps(model, indent=1))

"""The examples do what their READMEs say. Each test runs the real binary on a copy of one."""

import fcntl
import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from ruamel.yaml import YAML

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
FIXES = ROOT / "tests" / "fixes"
LEFT_BY_RUNS = shutil.ignore_patterns(
    ".venv", "node_modules", ".conda", "__pycache__", "counterexamples", "regressions", "reports"
)


@dataclass
class Example:
    path: Path

    @property
    def model(self):
        return self.path / "rook" / "rook.yaml"

    def execute(self, *command):
        return subprocess.run(
            command,
            cwd=self.path,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
        )

    def run_app_command(self, key):
        result = self.execute("sh", "-c", YAML(typ="safe").load(self.model)["app"][key])
        assert result.returncode == 0, result.stdout

    def fix(self, patch):
        result = self.execute("patch", "-p1", "--fuzz=0", "--input", patch)
        assert result.returncode == 0, result.stdout

    def read_json(self, name):
        return json.loads((self.path / "rook" / name).read_text())

    def run_regression_test(self):
        [test] = (self.path / "rook" / "regressions").glob("*cx_001*")
        runner = (
            [".venv/bin/python", "-m", "pytest"] if test.suffix == ".py" else ["node", "--test"]
        )
        return self.execute(*runner, test)


def copy_example(name, folder):
    return Example(shutil.copytree(EXAMPLES / name, folder / name, ignore=LEFT_BY_RUNS))


@pytest.fixture(scope="session")
def minishop_venv(tmp_path_factory):
    """Made by minishop's own `app.setup`, once for all of pytest's workers."""
    folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        folder = folder.parent
    with open(folder / "minishop.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "minishop").exists():
            copy_example("minishop", folder).run_app_command("setup")
    return folder / "minishop" / ".venv"


@pytest.fixture
def example(name, tmp_path, request):
    copy = copy_example(name, tmp_path)
    if name == "minishop":
        (copy.path / ".venv").symlink_to(request.getfixturevalue("minishop_venv"))
        copy.model.write_text(re.sub(r"(?m)^  setup: .*\n", "", copy.model.read_text()))
    return copy


def describe(step):
    if "parallel" in step:
        return " || ".join(describe(member) for member in step["parallel"])
    if "fault" in step:
        return step["fault"]
    params = [f"{name}={value}" for name, value in sorted(step.get("params", {}).items())]
    return " ".join([step["action"], *params])


def search(rook, example, *flags):
    """Allows so much time that a slow machine finds what a fast one does."""
    return rook("run", example.path, "--ci", "--sandbox", "none", "--seconds", 200, *flags)


def assert_every_rule_holds(rook, example, sequences):
    result = search(rook, example, "--seed", 1, "--sequences", sequences)
    assert result.returncode == 0, result.stdout + result.stderr
    report = example.read_json("reports/report.json")
    assert report["sequences"] >= sequences
    assert {rule["status"] for rule in report["rules"]} == {"held"}


@dataclass
class Bug:
    name: str
    rule: str
    patch: str
    minimum: list[str]
    least_reproduced: int = 10


PRODUCT = "create_product price=1 stock=1"
BUY = "buy quantity=1"
REFUND = "refund amount=1"
ROOM = "add_room seats=1"
BUGS = [
    Bug("minishop", "refunds-within-paid", "double-refund", [PRODUCT, BUY, REFUND, REFUND]),
    Bug(
        "minishop",
        "shipped-orders-stay-shipped",
        "cancel-after-shipping",
        [PRODUCT, BUY, "ship", "cancel"],
    ),
    Bug("minishop", "stock-never-negative", "last-item-race", [PRODUCT, f"{BUY} || {BUY}"], 1),
    Bug("minishop", "one-at-a-time", "last-item-race", [PRODUCT, f"{BUY} || {BUY}"], 1),
    Bug(
        "roombook",
        "no-double-booking",
        "enclosing-booking",
        [ROOM, "book from=9 hours=1 people=1", "book from=8 hours=3 people=1"],
    ),
    Bug(
        "roombook",
        "survives-a-restart",
        "unsaved-cancellation",
        [ROOM, "book from=8 hours=1 people=1", "cancel", "restart"],
    ),
]


@pytest.mark.parametrize(("name", "bug"), [pytest.param(b.name, b, id=b.rule) for b in BUGS])
def test_a_bug_is_shrunk_to_its_minimum_and_guarded_by_a_test(rook, example, bug):
    result = search(rook, example, "--rule", bug.rule, "--seed", 7)
    assert result.returncode == 1, result.stdout + result.stderr

    counterexample = example.read_json("counterexamples/cx_001.json")
    assert counterexample["rule"]["id"] == bug.rule
    assert [describe(step) for step in counterexample["steps"]] == bug.minimum
    broken, replays = map(int, counterexample["reproduced"].split("/"))
    assert replays == 10
    assert broken >= bug.least_reproduced

    before = example.run_regression_test()
    assert before.returncode == 1, before.stdout
    assert "AssertionError" in before.stdout

    example.fix(FIXES / bug.name / f"{bug.patch}.patch")
    after = example.run_regression_test()
    assert after.returncode == 0, after.stdout


def test_with_no_model_and_no_agent_the_double_refund_is_found(rook, tmp_path):
    minishop = copy_example("minishop", tmp_path)
    shutil.rmtree(minishop.path / "rook")
    flags = ["--auto", "--agent", "none", "--seed", 7, "--sequences", 400, "--seconds", 200]
    result = rook("run", minishop.path, *flags)
    assert result.returncode == 1, result.stdout + result.stderr

    found = [json.loads(f.read_text()) for f in (minishop.path / "rook/counterexamples").iterdir()]
    steps_by_check = {each["rule"]["check"]: each["steps"] for each in found}
    *_, first, second = steps_by_check["order.refunded_total <= order.paid"]
    assert describe(first) == describe(second) == REFUND


@pytest.mark.parametrize("name", ["minishop", "roombook"])
def test_its_own_tests_miss_the_bugs(example):
    example.run_app_command("test")


@pytest.mark.parametrize("name", ["minishop", "roombook"])
def test_with_every_fix_its_tests_pass_and_every_rule_holds(rook, name, example):
    for patch in sorted((FIXES / name).glob("*.patch")):
        example.fix(patch)
    example.run_app_command("test")
    assert_every_rule_holds(rook, example, sequences=200)


@pytest.mark.parametrize("name", ["json-server"])
def test_a_real_server_raises_no_alarm(rook, example):
    assert_every_rule_holds(rook, example, sequences=200)


@pytest.mark.parametrize(
    "name", sorted(path.parents[1].name for path in EXAMPLES.glob("*/rook/rook.yaml"))
)
def test_the_model_is_valid(rook, name):
    result = rook("check", EXAMPLES / name)
    assert result.returncode == 0, result.stderr

"""`rook fix --patch`: a good patch is shipped, and each kind of bad one fails the right check."""

import shutil
import subprocess

import pytest
from till_project import BUG, CURE

GOOD = ("orders.py", BUG, CURE)
TEST_COMMAND = "  test: python3 -m unittest discover -s tests\n"


def results(fix):
    return [check["result"] for check in fix["checks"]]


def snapshot(till):
    files = [file for file in till.folder.rglob("*") if file.is_file() and ".git" not in file.parts]
    index = till.folder / ".git/index"
    return {file: file.read_bytes() for file in [*files, index]}, till.git("rev-parse", "HEAD")


def test_a_good_patch_is_checked_on_head_and_lands_on_a_branch(till):
    patch = till.write_patch(GOOD)
    # Either of these would fail a check if it got into the workspace.
    till.edit("server.py", "import json", "import half_written")
    (till.folder / "tests/test_draft.py").write_text("raise SystemExit(1)\n")
    before = snapshot(till)

    output, fix = till.fix("--patch", patch, expect=0)

    assert results(fix) == ["passed"] * 4
    assert "2 tests passed before, and 2 now" in output
    assert snapshot(till) == before
    [branch] = till.fix_branches()
    assert till.git("rev-parse", f"{branch}^") == before[1]
    committed = till.git("diff", "--name-only", "HEAD", branch).split()
    assert [name for name in committed if not name.startswith("rook/")] == ["orders.py"]
    assert {"rook/rook.yaml", "rook/regressions/manifest.json"} < set(committed)

    clone = till.rook.folder / "clone"
    till.git("clone", "--quiet", "--branch", branch, ".", str(clone))
    till.command("verify", "--ci", "--repo", clone, "--allow-unsafe-artifacts", expect=0)


BAD_PATCHES = {
    "changes nothing": (1, "still broken", [("orders.py", BUG, BUG + "  # checked")]),
    "does not start": (1, "does not start", [("orders.py", BUG, "if:")]),
    "breaks a test": (2, "test_a_receipt", [GOOD, ("orders.py", 'f"paid ', 'f"cost ')]),
    "special-cases the stored values": (
        4,
        "other steps still break refunds-within-paid",
        [("orders.py", BUG, BUG[:-1] + ' or order["paid"] == order["refunded"] == 1:')],
    ),
    "refuses every refund": (4, "never accepted", [("orders.py", BUG, "if True:")]),
    "accepts refunds and does nothing": (
        4,
        "no longer does anything",
        [("orders.py", 'order["refunded"] += amount', "pass")],
    ),
    "makes another request fail": (
        4,
        "makes a request fail",
        [GOOD, ("orders.py", '["tips"] += amount', '["tips"] += amount // (amount - 9)')],
    ),
    "breaks another rule": (
        4,
        "the patch breaks price-stays",
        [GOOD, ("orders.py", 'order["tips"] += amount', 'order["paid"] += abs(amount)')],
    ),
    "empties another action": (
        4,
        "'tip' is still accepted, but no longer does anything",
        [GOOD, ("orders.py", 'order["tips"] += amount', "pass")],
    ),
    "turns another feature off": (
        4,
        "'tip' was sent",
        [GOOD, ("orders.py", 'order["tips"] += amount', 'raise Refused("no tips")')],
    ),
}


@pytest.mark.parametrize("kind", BAD_PATCHES)
def test_a_bad_patch_fails_the_right_check(till, kind):
    number, words, edits = BAD_PATCHES[kind]

    output, fix = till.fix("--patch", till.write_patch(*edits), expect=1)

    assert results(fix) == ["passed"] * (number - 1) + ["failed"] + ["not_reached"] * (4 - number)
    assert words in output
    assert "is not verified" in output
    assert till.fix_branches() == []


def test_a_patch_may_make_when_false_only_by_refusing_something(till):
    for name in ("counterexamples", "regressions"):
        shutil.rmtree(till.folder / "rook" / name)
    check = "check: order.refunded <= order.paid"
    till.edit("rook/rook.yaml", check, "when: has(order.over)\n    " + check)
    mark = '\n    if order["refunded"] > order["paid"]:\n        order["over"] = True'
    till.edit("orders.py", 'order["refunded"] += amount', 'order["refunded"] += amount' + mark)
    till.commit("orders.py")
    till.command("run", "--rule", "refunds-within-paid", "--seed", 1, expect=1)

    renaming = ("orders.py", 'order["over"]', 'order["excess"]')
    output, fix = till.fix("--patch", till.write_patch(renaming), expect=2)
    assert results(fix) == ["passed"] * 3 + ["could_not_run"]
    assert "refunds-within-paid was never checked" in output
    assert till.fix_branches() == []
    till.fix("--patch", till.write_patch(GOOD), expect=0)

    till.edit(*renaming)
    assert "nothing was checked" in till.command("verify", "--ci", expect=0)


def test_a_patch_that_only_the_regression_test_exposes_fails_the_third_check(till):
    fooling = (
        'if amount + order["refunded"] * (os.getenv("ROOK_VERDICT_FILE") is None) > order["paid"]:'
    )
    patch = till.write_patch(
        ("orders.py", BUG, fooling), ("orders.py", "class Refused", "import os\nclass Refused")
    )

    _, fix = till.fix("--patch", patch, expect=1)

    assert results(fix) == ["passed", "passed", "failed", "not_reached"]


@pytest.mark.parametrize(
    ("file", "old", "words"),
    [
        ("rook/rook.yaml", "order.refunded <= order.paid", "is rook's own"),
        ("rook/regressions/test_*.py", "refunded", "is rook's own"),
        ("tests/test_orders.py", "paid 5", "is an existing test"),
    ],
)
def test_a_patch_may_not_touch_what_judges_it(till, file, old, words):
    [found] = till.folder.glob(file)
    patch = till.write_patch(GOOD, (str(found.relative_to(till.folder)), old, "true"))

    output, fix = till.fix("--patch", patch, expect=1)

    assert words in output
    assert fix["checks"] == []
    assert till.fix_branches() == []


def test_a_rule_that_was_broken_before_is_named_as_open(till):
    till.edit("rook/rook.yaml", "status: proposed", "status: approved")
    till.command("run", "--ci", "--rule", "tips-not-negative", "--seed", 1, expect=1)
    assert "rook/reports" not in till.git("status", "--short", "--untracked-files=all")

    output, fix = till.fix("--patch", till.write_patch(GOOD), expect=0)

    assert fix["open_rules"] == ["tips-not-negative"]
    assert "tips-not-negative (broken before" in output
    assert "Not in this commit: cx_002" in output
    assert "tips-not-negative" in till.git("log", "-1", "--format=%B", *till.fix_branches())


def test_without_the_projects_tests_it_ships_only_with_consent(till):
    till.edit("rook/rook.yaml", TEST_COMMAND, "")
    patch = till.write_patch(GOOD)

    output, fix = till.fix("--patch", patch, "--auto", expect=2)
    assert results(fix) == ["passed", "could_not_run", "passed", "passed"]
    assert "--allow-untested" in output
    assert till.fix_branches() == []
    [kept] = (till.rook.home / "patches").iterdir()
    assert str(kept) in output
    assert kept.parent.stat().st_mode & 0o077 == 0

    till.fix("--patch", kept, "--allow-untested", expect=0)
    assert "COULD NOT RUN" in till.git("log", "-1", "--format=%B", *till.fix_branches())
    till.rook("clean")
    assert not kept.exists()


def test_a_test_that_failed_before_does_not_block_the_fix(till):
    till.edit("tests/test_orders.py", "paid 5", "paid five")
    till.commit("tests")

    output, _ = till.fix("--patch", till.write_patch(GOOD), expect=0)

    assert "the others failed before too" in output


def test_a_flaky_test_does_not_block_the_fix(till):
    (till.folder / "tests/test_luck.py").write_text(
        "import os, unittest, orders\n"
        "class Luck(unittest.TestCase):\n"
        "    def test_fails_once_with_the_patch(self):\n"
        "        if hasattr(orders, 'PATCHED') and not os.path.exists('ran'):\n"
        "            os.mkdir('ran')\n"
        "            self.fail()\n"
    )
    till.commit("tests")
    patch = till.write_patch(GOOD, ("orders.py", "def tip", "PATCHED = True\ndef tip"))

    output, _ = till.fix("--patch", patch, expect=0)

    assert "on a second run" in output


def test_a_folder_that_is_no_repository_gets_a_patch_file(till):
    shutil.rmtree(till.folder / ".git")

    output, _ = till.fix("--patch", till.write_patch(GOOD), expect=0)

    assert BUG in (till.folder / "orders.py").read_text()
    [command] = [line for line in output.splitlines() if line.startswith("  patch -p1")]
    subprocess.run(command, shell=True, cwd=till.folder, check=True)
    assert CURE in (till.folder / "orders.py").read_text()


def test_a_bug_that_head_does_not_have_cannot_be_fixed(till):
    till.edit(*GOOD)
    till.commit("orders.py")
    patch = till.write_patch(("orders.py", "more than was paid", "too much"))
    till.edit("orders.py", CURE, BUG)

    output, fix = till.fix("--patch", patch, expect=2)

    assert fix["verdict"] == "could_not_tell"
    assert "commit that first" in output


def test_an_app_that_starts_only_with_uncommitted_work_says_so(till):
    till.git("rm", "--quiet", "--cached", "server.py")
    till.git("commit", "--quiet", "--message", "Forget a file")

    output, _ = till.fix("--patch", till.write_patch(GOOD), expect=2)

    assert "on HEAD, without your uncommitted work" in output


def test_a_patch_that_does_not_apply_is_bad_input(till):
    patch = till.write_patch(GOOD)
    patch.write_text(patch.read_text().replace("-    if amount", "-    if sum"))

    output = till.command("fix", "cx_001", "--patch", patch, expect=2)

    assert "fix.patch" in output
    assert "orders.py" in output

"""The manifest, and the commands that keep a fixed bug fixed."""

import ast
import json
import shutil

import pytest
from conftest import Rook
from till_project import BUG, CURE, Till

TEST = "rook/regressions/test_cx_001.py"
HELPER = "rook/regressions/rook_helper.py"
MANIFEST = "rook/regressions/manifest.json"
WITNESS = "rook/counterexamples/cx_001.json"


@pytest.fixture(scope="module")
def found(rook_binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("guard")
    return Till.with_finding(Rook(rook_binary, folder), folder / "till").folder


@pytest.fixture
def buggy(rook, found):
    return Till(rook, shutil.copytree(found, rook.folder / "till"))


@pytest.fixture
def fixed(buggy):
    buggy.edit("orders.py", BUG, CURE)
    return buggy


def guard(till, *args, expect):
    return till.command("verify", "--ci", "--times", 1, *args, expect=expect)


def edit_json(till, name, change):
    data = json.loads((till.folder / name).read_text())
    change(data)
    (till.folder / name).write_text(json.dumps(data))


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_counterexample_carries_its_evidence(buggy):
    evidence = json.loads((buggy.folder / WITNESS).read_text())["evidence"]
    assert evidence["label"] == "supported"
    assert evidence["replays"] == {"run": 10, "broken": 10}
    assert evidence["shrinking"]["finished"]
    assert evidence["shrinking"]["steps_before"] >= evidence["shrinking"]["steps_after"]
    card = buggy.command("explain", "cx_001", expect=0)
    assert evidence["witness_hash"] in card
    assert "This does not prove" in card


def test_the_guard_follows_the_bug_and_writes_nothing(buggy):
    guard(buggy, expect=1)
    buggy.edit("orders.py", BUG, CURE)
    before = contents(buggy.folder)
    assert "test_cx_001.py passed" in guard(buggy, "--allow-unsafe-artifacts", expect=0)
    assert contents(buggy.folder) == before


TAMPERINGS = {
    "deleted test": (lambda till: (till.folder / TEST).unlink(), "test_cx_001.py is missing"),
    "deleted helper": (lambda till: (till.folder / HELPER).unlink(), "rook_helper.py is missing"),
    "deleted manifest": (
        lambda till: (till.folder / MANIFEST).unlink(),
        "manifest.json is missing",
    ),
    "deleted witness": (lambda till: (till.folder / WITNESS).unlink(), "cx_001.json is missing"),
    "weakened assertion": (lambda till: till.edit(TEST, "assert ", "assert True or "), "altered"),
    "edited witness": (
        lambda till: edit_json(
            till, WITNESS, lambda cx: cx["steps"][-1]["params"].update(amount=9)
        ),
        "the witness in",
    ),
    "edited rule": (
        lambda till: edit_json(till, WITNESS, lambda cx: cx["rule"].update(check="true")),
        "the rule in",
    ),
    "removed entry": (
        lambda till: edit_json(till, MANIFEST, lambda manifest: manifest.update(findings=[])),
        "no entry in the manifest",
    ),
}


@pytest.mark.parametrize("name", TAMPERINGS)
def test_a_change_fails_the_guard_until_it_is_accepted(fixed, name):
    tamper, complaint = TAMPERINGS[name]
    tamper(fixed)
    assert complaint in guard(fixed, expect=2)
    fixed.command("accept", expect=0)
    listing = fixed.command("list", expect=0)
    assert ("No finding" if name == "deleted witness" else "guarded") in listing


def test_formatting_does_not_fail_the_guard(fixed):
    test = fixed.folder / TEST
    test.write_text(ast.unparse(ast.parse(test.read_text())))
    for name in (WITNESS, MANIFEST):
        file = fixed.folder / name
        file.write_text(json.dumps(json.loads(file.read_text()), indent=7, sort_keys=True))
    for name in (TEST, HELPER, WITNESS, MANIFEST):
        file = fixed.folder / name
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    guard(fixed, expect=0)


def test_finding_it_again_does_not_bless_a_weakened_test(buggy):
    buggy.edit(TEST, "assert ", "assert True or ")
    buggy.command("run", "--rule", "refunds-within-paid", "--seed", 1, expect=1)
    assert "altered" in buggy.command("list", expect=0)


@pytest.mark.parametrize("name", ["test_cx_001.py", "rook_helper.py"])
def test_an_altered_test_is_not_run_outside_a_sandbox(project, name):
    project.serve("overdraft")
    assert "fails on this code" in project.run(expect=1, sequences=500)
    assert "fails on this code" in project.run(expect=1)
    mark = project.folder / "ran"
    saved = project.folder / "rook/regressions" / name
    assert saved.exists()
    saved.write_text(f"open({str(mark)!r}, 'w')\n")
    assert "no sandbox" in project.run(expect=1)
    assert not mark.exists()


@pytest.mark.parametrize("name", [TEST, HELPER])
def test_every_file_that_a_new_finding_replaces_is_kept(buggy, name):
    for edit in ("FIRST = 1\n", "SECOND = 2\n"):
        with (buggy.folder / name).open("a") as file:
            file.write(edit)
        shutil.rmtree(buggy.folder / "rook/counterexamples")
        buggy.command("run", "--rule", "refunds-within-paid", "--seed", 1, expect=1)
    assert (buggy.folder / f"{name}.orig").read_text().endswith("FIRST = 1\n")
    assert (buggy.folder / f"{name}.orig.2").read_text().endswith("SECOND = 2\n")


def test_an_expected_finding_counts_for_nothing_and_is_not_said_to_hold(buggy):
    buggy.command("expect", "cx_001", expect=2)
    buggy.command("expect", "cx_001", "--reason", "goodwill", expect=0)
    assert "expected: goodwill" in buggy.command("list", expect=0)
    assert "nothing to verify" in guard(buggy, expect=0)
    buggy.command("replay", "--times", 1, expect=0)
    output = buggy.command("run", "--rule", "refunds-within-paid", "--seed", 1, expect=0)
    assert "rule held" not in output
    buggy.command("expect", "cx_001", "--undo", expect=0)
    guard(buggy, expect=1)


def test_accept_adopts_a_file_and_mends_a_conflict(buggy):
    manifest = buggy.folder / MANIFEST
    ours = manifest.read_text()
    other = buggy.rook.folder / "other.json"
    shutil.copy(buggy.folder / WITNESS, other)
    edit_json(buggy, other, lambda cx: cx["steps"].append(cx["steps"][-1]))
    assert "test_cx_002.py is written" in buggy.command("accept", other, expect=0)
    edit_json(buggy, MANIFEST, lambda data: data["findings"].pop(0))
    theirs = manifest.read_text()
    manifest.write_text(f"<<<<<<< HEAD\n{ours}=======\n{theirs}\n>>>>>>> rook/fix-other\n")
    assert "rook accept" in buggy.command("list", expect=2)
    buggy.command("accept", expect=0)
    assert buggy.command("list", expect=0).count("guarded") == 2


def test_deleting_all_that_was_committed_fails_the_guard(buggy):
    buggy.commit("rook")
    shutil.rmtree(buggy.folder / "rook/regressions")
    shutil.rmtree(buggy.folder / "rook/counterexamples")
    assert "manifest.json is missing" in guard(buggy, expect=2)


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_fix_branch_is_listed_and_passes_the_guard(buggy, is_committed):
    if is_committed:
        buggy.commit("rook")
    buggy.fix("--patch", buggy.write_patch(("orders.py", BUG, CURE)), expect=0)
    [branch] = buggy.fix_branches()
    assert f"fix ready: {branch}" in buggy.command("list", expect=0)
    clone = buggy.rook.folder / "clone"
    buggy.git("clone", "--quiet", "--branch", branch, ".", str(clone))
    guard(Till(buggy.rook, clone), expect=0)


def test_the_guard_takes_an_app_that_is_running(rook, project):
    project.serve()
    assert "nothing to verify" in project.command("verify", "--ci", expect=0)
    project.save_overdraft()
    project.command("verify", "--ci", expect=2)
    assert rook("accept", cwd=project.folder).returncode == 0
    output = project.command("verify", "--ci", "--allow-unsafe-artifacts", expect=0)
    assert "test_cx_001.py passed" in output

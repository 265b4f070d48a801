"""However an editor, a shell or git has saved a file, rook makes the same of it."""

import json
import re
import shutil
from pathlib import Path

import pytest
from served import Served
from till_project import BUG, CURE

MODEL = "rook/rook.yaml"
WITNESS = "rook/counterexamples/cx_001.json"
MANIFEST = "rook/regressions/manifest.json"
ALONE = ["--sandbox", "none"]
DESCRIPTION = Path(__file__).parent / "apps/pantry/openapi.yaml"


def crlf(text):
    return text.replace("\n", "\r\n")


ENCODINGS = {
    "crlf": lambda text: crlf(text).encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16-le": lambda text: crlf("\ufeff" + text).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-le"),
}
SPELLINGS = ENCODINGS | {
    "dashes": lambda text: f"---\n{text}".encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t \n").encode(),
}


def save_as(spelling, *files):
    for file in files:
        file.write_bytes(SPELLINGS[spelling](file.read_text()))


def say(rook, *args, expect=0, **options):
    result = rook(*args, **options)
    assert result.returncode == expect, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_project_reads_the_same(till, spelling):
    def look():
        commands = (["check"], ["list"], ["explain", "cx_001"])
        return [till.command(*words, expect=0) for words in commands]

    till.edit(MODEL, "never changes", "never changes, même à Noël")
    clean = look()
    save_as(spelling, *(till.folder / name for name in (MODEL, WITNESS, MANIFEST)))
    if spelling in ENCODINGS:
        save_as(spelling, *(till.folder / "rook/regressions").glob("*.py"))
    assert look() == clean
    assert "guarded" in clean[1]


def test_a_checkout_with_windows_line_ends_and_a_yml_model_works_in_every_command(till):
    till.git("config", "core.autocrlf", "true")
    (till.folder / MODEL).rename(till.folder / "rook/rook.yml")
    till.commit("rook")
    patch = till.write_patch(("orders.py", BUG, CURE))
    save_as("utf-16-le", patch)
    for name in till.git("ls-files").split():
        (till.folder / name).unlink()
    till.git("checkout", ".")
    assert b"\r\n" in (till.folder / MANIFEST).read_bytes()

    assert "changed" not in till.command("replay", "--times", 1, expect=1)
    till.command("run", "--rule", "refunds-within-paid", "--seed", 1, "--no-fix", expect=1)
    till.command("accept", expect=0)
    assert till.fix("--patch", patch, expect=0)[1]["verdict"] == "verified"
    assert till.git("status", "--porcelain") == ""
    [branch] = till.fix_branches()
    assert till.git("diff", "--name-only", "main", branch).split() == ["orders.py"]
    till.git("checkout", "--quiet", branch)
    till.command("verify", "--ci", "--times", 1, expect=0)

    with Served(till.rook, "--root", till.folder, *ALONE) as server:
        assert [repo["has_model"] for repo in server.get("/api/repos")["repos"]] == [True]


def test_a_committed_manifest_in_utf_16_is_read_and_keeps_its_encoding(till):
    manifest = till.folder / MANIFEST
    clean = manifest.read_text()
    save_as("utf-16-le", manifest)
    till.commit("rook")
    till.command("expect", "cx_001", "--reason", "Geste du café", expect=0)
    assert "Geste du café" in manifest.read_text("utf-16")
    till.command("expect", "cx_001", "--undo", expect=0)
    assert manifest.read_bytes() == SPELLINGS["utf-16-le"](clean)

    till.fix("--patch", till.write_patch(("orders.py", BUG, CURE)), expect=0)
    assert till.git("diff", "--name-only", "main", *till.fix_branches()).split() == ["orders.py"]
    assert "fix ready" in till.command("list", expect=0)


def test_rook_adds_to_a_model_in_the_way_that_it_was_saved(till):
    model = till.folder / MODEL
    own = "---\n# Caisse du café\n" + model.read_text().partition("rules:")[0]
    model.write_text(own + "---\n")
    save_as("utf-16-le", model)
    budget = ["--sequences", 1, "--seed", 1, "--no-fix"]
    till.command("run", "--auto", "--agent", "none", *budget, expect=1)
    text = model.read_bytes().decode("utf-16")
    assert text.startswith(crlf(own))
    assert "\r\nrules:\r\n" in text
    assert text == crlf(text.replace("\r\n", "\n"))


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_repo_and_its_description_give_the_same_model(rook, spelling):
    def first_model(name):
        repo = shutil.copytree(DESCRIPTION.parent, rook.folder / name)
        if name != "clean":
            save_as(spelling, repo / "openapi.yaml")
            save_as(spelling if spelling in ENCODINGS else "crlf", repo / "app.py")
        say(rook, "init", cwd=repo)
        return (repo / MODEL).read_text()

    clean = first_model("clean")
    assert "openapi: openapi.yaml" in clean
    assert first_model("other") == clean


def test_source_in_an_old_encoding_is_still_surveyed(rook, till):
    shutil.rmtree(till.folder / "rook")
    source = till.folder / "server.py"
    source.write_text("# coding: latin-1\n# Caisse du café\n" + source.read_text(), "latin-1")
    till.command("init", expect=0)
    assert re.search(r"start: .*server\.py", (till.folder / MODEL).read_text())


def test_an_agent_sees_files_in_utf_16_but_not_their_secrets(rook, till):
    secret = "sk4-9f27c1d0"
    (till.folder / ".env").write_text(f"MAIL_PASSWORD={secret}\n")
    (till.folder / "notes.md").write_text(f"The café signs in with {secret}.\n")
    save_as("utf-16-be", till.folder / ".env", till.folder / "notes.md")
    till.commit("notes.md")
    agent = rook.folder / "agent"
    agent.write_text('#!/bin/sh\ncat >> $0.heard\necho \'{"need_files": ["notes.md"]}\'\n')
    agent.chmod(0o755)
    rook.home.mkdir(exist_ok=True)
    (rook.home / "config.yml").write_text(f"agent: command:{agent}\nlimits: {{repairs: 0}}\n")
    save_as("utf-16-le", rook.home / "config.yml")
    till.command("fix", "cx_001", "--no-fix", "--auto", expect=2)
    heard = (rook.folder / "agent.heard").read_text()
    assert "The café signs in with" in heard
    assert secret not in heard


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        (MODEL, "    scope: order", "\tscope: order", "a tab cannot indent"),
        (MODEL, "python3 -S server.py", "“python3 -S server.py”", "curly quotes"),
        (MODEL, '"{{ params.price }}"', "“{{ params.price }}”", "curly quotes"),
        (MODEL, "kind: step", "kind:\u00a0step", "no-break space"),
        (MODEL, "  tip:", "  refund:", "'refund' is given twice"),
        (WITNESS, '"flaky"', "“flaky”", "curly quotes"),
        (WITNESS, '"10/10"', '"10/10”', "curly quotes"),
        (WITNESS, "An order is", "An order\tis", "a tab"),
        (WITNESS, '"flaky"', '"steps"', "'steps' is given twice"),
        (MANIFEST, '"rule_id"', "‘rule_id’", "curly quotes"),
        (MANIFEST, '"rule_hash"', '"rule_id"', "'rule_id' is given twice"),
    ],
)
def test_a_slip_in_a_project_is_named_with_its_line(till, name, old, new, cause):
    before = (till.folder / name).read_text().partition(old)[0]
    till.edit(name, old, new)
    said = till.command("list" if name == MANIFEST else "replay", expect=2)
    assert re.search(rf"{name}:{before.count(chr(10)) + 1}:\d+: .*{cause}", said), said


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("config.yaml", "limits:\n\trepairs: 1\n", "a tab cannot indent"),
        ("config.yaml", "agent: none\nclaude: {model: “large”}\n", "curly quotes"),
        ("config.yaml", "agent: none\nagent: none\n", "'agent' is given twice"),
        ("credentials.json", '{\n"token": “7d41c9e2”}', "curly quotes"),
        ("credentials.json", '{"token": "x",\n"token": "7d41c9e2"}', "'token' is given twice"),
    ],
)
def test_a_slip_in_rooks_home_is_named_with_its_line(till, name, text, cause):
    till.rook.home.mkdir(exist_ok=True)
    (till.rook.home / name).write_text(text)
    said = till.command(*(["fix", "cx_001"] if "config" in name else ["logout"]), expect=2)
    assert re.search(rf"{name}(:| is damaged \(line )2:.*{cause}", said), said
    assert "7d41c9e2" not in said


@pytest.mark.parametrize(
    ("name", "last_line", "cause", "exit_code"),
    [
        ("api.yaml", "\tpost: {}", "a tab cannot indent", 2),
        ("api.yaml", "    post: {operationId: “add”}", "curly quotes", 0),
        ("api.yaml", "    get: {}", "'get' is given twice", 0),
        ("api.json", ', "post": {"operationId": “add”}}}}', "curly quotes", 2),
        ("api.json", ', "get": {}}}}', "'get' is given twice", 0),
    ],
)
def test_a_slip_in_a_description_is_named_with_its_line(rook, name, last_line, cause, exit_code):
    start = {
        "api.yaml": "openapi: 3.0.3\npaths:\n  /jars:\n    get: {}\n",
        "api.json": '{"openapi": "3.0.3",\n"paths": {\n"/jars": {\n"get": {}\n',
    }
    (rook.folder / name).write_text(start[name] + last_line)
    said = say(rook, "init", "--openapi", name, expect=exit_code)
    assert re.search(rf"{name}:5:.*{cause}", said), said


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_shard_reports_merge_the_same(rook, spelling):
    def merge():
        say(rook, "report", "merge", "shards", expect=1)
        return json.loads((rook.folder / "rook/reports/report.json").read_text())

    shards = shutil.copytree(
        Path(__file__).parents[1] / "compatibility/1/shards", rook.folder / "shards"
    )
    clean = merge()
    save_as(spelling, *shards.glob("*/report.json"))
    assert merge() == clean

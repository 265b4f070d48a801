"""The Detective, the Surgeon and their reviewers propose; the engine and the user decide."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from terminal_session import in_terminal
from till_project import BUG, CURE, KEY

CONTENT = {"objections": []}


def diagnosis(file="orders.py", line=13, files=("orders.py",)):
    lines = [{"file": file, "first_line": line, "last_line": line, "remark": "no sum"}]
    return {"cause": "Earlier refunds are left out.", "lines": lines, "files": list(files)}


def edit(replace, find=BUG, file="orders.py"):
    return {"edits": [{"file": file, "find": find, "replace": replace}]}


class Agent:
    def __init__(self, folder):
        self.script = folder / "script.json"
        self.log = folder / "requests.jsonl"
        self.log.touch()

    def saying(self, **answers):
        """Returns the flags that choose this agent."""
        usual = {
            "detective": [diagnosis()],
            "diagnosis-reviewer": [CONTENT],
            "surgeon": [edit(CURE)],
            "fix-reviewer": [CONTENT],
        }
        given = {role.replace("_", "-"): each for role, each in answers.items()}
        self.script.write_text(json.dumps(usual | given))
        words = [sys.executable, "-S", Path(__file__).parent / "scripted_agent.py"]
        return ["--agent", "command:" + shlex.join(map(str, [*words, self.script, self.log]))]

    def requests(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]

    def roles(self):
        return [request["role"] for request in self.requests()]

    def prompts(self, role):
        return [request["prompt"] for request in self.requests() if request["role"] == role]


@pytest.fixture
def agent(tmp_path):
    return Agent(tmp_path)


def test_a_run_goes_on_to_a_verified_fix_and_still_exits_with_1(till, agent):
    till.edit("orders.py", "def tip", "# An unfinished thought.\ndef tip")

    output = till.command("run", "--auto", "--sequences", 60, *agent.saying(), expect=1)

    assert agent.roles() == ["detective", "diagnosis-reviewer", "surgeon", "fix-reviewer"]
    assert "The fix of cx_001 is verified" in output
    [branch] = till.fix_branches()
    assert CURE in till.git("show", f"{branch}:orders.py")
    assert "Earlier refunds are left out." in till.git("log", "-1", "--format=%B", branch)

    [told] = agent.prompts("detective")
    for evidence in ("/refunds -> 200", '"refund":"made"', '"refunded":2', "refund asked for", BUG):
        assert evidence in told
    assert KEY not in agent.log.read_text()
    assert "unfinished thought" not in agent.log.read_text()


def test_without_an_agent_it_points_at_the_handlers(till):
    output, fix = till.fix(expect=2)

    assert fix["verdict"] == "not_tried"
    first = fix["diagnosis"]["lines"][0]
    source = (till.folder / first["file"]).read_text().splitlines()
    assert "def refund(body, number):" in source[first["first_line"] - 1 : first["last_line"]]
    assert "--patch FILE" in output


def test_a_route_that_the_scout_cannot_read_is_found_by_its_name(till):
    till.edit("server.py", '@app.post("/orders/{number}/refunds")', '@under_order("refunds")')
    source = (till.folder / "server.py").read_text().splitlines()

    _, fix = till.fix(expect=2)

    assert source[fix["diagnosis"]["lines"][0]["first_line"] - 1] == '@under_order("refunds")'


@pytest.mark.parametrize(
    ("flag", "words"), [("--no-fix", "--no-fix stops"), ("--ci", "Pass --auto")]
)
def test_without_approval_nothing_is_written(till, agent, flag, words):
    output, _ = till.fix(flag, *agent.saying(), expect=2)

    assert words in output
    assert "Earlier refunds are left out." in output
    assert "surgeon" not in agent.roles()


def test_lines_and_files_that_are_not_there_go_back_to_the_detective(till, agent):
    wrong = [diagnosis(line=900), diagnosis(files=["tests/test_orders.py", "../other.py"])]

    _, fix = till.fix(*agent.saying(detective=[*wrong, diagnosis()]), expect=2)

    _, second, third = agent.prompts("detective")
    assert "900-900 do not exist" in second
    assert "is an existing test" in third
    assert "is no file inside the project" in third
    assert fix["diagnosis"]["files_to_change"] == ["orders.py"]


def test_a_failed_check_goes_back_to_the_diagnosis_with_its_evidence(till, agent):
    flags = agent.saying(surgeon=[edit(BUG + "  # hm"), edit(CURE)])

    _, fix = till.fix("--auto", *flags, expect=0)

    assert fix["rounds"] == 2
    assert "Check 1 failed: still broken" in agent.prompts("detective")[1]


def test_after_three_returns_it_gives_up_and_commits_nothing(till, agent):
    useless = [edit(f"{BUG}  # try {number}") for number in range(9)]

    output, _ = till.fix("--auto", *agent.saying(surgeon=useless), expect=1)

    assert agent.roles().count("detective") == 4
    assert "is not verified, and nothing is committed" in output
    assert till.fix_branches() == []


def test_the_surgeon_is_held_to_the_approved_files(till, agent):
    flags = agent.saying(surgeon=[edit("import json, ast", "import json", "server.py")])

    output, fix = till.fix("--auto", *flags, expect=1)

    assert "server.py is not among the approved files" in output
    assert fix["checks"] == []


def test_reviewers_get_a_second_answer_but_no_veto(till, agent):
    doubt = [{"objections": ["I do not like it."]}]

    output, _ = till.fix(
        "--auto", *agent.saying(diagnosis_reviewer=doubt, fix_reviewer=doubt), expect=0
    )

    assert "I do not like it." in agent.prompts("detective")[1]
    assert "I do not like it." in agent.prompts("surgeon")[1]
    assert "the Fix Reviewer objects: I do not like it." in output


def test_a_person_approves_the_diagnosis_and_the_fix(rook, till, agent):
    arguments = ["fix", "cx_001", "--sequences", 30, *agent.saying()]
    with in_terminal(rook, arguments, till.folder, {"ROOK_ENV_TILL_KEY": KEY}) as screen:
        screen.answer("Let the agent change orders.py, in a copy?", "y")
        shown = screen.read_until(b"Commit this fix on a new branch?")
        assert b"\x1b[32m+    " + CURE.encode() in shown
        assert till.fix_branches() == []
        screen.answer("[Y/n]", "")
        screen.read_until(b"is verified")
        assert screen.process.wait() == 0
    assert len(till.fix_branches()) == 1

"""The documentation's commands do what it says, and print what it shows."""

import json
import os
import re
import shlex

import pytest
from docs_samples import ROOT, assert_shows, sample, shell
from served import Served
from terminal_session import in_terminal
from test_examples import copy_example, minishop_venv  # noqa: F401
from test_session import Session
from till_project import BUG, CURE, GIT_ENVIRONMENT, KEY

DEMO = sample("README.md", "$ examples/demo.sh")
NEXT_STEPS = sample("README.md", "rook fix cx_001")
FIRST_RUN = sample("getting-started.md", "cd your-repo")
OWN_MODEL = sample("getting-started.md", "version: 1")
VERIFY = sample("getting-started.md", "rook verify cx_001")
GENERATED_TEST = sample("regression-tests.md", "def steps(run)")
GUARD = sample("regression-tests.md", "rook verify --ci")
FIX = sample("fixing.md", "--patch my.patch")
MERGE = sample("shipping.md", "git merge")
CI = sample("ci.md", "rook verify --ci")
SHARDS = sample("ci.md", "--shard 1/2")
MERGED_FINDING = sample("ci.md", "rook accept")
EVAL = sample("expressions.md", "rook eval")
SCAN = sample("scan.md", "rook scan")
SESSION = sample("session.md", "rook>")
SERVE = [sample("server.md", "rook is serving"), sample("web-app.md", "rook serve")]
REMOTE = sample("server.md", "rook login")
CURL = sample("server.md", "curl")
AGENT_REQUEST = sample("agents.md", '"role": "scout"')


@pytest.fixture
def minishop(rook, minishop_venv):  # noqa: F811
    copy = copy_example("minishop", rook.folder / "examples")
    (copy.path / ".venv").symlink_to(minishop_venv)
    copy.model.write_text(without_setup(copy.model.read_text()))
    return copy


@pytest.fixture
def quick_till(till):
    till.edit("rook/rook.yaml", "max_steps: 6", "max_steps: 6, sequences: 100")
    return till


def without_setup(model):
    return re.sub(r"(?m)^  setup: .*\n", "", model)


def run_in(till, commands, exit_codes):
    environment = {"ROOK_ENV_TILL_KEY": KEY} | GIT_ENVIRONMENT
    for command, exit_code in zip(commands, exit_codes, strict=True):
        result = shell(till.rook, command, till.folder, environment)
        assert result.returncode == exit_code, f"{command}\n{result.stdout}"


def test_the_readme_shows_what_the_demo_prints(rook, minishop):
    script = (ROOT / "examples/demo.sh").read_text()
    [arguments] = re.findall(r"^command=\(\S+ (.*)\)$", script, re.MULTILINE)

    result = rook(*shlex.split(arguments))

    assert result.returncode == 1, result.stdout + result.stderr
    assert_shows(DEMO.output, result.stdout)


def test_getting_started_leads_from_a_model_to_a_verified_fix(rook, minishop, monkeypatch):
    # The sandbox shows a virtualenv outside the repo only if it is active.
    monkeypatch.setenv("PATH", str((minishop.path / ".venv/bin").resolve()), prepend=os.pathsep)
    minishop.model.write_text(without_setup(OWN_MODEL.text))
    found = shell(rook, " && ".join(FIRST_RUN.commands).replace("your-repo", "."), minishop.path)
    assert found.returncode == 1, found.stdout
    test = (minishop.path / "rook/regressions/test_cx_001.py").read_text()
    assert_shows(GENERATED_TEST.text.splitlines(), test)

    minishop.fix(ROOT / "tests/fixes/minishop/double-refund.patch")
    verified = shell(rook, VERIFY.commands[0] + " --sequences 50", minishop.path)
    assert verified.returncode == 0, verified.stdout


def test_a_patch_is_checked_merged_and_guarded(quick_till):
    quick_till.write_patch(("orders.py", BUG, CURE)).rename(quick_till.folder / "my.patch")
    [by_patch] = {line.split("#")[0].strip() for line in FIX.commands if "--patch" in line}
    assert NEXT_STEPS.commands[0].startswith(by_patch)

    run_in(quick_till, [GUARD.commands[0], by_patch + " --sequences 60"], [1, 0])
    run_in(quick_till, MERGE.commands, [0, 0, 0])
    run_in(quick_till, [NEXT_STEPS.commands[1], *CI.commands], [0, 0, 0])


def test_shards_are_merged_and_a_finding_of_theirs_is_taken_over(quick_till):
    quick_till.edit("rook/rook.yaml", "status: proposed", "status: approved")
    run_in(quick_till, SHARDS.commands, [1, 1, 1])
    run_in(quick_till, MERGED_FINDING.commands, [0, 0])


def test_eval_prints_what_is_shown(rook):
    assert shell(rook, "\n".join(EVAL.commands), rook.folder).stdout.splitlines() == EVAL.output


def test_scan_prints_what_is_shown(rook):
    module = rook.folder / "repo/shop/pricing.py"
    module.parent.mkdir(parents=True)
    module.write_text("def divide(a: int, b: int) -> float:\n    return a / b\n")

    result = shell(rook, SCAN.commands[0], rook.folder / "repo")

    assert result.returncode == 1, result.stdout
    assert_shows(SCAN.output, result.stdout)


def test_the_session_greets_as_shown(rook):
    folder = copy_example("minishop", rook.folder).path
    with in_terminal(rook, [], folder) as screen:
        greeting = Session(screen).greeting
    shown = SESSION.text.replace("/home/you/rook/examples/minishop", "").splitlines()[1:-1]
    assert_shows(shown, re.sub(r" in\s+/\S*", " in ", greeting, count=1))


def test_a_server_is_used_from_a_terminal_and_with_curl(rook, quick_till):
    assert {tuple(each.commands) for each in SERVE} == {("rook serve --root ~/code",)}
    with Served(rook, "--root", rook.folder, env={"ROOK_ENV_TILL_KEY": KEY}) as served:

        def run_there(command):
            command = command.replace("http://127.0.0.1:7665", served.url)
            command = command.replace("token=...", f"token={served.token}")
            command = command.replace("~/code/shop", shlex.quote(str(quick_till.folder)))
            return shell(rook, command, rook.folder, {"TOKEN": served.token})

        login, own_repo, example = REMOTE.commands
        assert run_there(login).returncode == 0
        assert run_there(own_repo).returncode == 1
        assert run_there(example + " --rule no-double-booking --no-fix").returncode == 1

        start, watch = CURL.commands
        run_id = json.loads(run_there(start + " --silent").stdout)["id"]
        assert served.call("POST", f"/api/runs/{run_id}/cancel").status == 202
        assert '"state":"cancelled"' in run_there(watch.replace("ID", run_id)).stdout


def test_an_agents_program_gets_a_request_of_the_shape_shown(rook):
    (rook.folder / "app.py").write_text("print('no server')\n")
    recorder = 'command:sh -c \'test -e "$0" || cat > "$0"\' ' + str(rook.folder / "request.json")

    rook("run", "--auto", "--agent", recorder)

    request = json.loads((rook.folder / "request.json").read_text())
    shown = json.loads(AGENT_REQUEST.text)
    assert request.keys() == shown.keys()
    assert request["role"] == shown["role"]
    assert request["prompt"].startswith(shown["prompt"].removesuffix("..."))

"""From a verified fix to a pull request, against real git remotes and a stand-in for the API."""

import shutil
import subprocess
import time

import pytest
from github_stand_in import NAME, TOKEN, GitHub
from till_project import BUG, CURE, GIT_ENVIRONMENT, KEY, Till

BRANCH = "rook/fix-refunds-within-paid"


@pytest.fixture
def github(till):
    stand_in = GitHub(till.rook.folder / "github")
    till.git("clone", "--quiet", "--bare", ".", str(stand_in.repository))
    till.git("remote", "add", "origin", f"{stand_in.url}/{NAME}.git")
    yield stand_in
    stand_in.close()


def ship(till, env, *flags, expect):
    patch = till.write_patch(("orders.py", BUG, CURE))
    budget = ["--sequences", 30, "--seed", 1]
    arguments = ["fix", "cx_001", "--patch", patch, *budget, *flags]
    return till.command(*arguments, expect=expect, env=GIT_ENVIRONMENT | env)


def shallow_clone(till, github):
    """As a workflow has it: one commit and no identity. It has come to the same finding."""
    clone = Till(till.rook, till.rook.folder / "clone")
    till.git("clone", "--quiet", "--depth=1", f"file://{github.repository}", str(clone.folder))
    clone.git("remote", "set-url", "origin", f"{github.url}/{NAME}.git")
    shutil.copytree(till.folder / "rook", clone.folder / "rook")
    return clone


def write_script(file, text):
    file.parent.mkdir(exist_ok=True)
    file.write_text(f"#!/bin/sh\n{text}\n")
    file.chmod(0o755)


def assert_fix_is_kept(till, output):
    assert till.fix_branches() == [BRANCH]
    [patch] = (till.rook.home / "patches").iterdir()
    assert str(patch) in output


def test_a_shallow_clone_opens_the_pull_request_and_another_clone_finds_it(till, github):
    clone = shallow_clone(till, github)
    # A helper of the user's that saves every password it is given.
    settings = till.rook.folder / "gitconfig"
    settings.write_text(f"[credential]\nhelper = store --file={till.rook.folder}/saved\n")
    output = ship(clone, github.environment | {"GIT_CONFIG_GLOBAL": settings}, "--pr", expect=0)

    [pull] = github.pulls
    assert (pull["head"], pull["base"]) == (BRANCH, "main")
    assert "refunds-within-paid" in pull["title"] + pull["body"]
    assert pull["html_url"] in output
    assert "git has no identity here" in output
    pushed = github.branches()
    assert pushed[BRANCH] == clone.git("rev-parse", BRANCH).strip()
    files = [file for file in till.rook.folder.rglob("*") if file.is_file()]
    assert [file for file in files if TOKEN.encode() in file.read_bytes()] == []
    assert TOKEN not in output

    output = ship(till, github.environment, "--pr", expect=0)

    assert f"{pull['html_url']} (already open)" in output
    assert "differ" not in output
    assert (github.pulls, github.branches()) == ([pull], pushed)


def test_a_remote_branch_with_other_work_is_left_alone(till, github):
    till.git("push", "--quiet", str(github.repository), f"HEAD:refs/heads/{BRANCH}")
    theirs = github.branches()[BRANCH]
    till.git("commit", "--quiet", "--allow-empty", "--message", "Not pushed")
    github.refusals = [(429, {"Retry-After": 0}, {"message": "secondary rate limit"})]

    output = ship(till, github.environment, "--pr", expect=0)

    assert github.branches()[BRANCH] == theirs
    assert [pull["head"] for pull in github.pulls] == [f"{BRANCH}-2"]
    assert "also holds 1 commit of this checkout" in output


def test_nothing_is_pushed_unasked_and_the_next_commands_work(till, github):
    output = ship(till, github.environment, expect=0)
    assert list(github.branches()) == ["main"]

    commands = [line.strip() for line in output.partition("Next:")[2].splitlines()]
    for command in filter(lambda line: line.startswith("git "), commands):
        subprocess.run(command, shell=True, cwd=till.folder, check=True, capture_output=True)
    assert CURE in (till.folder / "orders.py").read_text()
    assert till.git("status", "--porcelain", "--untracked-files=no") == ""


def test_no_hook_or_setting_of_the_repo_runs(till, github):
    script = till.folder / ".git/hooks/pre-push"
    write_script(script, f"touch {till.rook.folder}/ran")
    shutil.copy(script, script.with_name("reference-transaction"))
    for name in ("core.fsmonitor", "core.sshCommand", "credential.helper", "filter.x.clean"):
        till.git("config", name, str(script))
    (till.folder / ".git/info/attributes").write_text("* filter=x\n")

    ship(till, github.environment, "--pr", expect=0)

    assert len(github.pulls) == 1
    assert not (till.rook.folder / "ran").exists()


@pytest.mark.parametrize(
    ("token", "message"), [("", "no GitHub token"), ("ghs_expired", "wrong or has expired")]
)
def test_without_a_good_token_nothing_is_pushed(till, github, token, message):
    output = ship(till, github.environment | {"GITHUB_TOKEN": token}, "--pr", expect=2)
    assert message in output
    assert list(github.branches()) == ["main"]
    assert_fix_is_kept(till, output)


def test_a_refused_push_quotes_the_remote(till, github):
    till.git("remote", "set-url", "origin", f"git@github.com:{NAME}.git")
    till.git("config", f"url.{github.root}/.insteadOf", "git@github.com:")
    write_script(github.repository / "hooks/pre-receive", "echo commits must be signed; exit 1")

    env = {"GH_TOKEN": TOKEN, "GITHUB_API_URL": f"{github.url}/api/v3"}
    output = ship(till, env, "--pr", expect=2)

    assert f"cannot push {BRANCH} to {NAME}" in output
    assert "commits must be signed" in output
    assert github.pulls == []
    assert_fix_is_kept(till, output)


def test_a_long_rate_limit_is_reported_with_the_pushed_branch(till, github):
    headers = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + 3600}
    github.refusals = [(403, headers, {"message": "API rate limit exceeded"})]

    output = ship(till, github.environment, "--pr", expect=2)

    assert "reached its rate limit" in output
    assert f"{BRANCH} is pushed" in output
    assert_fix_is_kept(till, output)


def test_run_takes_the_name_of_a_private_repository(till, github, rook):
    till.commit("rook/rook.yaml")
    till.git("push", "--quiet", str(github.repository), "main")
    arguments = ["run", NAME, "--rule", "refunds-within-paid", "--seed", 1, "--no-fix"]
    env = GIT_ENVIRONMENT | github.environment | {"ROOK_ENV_TILL_KEY": KEY}

    refused = rook(*arguments, env=env | {"GITHUB_TOKEN": ""})
    assert refused.returncode == 2
    assert "set GITHUB_TOKEN or GH_TOKEN" in refused.stderr

    found = rook(*arguments, env=env)
    assert found.returncode == 1, found.stdout + found.stderr
    [clone] = rook.home.glob("clones/*/till")
    assert (clone / "rook/counterexamples/cx_001.json").exists()
    assert TOKEN not in (clone / ".git/config").read_text()


def test_run_takes_an_ssh_address(rook):
    # In ssh's place: it runs the remote command, its last argument, on this machine.
    write_script(rook.folder / "ssh", 'for last; do :; done; exec sh -c "$last"')
    subprocess.run(["git", "init", "--quiet", "--bare", rook.folder / "empty.git"], check=True)
    env = GIT_ENVIRONMENT | {"GIT_SSH_COMMAND": rook.folder / "ssh"}

    result = rook("run", f"git@example.test:{rook.folder}/empty.git", env=env)

    assert result.returncode == 2
    assert "it is empty, or has no default branch" in result.stderr

"""Secrets and escape sequences from an app, a file's name or an agent go no further than rook."""

import base64
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from cellar_project import LANGUAGES, rule
from github_stand_in import NAME, GitHub
from mishaps import ONE_SEQUENCE, make_quick, run_under, write_model
from served import Served
from terminal_session import in_terminal
from test_fix_agents import Agent, diagnosis
from till_project import KEY

ESCAPES = "\x1b[8m\x1b[2J\x1b]0;title\x07\x9b2J\u202e\u2066\rforged"
KEY_ENDS = ("k5Fy8Pw2Gs6D", "u3Xe7Rt4Ab9M")
SECRET_ENV = {"ROOK_ENV_TILL_KEY": f'{KEY_ENDS[0]} "é/&+ {KEY_ENDS[1]}'}
SECRET_PARTS = (*KEY_ENDS, "cced28c6dc3f", "361e48d0308f")  # The last two are of every token.


def telltales():
    """Each part of a secret, and what base64 makes of it at each of its three offsets."""
    for part in map(str.encode, SECRET_PARTS):
        yield part
        yield from (base64.b64encode(part[offset : offset + 9]) for offset in range(3))


def assert_no_secret(place, content):
    found = re.search(b"|".join(map(re.escape, telltales())), content)
    assert not found, (place, content[max(found.start() - 80, 0) : found.end() + 40])


def assert_no_secret_under(folder):
    for file in folder.rglob("*"):
        if file.is_file():
            assert_no_secret(file, file.read_bytes())


def assert_harmless(output):
    assert_no_secret("the output", output.encode())
    found = re.search("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", output)
    assert not found, output[max(found.start() - 200, 0) : found.end() + 80]


def command(till, *args, expect, env=None):
    output = run_under([], till, *args, expect=expect, env=SECRET_ENV | (env or {}))
    assert_harmless(output)
    return output


@pytest.fixture
def model(till):
    """Puts apps/blabbing.py before the till. A test writes the model once it has changed it."""
    shutil.copy(Path(__file__).parent / "apps/blabbing.py", till.folder)
    till.commit("blabbing.py")
    model = make_quick(till)
    model["app"]["start"] = "python3 -S blabbing.py"
    login = {"request": "POST /login", "capture": {"token": "response.body.token"}}
    model["actors"] = {
        "user": {"setup": [login], "headers": {"Authorization": "Bearer {{ actor.token }}"}}
    }
    for action in model["actions"].values():
        action["actor"] = "user"
    model["rules"][0]["check"] += " || order.note == ''"
    write_model(till, model)
    return model


def add_crash(till, model, path):
    model["actions"]["crash"] = {"actor": "user", "request": f"POST {path}", "weight": 0}
    model["scenarios"] = [{"name": "crash", "steps": ["crash"]}]
    rule = {"id": "no-crash", "text": "No.", "kind": "builtin", "scope": "any"}
    model["rules"] = [rule | {"check": "no_server_error"}]
    write_model(till, model)


def run_saved_test(till):
    result = subprocess.run(
        [sys.executable, "rook/regressions/test_cx_001.py"],
        cwd=till.folder,
        env=till.rook.environment(SECRET_ENV),
        capture_output=True,
        check=False,
    )
    assert result.returncode == 1
    assert_no_secret("the test's output", result.stdout + result.stderr)
    return (result.stdout + result.stderr).decode()


def test_a_reading_on_the_way_from_the_search_to_a_pull_request(till, model):
    github = GitHub(till.rook.folder / "github")
    till.git("clone", "--quiet", "--bare", ".", str(github.repository))
    till.git("remote", "add", "origin", f"{github.url}/{NAME}.git")
    agent = Agent(till.rook.folder)
    flags = agent.saying(
        detective=[diagnosis() | {"cause": ESCAPES}],
        fix_reviewer=[{"objections": [ESCAPES]}],
    )
    env = github.environment | {"ROOK_DEBUG": "1", "GITHUB_ACTIONS": "true"}
    budget = ["--seed", 1, "--sequences", 15, "--rule", "refunds-within-paid"]
    try:
        output = command(till, "run", "--ci", "--auto", "--pr", *budget, *flags, expect=1, env=env)
    finally:
        github.close()

    assert github.pulls, output
    assert "[secret]" in agent.prompts("detective")[0]
    assert "[secret]" in command(till, "explain", "cx_001", expect=0)
    assert "never refunded more" in run_saved_test(till)
    command(till, "verify", "--ci", expect=1)
    command(till, "report", "merge", "rook/reports", "--report-dir", "../merged", expect=1)
    assert_no_secret("the pull request", json.dumps(github.pulls).encode())
    assert_harmless(github.pulls[0]["body"])
    assert_harmless(till.git("log", "-1", till.fix_branches()[0]))
    assert_no_secret_under(till.rook.folder)


@pytest.mark.parametrize("path", ["/crash", "/die"])
def test_a_500_and_the_last_words_of_an_app(till, model, path):
    add_crash(till, model, path)
    output = command(till, "run", "--ci", *ONE_SEQUENCE, expect=1)

    assert "no-crash" in output
    command(till, "replay", "cx_001", "--times", 1, expect=1)
    assert "POST " + path in run_saved_test(till)
    [log, *_] = till.rook.home.glob("workspaces/*/.rook-run/app-1.log")
    assert "[secret]" in log.read_text()
    assert_no_secret_under(till.rook.folder)


def test_what_goes_wrong_is_told_without_them(till, model):
    blab = "python3 -c 'import blabbing; print(blabbing.blab(\"\"))'; exit 1"
    crash = {"request": "POST /crash", "headers": {"Authorization": "{{ actor.token }}"}}
    user = model["actors"]["user"]
    for change in (
        {"app": model["app"] | {"setup": blab}},
        {"app": model["app"] | {"start": blab}},
        {"actors": {"user": user | {"setup": [*user["setup"], crash]}}},
        {"rules": [model["rules"][0] | {"check": "number(order.note) > 0"}]},
        {"rules": [model["rules"][0] | {"check": "order[order.note] > 0"}]},
    ):
        write_model(till, model | change)
        assert "[secret]" in command(till, "run", "--ci", *ONE_SEQUENCE, expect=2), change
        assert_no_secret_under(till.rook.folder)


def test_proposed_rules_and_what_their_agent_is_sent(till, model):
    del model["rules"], model["scenarios"], model["actions"]["tip"], model["actions"]["refund"]
    model["search"]["max_steps"] = 1
    write_model(till, model)
    agent = Agent(till.rook.folder)
    flags = agent.saying(scout=[ESCAPES], lawmaker=[{ESCAPES: ESCAPES}])
    result = till.rook("run", "--auto", *ONE_SEQUENCE, *flags, cwd=till.folder, env=SECRET_ENV)

    assert_harmless(result.stdout + result.stderr)
    assert "[secret]" in agent.prompts("lawmaker")[0]
    assert_no_secret_under(till.rook.folder)


def test_the_servers_events_and_database(till, model):
    with Served(till.rook, "--root", till.rook.folder, env=SECRET_ENV) as server:
        run = server.start_run(repo="till", seed=1, sequences=1, unattended=True)
        events = list(server.events(run))
        finding = server.get(f"{run}/counterexamples/cx_001")
        printed = server.stop()

    assert events[-1]["exit_code"] == 1
    assert "[secret]" in json.dumps(finding)
    assert_no_secret("the replies", json.dumps([events, finding]).encode())
    assert_harmless(printed)
    assert_no_secret_under(till.rook.folder)


def test_the_server_keeps_no_patch_that_has_a_secret_in_its_context(till):
    till.edit("orders.py", "def refund(order, amount):", f"def refund(order, amount):  # {KEY}")
    till.commit("orders.py")
    flags = ["--root", till.folder, *Agent(till.rook.folder).saying()]
    with Served(till.rook, *flags, env={"ROOK_ENV_TILL_KEY": KEY}) as server:
        budget = {"seed": 1, "sequences": 20, "rules": ["refunds-within-paid"]}
        run = server.start_run(repo=".", auto=True, **budget)
        [fix] = [event["fix"] for event in server.events(run) if event["type"] == "fix_ended"]
        assert "[secret]" in fix["diff"]
        assert server.call("GET", f"{run}/counterexamples/cx_001/patch").status == 404
    for file in till.rook.home.glob("server.db*"):
        assert KEY.encode() not in file.read_bytes()


def test_names_of_files_and_text_in_them_in_every_command(till):
    repo = shutil.copytree(till.folder, till.rook.folder / f"repo{ESCAPES}")
    (repo / "server.py").rename(repo / f"server{ESCAPES}.py")
    saved = json.loads((repo / "rook/counterexamples/cx_001.json").read_text())
    saved["rule"]["text"] = saved["explanation"] = saved["observed"][ESCAPES] = ESCAPES
    finding, broken = (till.rook.folder / f"{name}{ESCAPES}" for name in ("cx", "broken"))
    finding.write_text(json.dumps(saved))
    broken.write_text(f"{{{ESCAPES}")
    for expect, *args in (
        (0, "check", repo),
        (2, "check", "--model", broken),
        (0, "list", "--repo", repo),
        (0, "explain", finding),
        (2, "explain", broken),
        (0, "expect", "cx_001", "--repo", repo, "--reason", ESCAPES),
        (0, "verify", "--ci", "--repo", repo),
        (0, "accept", finding, "--repo", repo),
        (2, "replay", finding, "--repo", repo),
        (2, "fix", "cx_001", "--patch", broken),
        (2, "run", repo, "--ci"),
        (0, "init", repo, "--force"),
        (2, "scan", broken),
        (2, "report", "merge", repo),
        (0, "eval", json.dumps(ESCAPES)),
        (2, ESCAPES),
    ):
        command(till, *args, expect=expect)


def test_a_terminal_gets_only_rooks_own_colours(till, model):
    agent = Agent(till.rook.folder)
    flags = agent.saying(detective=[diagnosis() | {"cause": ESCAPES}])
    arguments = ["run", "--auto", "--no-fix", *ONE_SEQUENCE, *flags]
    with in_terminal(till.rook, arguments, till.folder, SECRET_ENV) as screen:
        shown = screen.read_until(b"stops at the diagnosis").decode(errors="ignore")

    assert "forged" in shown
    assert_harmless(re.sub("\x1b\\[([012]|(1;)?3[0-9])m|\r\x1b\\[K|\r\n", "", shown))


def test_a_secret_that_names_an_unstable_field(cellar):
    key = "open-sesame"
    environment = {"ROOK_ENV_CELLAR_KEY": key, "ROOK_BASE_URL": cellar.url}
    cellar.model["actors"]["keeper"]["headers"] = {"X-Key": "{{ env.CELLAR_KEY }}"}
    cellar.model["rules"] = [rule("refused_changes_nothing", "builtin", "any")]
    cellar.set(bug="spills", counts_as=key)
    output = cellar.run(expect=1, sequences=300, env=environment)
    assert cellar.counterexample()["skipped_fields"] == ["cask.[secret]"]
    cellar.write_tests()
    written = [file for file in cellar.rook.folder.glob("*/rook/**/*") if file.is_file()]
    assert key not in output + "".join(file.read_text(errors="replace") for file in written)

    for language in LANGUAGES:
        cellar.set(bug="spills", counts_as=key)
        cellar.run_test(language, "fails", environment)
        cellar.set(counts_as=key)
        cellar.run_test(language, "passes", environment)


def test_a_captured_credential_in_what_a_generated_test_prints(cellar):
    cellar.model["actors"]["keeper"]["setup"][0]["capture"] = {"jwt": "response.body.jwt"}
    cellar.actions["pour"]["query"] = {"as": "{{ actor.jwt }}"}
    cellar.model["rules"] = [rule("no_server_error", "builtin", "any")]
    cellar.set(bug="breaks")
    assert "jwt-" not in cellar.play("fill", "pour", expect=1)
    cellar.write_tests()
    for language in LANGUAGES:
        assert "?as=[secret]" in cellar.run_test(language, "fails")

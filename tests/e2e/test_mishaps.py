"""Signals at every stage, full disks, and two runs in one repo."""

import contextlib
import fcntl
import json
import os
import re
import shlex
import shutil
from pathlib import Path
from signal import SIGHUP, SIGINT, SIGKILL, SIGTERM

import pytest
from bank_project import wait_until
from github_stand_in import NAME, GitHub
from mishaps import (
    ONE_SEQUENCE,
    assert_all_is_bound,
    make_quick,
    processes_of,
    run_under,
    saved_ids,
    started,
    write_model,
)
from test_fix_agents import Agent

RUN = ["run", "--ci", *ONE_SEQUENCE]
REPORTS = ["junit.xml", "report.html", "report.json", "report.sarif", "summary.md"]
# Never ends by itself. Its grandchild leaves the session, and only SIGKILL ends either.
STALL = "trap '' TERM INT HUP; (setsid sleep 600 &); sleep 601"
STALLING_APP = f"""
import os
import server

usual = server.Handler.answer

def answer(handler):
    if eval(os.environ["WHEN"]):
        os.system({STALL!r})
    usual(handler)

server.Handler.do_POST = answer
server.ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), server.Handler).serve_forever()
"""


@pytest.fixture
def model(till):
    return make_quick(till)


def stall_app_when(condition, till, model):
    (till.folder / "stalling.py").write_text(STALLING_APP)
    model["app"]["start"] = f"WHEN={shlex.quote(condition)} python3 -S stalling.py"
    model["search"]["timeout_ms"] = 200_000


def stall_push(till, stack):
    github = stack.enter_context(contextlib.closing(GitHub(till.rook.folder / "github")))
    till.git("clone", "--quiet", "--bare", ".", str(github.repository))
    till.git("remote", "add", "origin", f"{github.url}/{NAME}.git")
    git = till.rook.folder / "bin/git"
    git.parent.mkdir()
    git.write_text(
        f'#!/bin/sh\ncase " $* " in *" push "*) {STALL};; esac\nexec {shutil.which("git")} "$@"\n'
    )
    git.chmod(0o755)
    return github.environment | {"PATH": f"{git.parent}:{os.environ['PATH']}"}


def stall_at(stage, till, model, stack):
    """Gives the flags and the variables of a run that comes no further than that stage."""
    app, flags, env = model["app"], ["--auto"], {}
    if stage == "install":
        app["setup"] = STALL
    elif stage == "start":
        app["start"] = STALL
    elif stage == "mapping":
        stall_app_when("True", till, model)
        model = {"version": 1, "app": app}
    elif stage == "search":
        stall_app_when("True", till, model)
    elif stage == "shrinking":
        stall_app_when("any(order['paid'] < 9 for order in server.ORDERS)", till, model)
    elif stage == "test":
        app["start"] = f"if test -e rook/regressions; then {STALL}; fi; {app['start']}"
    elif stage == "fixing":
        flags += ["--agent", f"command:sh -c {shlex.quote(STALL)}"]
    elif stage == "verifying":
        app["test"] = STALL
        flags += Agent(till.rook.folder).saying()
    elif stage == "shipping":
        flags += ["--pr", "--sequences", 15, *Agent(till.rook.folder).saying()]
        env = stall_push(till, stack)
    write_model(till, model)
    return flags, env


def wait_for(condition, process):
    wait_until(lambda: condition() or process.poll() is not None)
    assert process.poll() is None, process.stdout.read()


def end_with(signal, process, till, expect):
    process.send_signal(signal)
    output = process.communicate(timeout=120)[0]
    assert process.returncode == (-signal if signal == SIGKILL else expect), output
    if signal == SIGKILL:
        wait_until(lambda: not processes_of(till.rook.folder))
    assert processes_of(till.rook.folder) == []


# Each stage gets SIGKILL in one sandbox, and a signal that rook can handle in the other.
STAGES = ["install", "start", "mapping", "search", "shrinking", "test", "fixing", "verifying"]
CASES = [
    (stage, signal, ("none", "bwrap")[(number + (signal == SIGKILL)) % 2])
    for number, stage in enumerate([*STAGES, "shipping"])
    for signal in ((SIGINT, SIGTERM, SIGHUP)[number % 3], SIGKILL)
]


@pytest.mark.parametrize(("stage", "signal", "sandbox"), CASES, ids=str)
def test_a_signal(till, model, stage, signal, sandbox):
    with contextlib.ExitStack() as stack:
        flags, env = stall_at(stage, till, model, stack)
        written = (till.folder / "rook/rook.yaml").read_text()
        budget = ["--seed", 1] if "--sequences" in flags else ONE_SEQUENCE
        arguments = ["run", "--ci", "--sandbox", sandbox, *budget, *flags]
        process = stack.enter_context(started(till, *arguments, env=env))
        wait_for(lambda: b"sleep 600" in processes_of(till.rook.folder), process)
        is_found = stage not in STAGES[:4] and (stage, signal) != ("shrinking", SIGKILL)
        end_with(signal, process, till, expect=1 if is_found else 2)

    assert saved_ids(till) == (["cx_001"] if is_found else [])
    assert_all_is_bound(till)
    assert (till.folder / "rook/rook.yaml").read_text() == written
    assert till.git("status", "--porcelain", "--untracked-files=no") == ""
    assert len(till.fix_branches()) == (stage == "shipping")


def test_under_nohup_a_hang_up_stops_nothing(till, model):
    pid = till.rook.folder / "pid"
    model["app"]["setup"] = f"kill -HUP $(cat {pid}) && sleep 1"
    write_model(till, model)
    nohup = ["nohup", "sh", "-c", 'echo $$ > "$0" && exec "$@"', pid]
    run_under(nohup, till, *RUN, "--sandbox", "none", expect=1)
    assert saved_ids(till) == ["cx_001"]


@contextlib.contextmanager
def holding_lock(folder):
    """As another run does while it writes there. Gives a way to count those who wait."""
    folder.mkdir(exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    waiting = re.compile(rf"-> FLOCK .*:{os.fstat(descriptor).st_ino} ")
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield lambda: len(waiting.findall(Path("/proc/locks").read_text()))
    finally:
        os.close(descriptor)


def test_a_signal_while_saving_loses_nothing(till, model):
    with started(till, *RUN) as process:
        with holding_lock(till.folder / "rook/regressions") as waiting:
            wait_for(waiting, process)
            process.send_signal(SIGTERM)
        assert process.wait(120) == 1
    assert saved_ids(till) == ["cx_001"]
    assert_all_is_bound(till)


def test_a_kill_while_saving_is_mended_by_a_run_that_finds_nothing(till, model):
    with started(till, *RUN) as process:
        while not saved_ids(till) and process.poll() is None:
            pass
        process.kill()
    till.command(*RUN, "--rule", "price-stays", expect=0)
    assert saved_ids(till) == ["cx_001"]
    assert_all_is_bound(till)


def test_an_entry_that_someone_removed_is_not_mended(till):
    (till.folder / "rook/regressions/manifest.json").unlink()
    till.command(*RUN, "--rule", "price-stays", expect=0)
    assert not (till.folder / "rook/regressions/manifest.json").exists()


@pytest.mark.parametrize("signal", [SIGTERM, SIGKILL], ids=str)
def test_app_stop_runs_once_for_what_is_out_of_rooks_reach(till, model, signal):
    stops = till.rook.folder / "stops"
    model["app"]["stop"] = f"echo $ROOK_INSTANCE >> {stops}"
    stall_app_when("True", till, model)
    write_model(till, model)
    with started(till, *RUN, "--sandbox", "none") as process:
        wait_for(lambda: b"sleep 600" in processes_of(till.rook.folder), process)
        end_with(signal, process, till, expect=2)
    assert len(stops.read_text().split()) == 1


@pytest.mark.parametrize("redirection", ["| head -c 1", "<&- >&- 2>&-", ">/dev/full 2>&1"])
def test_output_that_goes_nowhere(till, model, redirection):
    run_under(["bash", "-c", f'set -o pipefail; "$@" {redirection}', "-"], till, *RUN, expect=1)
    assert saved_ids(till) == ["cx_001"]
    assert_all_is_bound(till)
    assert processes_of(till.rook.folder) == []


def on_small_disk(folder, free_kb):
    """Runs a command while `folder` is a file system with so much room, and keeps what it left."""
    script = """
        set -e; folder=$1; free_kb=$2; shift 2
        mkdir -p "$folder" "$folder.real"
        mount --bind "$folder" "$folder.real"
        mount -t tmpfs -o size=1m tmpfs "$folder"
        cp -a "$folder.real/." "$folder"
        head -c 1048576 /dev/zero >"$folder/filler" 2>/dev/null || :
        truncate -s "-${free_kb}K" "$folder/filler"
        code=0; "$@" || code=$?
        rm "$folder/filler"
        find "$folder.real" -mindepth 1 -delete
        cp -a "$folder/." "$folder.real"
        exit $code
    """
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "-", folder, free_kb]


def test_a_repo_with_no_room_still_shows_the_finding(till, model):
    output = run_under(on_small_disk(till.folder / "rook", 0), till, *RUN, expect=1)
    assert "is not saved" in output
    assert "No space left" in output
    assert "amount=1" in output
    assert [file.name for file in till.folder.glob("rook/**/*") if file.is_file()] == ["rook.yaml"]


@pytest.mark.parametrize("limit", ["disk", "file size"])
def test_a_counterexample_with_no_room_for_its_test_gets_it_in_the_next_run(till, model, limit):
    small_disk = on_small_disk(till.folder / "rook", 24)
    wrapper = small_disk if limit == "disk" else ["prlimit", "--fsize=24000"]
    assert "no working regression test" in run_under(wrapper, till, *RUN, expect=1)
    assert saved_ids(till) == ["cx_001"]

    assert "cx_001" in till.command(*RUN, "--rule", "price-stays", expect=0)
    assert_all_is_bound(till)
    assert (till.folder / "rook/regressions/rook_helper.py").is_file()


def test_a_home_with_no_room_for_the_copy(till, model):
    output = run_under(on_small_disk(till.rook.home, 4), till, *RUN, expect=2)
    assert "No space left" in output
    assert "ROOK_HOME" in output
    assert list(till.rook.home.glob("workspaces/*")) == []


def test_a_home_that_fills_during_the_run_costs_no_test(till, model):
    model["app"]["start"] = f"head -c 1048576 /dev/zero >ballast; {model['app']['start']}"
    write_model(till, model)
    assert "No space left" in run_under(on_small_disk(till.rook.home, 600), till, *RUN, expect=1)
    assert saved_ids(till) == ["cx_001"]
    assert_all_is_bound(till)


def test_a_full_report_folder_keeps_no_report_of_an_earlier_run(till, model):
    reports = till.rook.folder / "reports"
    reports.mkdir()
    for name in REPORTS:
        (reports / name).touch()
    held = [*RUN, "--rule", "price-stays", "--report-dir", reports]
    assert "No space left" in run_under(on_small_disk(reports, 4), till, *held, expect=2)
    assert all(file.stat().st_size > 0 for file in reports.iterdir())
    assert not (reports / "report.json").exists()


@pytest.mark.parametrize("other_rule", ["refunds-within-paid", "tips-not-negative"])
def test_two_runs_save_and_report_at_the_same_moment(till, model, other_rule):
    model["rules"][2]["status"] = "approved"
    negative_tip = ["buy", {"action": "tip", "params": {"amount": -1}}]
    model["scenarios"].append({"name": "negative tip", "steps": negative_tip})
    write_model(till, model)
    reports = till.folder / "rook/reports"
    rules = ["refunds-within-paid", other_rule]
    with contextlib.ExitStack() as stack:
        with holding_lock(reports) as reporting:
            with holding_lock(till.folder / "rook/regressions") as saving:
                run = ["run", "--ci", "--seed", 1, "--sequences", 2, "--rule"]
                runs = [stack.enter_context(started(till, *run, rule)) for rule in rules]
                wait_for(lambda: saving() == 2, runs[0])
            wait_for(lambda: reporting() == 2, runs[0])
        assert [process.wait(120) for process in runs] == [1, 1]

    assert saved_ids(till) == ["cx_001", "cx_002"][: len(set(rules))]
    assert_all_is_bound(till)
    rules_reported = json.loads((reports / "report.json").read_text())["rules"]
    [found] = [rule for rule in rules_reported if rule["status"] == "broken"]
    assert [file.stem for file in (reports / "findings").iterdir()] == [found["cx"]]
    [result] = json.loads((reports / "report.sarif").read_text())["runs"][0]["results"]
    assert result["ruleId"] == found["id"]


def test_two_runs_add_their_rules_to_one_model(till, model):
    actions = {"buy": model["actions"]["buy"]}
    write_model(
        till, {"version": 1, "app": model["app"], "actions": actions} | {"search": {"max_steps": 1}}
    )
    run = ["run", "--auto", "--agent", "none", *ONE_SEQUENCE]
    with contextlib.ExitStack() as stack:
        with holding_lock(till.folder / "rook") as waiting:
            runs = [stack.enter_context(started(till, *run)) for _ in range(2)]
            wait_for(lambda: waiting() == 2, runs[0])
        outputs = "".join(process.communicate(timeout=120)[0] for process in runs)

    assert sorted(process.returncode for process in runs) == [0, 2], outputs
    assert "changed while rook was working" in outputs
    assert "(0 approved)" not in till.command("check", expect=0)


def test_a_lock_that_a_killed_run_left_in_git_does_not_stop_a_fix(till):
    lock = till.folder / ".git/refs/heads/rook/fix-refunds-within-paid.lock"
    lock.parent.mkdir()
    lock.touch()
    flags = Agent(till.rook.folder).saying()
    till.command("fix", "cx_001", "--auto", "--sequences", 15, "--seed", 1, *flags, expect=0)
    assert till.fix_branches() == ["rook/fix-refunds-within-paid-2"]

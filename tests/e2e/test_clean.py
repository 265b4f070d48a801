"""`rook clean`, and the bounds on what runs leave in ROOK_HOME."""

import os
import re
import shutil
import subprocess
import time

import pytest
from till_project import KEY

DAY_S = 24 * 3600
LEFT_BY_RUNS = {
    "workspaces": "20260101-000000-{:06}-abcdef/app.py",
    "clones": "{:08x}/shop/.git/half-fetched",
    "examples": "{:016x}/minishop/app.py",
    "transcripts": "20260101-000000-{:04x}/001-scout.sent.txt",
    "patches": "cx_001-{:08x}.patch",
}
NOT_FROM_RUNS = [
    "config.yaml",
    "credentials.json",
    "history",
    "server.db",
    "server.db-wal",
    "server.lock",
    "workspaces/notes/todo.txt",
    "examples/minishop/app.py",
    "patches/mine.patch",
    "patches/hotfix-20240101.patch",
    "clones/20240101/notes.txt",
    "clones/20240102/shop/app.py",
]


def write(file, size=10):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(os.urandom(size))
    return file


def pile_up(home, pile, count, size=10):
    """Gives the entries. Each was last used a day before the one before it."""
    entries = []
    for number in range(count):
        name = LEFT_BY_RUNS[pile].format(number)
        write(home / pile / name, size)
        entries.append(home / pile / name.partition("/")[0])
        os.utime(entries[-1], (0, time.time() - (number + 0.5) * DAY_S))
    return entries


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def clean(rook, *flags):
    result = rook("clean", *flags)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def wait_for(file, process):
    while not file.exists():
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.05)


@pytest.fixture
def url(till):
    shutil.rmtree(till.folder / "rook/counterexamples")
    shutil.rmtree(till.folder / "rook/regressions")
    till.commit("rook/rook.yaml")
    return till.folder.as_uri()


def test_a_home_that_was_never_used_stays_so(rook):
    assert clean(rook) == f"There is nothing to remove in {rook.home}.\n"
    assert not rook.home.exists()


def test_only_what_runs_left_is_removed(rook):
    for pile in LEFT_BY_RUNS:
        pile_up(rook.home, pile, 2, size=1_000_000)
    for name in NOT_FROM_RUNS:
        write(rook.home / name)
    before = files_under(rook.home)

    promised = clean(rook, "--dry-run")
    assert files_under(rook.home) == before
    assert re.match(r"Would free 10\.\d MB", promised)
    assert re.findall(r"(\w+) +2 +2\.\d MB", promised) == list(LEFT_BY_RUNS)
    assert clean(rook) == promised.replace("Would free", "Freed")
    assert files_under(rook.home) == set(NOT_FROM_RUNS)


def test_older_than_spares_the_recent(rook):
    entries = pile_up(rook.home, "workspaces", 4)
    clean(rook, "--older-than", 2)
    assert [entry.exists() for entry in entries] == [True, True, False, False]


def test_no_link_is_followed(rook):
    outside = rook.folder / "outside"
    pile_up(outside, "transcripts", 1, size=1_000_000)
    outside.chmod(0o500)
    before = files_under(outside)
    [workspace] = pile_up(rook.home, "workspaces", 1)
    [clone] = pile_up(rook.home, "clones", 1)
    for link in (workspace / "up", clone / "other", clone.with_name("abcdef01")):
        link.symlink_to(outside)
    (rook.home / "transcripts").symlink_to(outside / "transcripts")

    report = clean(rook, "--all")
    assert "MB" not in report
    assert "transcripts: it is a link" in report
    assert not workspace.exists() and not clone.exists()
    assert files_under(outside) == before
    assert outside.stat().st_mode & 0o777 == 0o500


def test_a_live_run_keeps_its_folders_and_a_killed_one_does_not(rook, till, url):
    agent = rook.folder / "agent"
    # It leaves unanswered the first question that comes once the app is running.
    agent.write_text(
        '#!/bin/sh\n[ -d "$ROOK_HOME/workspaces" ] && touch "$0.asked" && exec sleep 600\necho {}\n'
    )
    agent.chmod(0o755)
    flags = ["--propose", "--auto", "--sandbox", "none", "--agent", f"command:{agent}"]
    with rook.start("run", url, *flags, env={"ROOK_ENV_TILL_KEY": KEY}) as run:
        try:
            wait_for(rook.folder / "agent.asked", run)
            in_use = sorted(rook.home.glob("*/*"))
            assert [each.parent.name for each in in_use] == ["clones", "transcripts", "workspaces"]
            assert clean(rook, "--all").count("a run is using it") == len(in_use)
            assert sorted(rook.home.glob("*/*")) == in_use
        finally:
            run.kill()
    while "a run is using it" in clean(rook):
        time.sleep(0.05)
    assert list(rook.home.glob("*/*")) == []


def test_a_clone_with_a_finding_goes_only_with_all(rook, till, url):
    till.command("run", url, "--rule", "refunds-within-paid", "--seed", 1, expect=1)
    [finding] = rook.home.glob("clones/*/till/rook/counterexamples/cx_001.json")
    assert "--all removes it" in clean(rook)
    assert finding.exists()
    assert list(rook.home.glob("workspaces/*")) == []
    clean(rook, "--all")
    assert list(rook.home.glob("*/*")) == []


def test_a_stash_is_work(rook, till, url):
    till.command("run", url, "--rule", "nonesuch", expect=2)
    [clone] = rook.home.glob("clones/*/till")
    assert "--all removes it" not in clean(rook, "--dry-run")
    (clone / "notes.txt").write_text("mine")
    identity = ["-c", "user.name=rook", "-c", "user.email=rook@example.com"]
    subprocess.run(["git", *identity, "stash", "--include-untracked"], cwd=clone, check=True)
    assert "--all removes it" in clean(rook)
    assert clone.exists()


def test_a_run_trims_the_piles_that_it_adds_to(rook, till, url):
    limits = {"workspaces": 10, "clones": 10, "transcripts": 100}
    piles = {pile: pile_up(rook.home, pile, limit + 3) for pile, limit in limits.items()}
    till.command("run", url, "--rule", "refunds-within-paid", "--agent", "command:false", expect=1)
    for pile, entries in piles.items():
        assert all(entry.exists() for entry in entries[: limits[pile] - 2]), pile
        assert not any(entry.exists() for entry in entries[limits[pile] :]), pile

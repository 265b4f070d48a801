"""A repo full of what is no source code: rook works in it, and stays inside it."""

import contextlib
import ctypes
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from mishaps import ONE_SEQUENCE, make_quick, run_under, started, write_model
from test_fix_agents import Agent

# Root could read everything.
AS_USER = ["unshare", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []
ODD_NAMES = [os.fsdecode(b"caf\xe9.py"), "two\nlines.py", "-rf", " ", "a\\b*[c].py"]


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "private.py").write_text('@app.get("/not-for-rook")\ndef f(): pass\n')
    return folder


@contextlib.contextmanager
def untouched(folder):
    """Fails if any process opens or changes the folder, or a file in it."""
    libc = ctypes.CDLL(None)
    all_events = 0xFFF
    with open(libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC), "rb", buffering=0) as events:
        assert libc.inotify_add_watch(events.fileno(), bytes(folder), all_events) > 0
        yield
        assert events.read(4096) is None


def add_dependencies(repo):
    for number in range(30):
        package = repo / f"node_modules/package{number}/lib"
        package.mkdir(parents=True)
        for name in range(10):
            (package / f"{name}.js").write_text('app.get("/not-for-rook", f)\n')
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", repo / "env"], check=True)
    [packages] = repo.glob("env/lib/*/site-packages")
    (packages / "library.py").write_text('@app.get("/not-for-rook")\ndef f(): pass\n')
    # As `pip install --editable .` leaves it: both name the repo by its full path.
    (packages / "__editable__.till.pth").write_text(f"{repo}\n")
    script = repo / "env/bin/serve"
    script.write_text(
        f"#!{repo}/env/bin/python\nimport runpy\nrunpy.run_module('server', run_name='__main__')\n"
    )
    script.chmod(0o755)


def add_clutter(repo, outside):
    for name, target in {
        "loop": "loop",
        "up": "..",
        "here": ".",
        "dangling.py": "nowhere",
        "neighbour": "../outside",
        "elsewhere": outside,
        "routes.py": outside / "private.py",
        "openapi.yaml": outside / "private.py",
        "pyproject.toml": outside / "private.py",
        "README.md": "/dev/zero",
    }.items():
        (repo / name).symlink_to(target)
    for name in [*ODD_NAMES, "locked.py", "closed/inner.py", "blind/inner.py"]:
        (repo / name).parent.mkdir(exist_ok=True)
        (repo / name).write_text("pass\n")


def add_what_git_cannot_hold(repo):
    for name in ("pipe.py", "requirements.txt", ".env"):
        os.mkfifo(repo / name)
    with socket.socket(socket.AF_UNIX) as listener, contextlib.chdir(repo):
        listener.bind("app.sock")
    for name, mode in (("locked.py", 0), ("closed", 0), ("blind", 0o444)):
        (repo / name).chmod(mode)


@pytest.mark.parametrize(
    ("git", "sandbox"),
    [("ignored", "bwrap"), ("untracked", "none"), ("committed", "bwrap"), ("no git", "none")],
)
def test_run_fix_verify_and_init(till, outside, git, sandbox):
    repo = till.folder
    model = make_quick(till)
    model["app"]["start"] = "test -e node_modules/package0/lib/0.js && env/bin/serve"
    del model["app"]["test"]
    write_model(till, model)
    add_dependencies(repo)
    add_clutter(repo, outside)
    if git == "ignored":
        (repo / ".git/info/exclude").write_text("/*\n!/rook\n")
    elif git == "committed":
        till.commit("--", ".", ":!env", ":!node_modules", ":!rook")
    elif git == "no git":
        shutil.rmtree(repo / ".git")
    add_what_git_cannot_hold(repo)
    agent = Agent(till.rook.folder)
    fix = ["--auto", "--allow-untested", "--sequences", 15, "--seed", 1, *agent.saying()]

    with untouched(outside):
        run_under(AS_USER, till, "run", "--ci", *ONE_SEQUENCE, "--sandbox", sandbox, expect=1)
        fixing = run_under(AS_USER, till, "fix", "cx_001", *fix, "--sandbox", sandbox, expect=0)
        run_under(AS_USER, till, "verify", "--ci", "--sandbox", sandbox, expect=1)
        run_under(AS_USER, till, "init", "--force", expect=0)

    assert ("uncommitted work" in fixing) == (git in ("untracked", "committed"))
    sent = agent.log.read_text() + (repo / "rook/rook.yaml").read_text()
    for foreign in ("not-for-rook", "node_modules/package1", "site-packages", "private.py"):
        assert foreign not in sent
    assert not (repo / "__pycache__").exists()
    assert not list(till.rook.home.glob("workspaces/*/private.py"))


def test_a_first_run(rook, till, outside):
    till.folder = shutil.copytree(Path(__file__).parent / "apps/pantry", rook.folder / "pantry")
    (till.folder / "openapi.yaml").rename(till.folder / "api.yaml")
    add_dependencies(till.folder)
    add_clutter(till.folder, outside)
    add_what_git_cannot_hold(till.folder)
    budget = ["--seed", 1, "--sequences", 30]
    with untouched(outside):
        run_under(AS_USER, till, "run", "--auto", "--agent", "none", *budget, expect=1)


@pytest.mark.parametrize(
    "name",
    [
        "rook",
        "rook/rook.yaml",
        "rook/reports",
        "rook/reports/findings",
        "rook/counterexamples",
        "rook/counterexamples/cx_002.json",
        "rook/regressions/manifest.json",
    ],
)
def test_rooks_own_files_may_not_lead_outside(till, outside, name):
    link = till.folder / name
    link.parent.mkdir(exist_ok=True)
    if link.exists():
        link.rename(till.rook.folder / "aside")
    link.symlink_to(outside / "private.py" if link.suffix else outside)
    with untouched(outside):
        for command in (["run", "--ci"], ["verify", "--ci"], ["fix", "cx_001"]):
            assert f"{name} is a link that leads out of" in till.command(*command, expect=2)


def test_init_and_a_named_description_stay_inside(till, outside):
    (till.folder / ".github").symlink_to(outside)
    (till.folder / "api.yaml").symlink_to(outside / "private.py")
    write_model(till, {"version": 1, "app": {"start": "python3 server.py", "openapi": "api.yaml"}})
    with untouched(outside):
        assert "leads out of" in till.command("init", expect=0)
        with started(till, "run", "--auto", "--agent", "none", *ONE_SEQUENCE) as process:
            assert any("api.yaml: it is outside the repo" in line for line in process.stdout)

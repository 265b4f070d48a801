"""`rook doctor`, on a PATH and with variables of the test's own making."""

import os
import shutil
import subprocess

import pytest

SECRET = "sk-not-a-real-key-4417"


class Machine:
    def __init__(self, rook):
        self.rook = rook
        self.bin = rook.folder / "bin"
        self.repo = rook.folder / "repo"
        for folder in (self.bin, self.repo, rook.home):
            folder.mkdir()

    def link(self, *names):
        for name in names:
            (self.bin / name).symlink_to(shutil.which(name, path=os.defpath))

    def script(self, name, text):
        (self.bin / name).write_text(f"#!/bin/sh\n{text}\n")
        (self.bin / name).chmod(0o755)

    def doctor(self, expect=0, **variables):
        own = {"PATH": str(self.bin), "HOME": str(self.repo), "ROOK_HOME": str(self.rook.home)}
        result = subprocess.run(
            [self.rook.binary, "doctor"],
            cwd=self.repo,
            env=own | variables,
            capture_output=True,
            text=True,
            check=False,
        )
        assert (result.returncode, result.stderr) == (expect, ""), result.stdout
        assert SECRET not in result.stdout
        return " ".join(result.stdout.split())


@pytest.fixture
def machine(rook):
    return Machine(rook)


def test_each_lack_has_a_remedy(machine):
    report = machine.doctor()
    assert (
        "- bwrap bubblewrap (bwrap) is not installed Install it: apt install bubblewrap" in report
    )
    assert "- docker neither docker nor podman is installed For apps that need an image" in report
    assert "no sandbox: it needs your consent, or --sandbox none" in report
    assert "- claude the program 'claude' was not found on PATH Install it" in report
    assert "- openai OPENAI_API_KEY is not set Set it" in report
    assert "- node not on PATH For Node.js apps: apt install nodejs" in report
    assert list(machine.rook.home.iterdir()) == []


def test_what_works_is_named(machine):
    machine.link("bwrap", "git", "true")
    machine.script("go", "echo go version go1.22.3 linux/amd64")
    machine.script("java", f"echo Picked up -Dpass={SECRET}; echo 'openjdk version \"17.0.2\"' >&2")
    report = machine.doctor()
    assert f"✓ bwrap {machine.bin}/bwrap makes a sandbox A run here uses bwrap." in report
    assert "✓ git 2." in report
    assert f"✓ go 1.22.3, {machine.bin}/go" in report
    assert "✓ java 17.0.2," in report


def test_a_program_that_is_there_is_also_tried(machine):
    machine.script("bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    machine.script("docker", "echo 'Cannot connect to the Docker daemon' >&2; exit 1")
    machine.script("python3", '[ "$1" = --version ] && echo Python 3.11.2')
    report = machine.doctor()
    assert "setting up uid map: Permission denied It needs leave to make namespaces" in report
    assert "docker has no engine: Cannot connect to the Docker daemon Start an engine" in report
    assert "✓ python3 3.11.2" in report
    assert "fails For the packages of Python apps: apt install python3-venv" in report


def test_the_models_image_is_tried(machine):
    machine.script("docker", 'case "$1 $*" in run*missing*) echo "no such image"; exit 125 ;; esac')
    assert "has an engine" in machine.doctor()
    model = machine.repo / "rook/rook.yaml"
    model.parent.mkdir()
    text = "version: 1\napp: {start: ./app, image: IMAGE}\nactions: {ping: {request: GET /}}\n"
    model.write_text(text.replace("IMAGE", "present"))
    assert "A run here uses docker." in machine.doctor()
    model.write_text(text.replace("IMAGE", "missing"))
    assert "docker cannot run /bin/sh in missing: no such image" in machine.doctor()
    model.write_text("version: [")
    assert "✗ model" in machine.doctor(expect=2)


def test_agents_are_found_but_never_asked(machine):
    calls = machine.rook.folder / "calls"
    for name in ("bob", "claude", "codex", "gemini", "mine"):
        machine.script(name, f'echo "{name} $*" >>"{calls}"; echo --disable-tool-groups')
    report = machine.doctor(
        ROOK_AGENT=f"command:mine --key {SECRET}",
        ANTHROPIC_API_KEY=SECRET,
        OPENAI_API_KEY=SECRET,
        OPENAI_BASE_URL=f"http://127.0.0.1:1/{SECRET}/v1?key={SECRET}",
    )
    for name in ("bob", "claude", "codex", "gemini", "openai", "anthropic", "command:mine"):
        assert f"✓ {name} found" in report
    assert "You chose command:mine." in report
    assert calls.read_text() == "bob run --help\n"


def test_a_home_folder_is_not_taken_for_a_repo(machine):
    machine.bin = machine.repo / ".local/bin"
    machine.bin.mkdir(parents=True)
    machine.script("claude", "exit 1")
    assert "✓ claude found" in machine.doctor()
    assert "- claude" in machine.doctor(HOME=str(machine.rook.folder))


def test_what_the_user_set_wrongly_is_exit_2(machine):
    assert "✗ codex the program 'codex' was not found" in machine.doctor(2, ROOK_AGENT="codex")
    assert "unknown agent 'comand:mine'" in machine.doctor(2, ROOK_AGENT=f"comand:mine {SECRET}")
    config = machine.rook.home / "config.yaml"
    config.write_text(f"openai:\n  token: {SECRET}\n")
    assert "✗ config.yaml line 2: unknown key 'token'" in machine.doctor(2)
    assert "✗ ROOK_HOME cannot write in" in machine.doctor(2, ROOK_HOME=str(config / "home"))

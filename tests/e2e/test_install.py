"""The build at hand, installed and packaged, in an ordinary user's hands."""

import json
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import pytest
from till_project import APP, KEY

ROOT = Path(__file__).resolve().parents[2]
NEWEST_LIBRARIES = ROOT / "build/newest-libraries"
NOBODY = 65534
AWKWARD = "Zoë Müller/mes données"
SEARCH = ("--rule", "refunds-within-paid", "--seed", "1")
INSTALLED = {
    "bin/rook",
    "share/man/man1/rook.1",
    "share/bash-completion/completions/rook",
    "share/zsh/site-functions/_rook",
    "share/fish/vendor_completions.d/rook.fish",
    "share/rook/rook.schema.json",
    "share/doc/rook/LICENSE",
    "share/doc/rook/docs/install.md",
}


def output_of(*command, expect=0, **options):
    result = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False, **options
    )
    assert result.returncode == expect, result.stdout + result.stderr
    return result.stdout + result.stderr


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


class User:
    """Has a home with an awkward name and only the system's programs, and is never root."""

    def __init__(self, folder):
        self.home = Path(tempfile.mkdtemp(dir=folder)) / AWKWARD
        self.app = shutil.copytree(APP, self.home / "café till")
        self.identity = {}
        if os.geteuid() == 0:
            self.identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
            output_of("chown", "-R", f"{NOBODY}:{NOBODY}", self.home.parents[1])

    def run(self, *command, expect=0, env=None):
        environment = {"HOME": str(self.home), "PATH": "/usr/bin:/bin", "ROOK_ENV_TILL_KEY": KEY}
        environment |= env or {}
        return output_of(*command, expect=expect, cwd=self.app, env=environment, **self.identity)

    def without_checkout(self):
        """The words to put before a command, so that it cannot see rook's source."""
        if self.run("sh", "-c", 'test -x "$0" && echo visible; true', ROOT):
            keep_libraries = ["--ro-bind-try", NEWEST_LIBRARIES, NEWEST_LIBRARIES]
            return ["bwrap", "--dev-bind", "/", "/", "--tmpfs", ROOT, *keep_libraries]
        return []


@pytest.fixture(scope="module")
def public_folder():
    """Unlike pytest's own folders, it is open to other users."""
    with tempfile.TemporaryDirectory(prefix="rook-install-", dir="/tmp") as name:
        os.chmod(name, 0o755)
        yield Path(name)


@pytest.fixture(scope="module")
def packages(rook_binary, public_folder):
    folder = public_folder / "packages"
    output_of("cpack", "--config", rook_binary.parent / "CPackConfig.cmake", "-B", folder)
    return folder


@pytest.fixture(scope="module")
def deb(packages):
    [file] = packages.glob("rook_*.deb")
    return file


@pytest.fixture(scope="module")
def usr(deb, public_folder):
    output_of("dpkg-deb", "--extract", deb, public_folder / "déballé ici")
    return public_folder / "déballé ici/usr"


@pytest.fixture
def user(public_folder):
    return User(public_folder)


def assert_proves_the_bug(output, repo):
    assert "fails on this code, as it should" in output
    saved = json.loads((repo / "rook/counterexamples/cx_001.json").read_text())
    assert [step["action"] for step in saved["steps"]] == ["buy", "refund", "refund"]


def test_the_package_needs_no_source_tree(user, usr):
    command = [*user.without_checkout(), usr / "bin/rook", "run", "--sandbox", "none", *SEARCH]
    env = {"ROOK_HOME": str(user.home / "état de rook"), "LANG": "C.UTF-8"}
    assert_proves_the_bug(user.run(*command, expect=1, env=env), user.app)
    assert len(list(user.home.glob("état de rook/workspaces/*/server.py"))) == 1


def test_the_package_runs_a_git_url_in_the_sandbox(user, usr):
    user.run("git", "init", "--quiet", "--initial-branch", "main")
    user.run("git", "add", ".")
    user.run("git", "-c", "user.name=Test", "-c", "user.email=t@example.test", "commit", "-m", "Go")
    rook = usr / "bin/rook"
    output = user.run(rook, "run", user.app.as_uri(), "--sandbox", "bwrap", *SEARCH, expect=1)
    [clone] = user.home.glob(".rook/clones/*/*")
    assert_proves_the_bug(output, clone)
    assert "Broken in 10/10" in user.run(
        rook, "replay", "--repo", clone, "--sandbox", "bwrap", expect=1
    )


def test_clean_removes_what_an_app_has_locked(user, usr):
    workspace = user.home / ".rook/workspaces/20260101-000000-000000-abcdef"
    script = """mkdir -p "$0/mod/a" "$0/shut" && touch "$0/mod/a/f" "$0/shut/f" &&
                chmod -R a-w "$0/mod" && chmod 0 "$0/shut" "$0" """
    user.run("sh", "-c", script, workspace)
    assert "Freed" in user.run(usr / "bin/rook", "clean")
    assert not workspace.exists()


def test_clean_says_what_it_cannot_remove(user, usr):
    patch = user.home / ".rook/patches/cx_001-0123abcd.patch"
    user.run("sh", "-c", 'mkdir -p "${0%/*}" && touch "$0" && chmod a-w "${0%/*}"', patch)
    assert "not all of it could be removed" in user.run(usr / "bin/rook", "clean", expect=2)


def test_the_deb_follows_debian(deb, usr):
    def field(name):
        return output_of("dpkg-deb", "--field", deb, name).strip()

    assert f"rook {field('Version')}\n" == output_of(usr / "bin/rook", "--version")
    assert "libc6" in field("Depends")
    assert "bubblewrap" in field("Recommends")
    assert files_under(usr) >= {
        "share/man/man1/rook.1.gz",
        "share/zsh/vendor-completions/_rook",
        "share/doc/rook/copyright",
    }
    assert ", stripped" in output_of("file", "--brief", usr / "bin/rook")
    listing = output_of("dpkg-deb", "--contents", deb)
    assert set(re.findall(r"^\S+ \S+", listing, re.MULTILINE)) == {
        "drwxr-xr-x root/root",
        "-rwxr-xr-x root/root",
        "-rw-r--r-- root/root",
    }


def test_the_tarball_holds_what_cmake_installs(rook_binary, packages, tmp_path):
    prefix = tmp_path / AWKWARD
    output_of("cmake", "--install", rook_binary.parent, "--prefix", prefix)
    assert files_under(prefix) >= INSTALLED
    assert output_of(prefix / "bin/rook", "eval", "1 + 1") == "2\n"
    [tarball] = packages.glob("rook-*.tar.gz")
    with tarfile.open(tarball) as archive:
        packed = {member.name.partition("/")[2] for member in archive if member.isfile()}
    assert packed == files_under(prefix)


def test_the_man_page_has_every_command_and_flag(rook, usr):
    man = ["man", "--warnings=w", "--local-file", usr / "share/man/man1/rook.1.gz"]
    environment = os.environ | {"LC_ALL": "C.UTF-8", "MANWIDTH": "80"}
    page = subprocess.run(man, env=environment, capture_output=True, text=True, check=True)
    assert page.stderr == ""
    sections = dict(re.findall(r"^   rook ([a-z]+)(.*?)(?=^ {0,3}\S)", page.stdout, re.M | re.S))
    listed = re.split(r"(?i)subcommands:|\nExample:", rook("--help").stdout)[1]
    assert list(sections) == re.findall(r"^  ([a-z]+) ", listed, re.MULTILINE)
    assert "doctor" in sections
    for command in sections:
        for flag in re.findall(r"^ +(--[a-z-]+) ", rook(command, "--help").stdout, re.MULTILINE):
            assert flag in sections[command]


def test_the_source_configures_in_an_awkward_path(tmp_path):
    """Compiling is left out: it is the build's own scripts that handle paths."""
    source = tmp_path / AWKWARD
    unwanted = shutil.ignore_patterns(".*", "build", "node_modules", "__pycache__")
    shutil.copytree(ROOT, source, ignore=unwanted)
    output_of("cmake", "--preset", "release", cwd=source)
    output_of("cmake", "--build", "--preset", "release", "--target", "embedded_tables", cwd=source)
    table = source / "build/release/src/server/embedded/example_files.inc"
    assert '{"minishop/rook/rook.yaml", "\\x' in table.read_text()

"""`rook scan`, and what the other commands make of its findings."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def repo(rook):
    folder = rook.folder / "repo"
    folder.mkdir()
    shutil.copy(Path(__file__).parent / "apps/sums.py", folder)
    return folder


@pytest.fixture
def command(rook, repo):
    def run(*args, expect):
        result = rook(*args, cwd=repo)
        assert result.returncode == expect, result.stdout + result.stderr
        return result.stdout + result.stderr

    return run


def run_pytest(repo):
    arguments = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", "rook/regressions"]
    return subprocess.run(arguments, cwd=repo, capture_output=True, check=False).returncode


def test_each_exception_of_each_function_is_a_finding(rook, repo, command):
    reports = rook.folder / "reports"
    budget = ["--seed", 1, "--sequences", 360, "--seconds", 600]
    output = command("scan", "sums.py", "--ci", *budget, "--report-dir", reports, expect=1)
    rules = json.loads((reports / "report.json").read_text())["rules"]
    assert {rule["id"]: rule["status"] for rule in rules} == {
        "divide-raises-no-ZeroDivisionError": "broken",
        "share-raises-no-IndexError": "broken",
        "share-raises-no-ValueError": "broken",
        "per_unit-raises-no-DivisionByZero": "broken",
        "decode-raises-no-UnicodeDecodeError": "broken",
        "harmless-raises-no-exception": "held",
        "leave-raises-no-SystemExit": "broken",
        "leave-raises-no-Crash": "broken",
    }
    assert '{"a": 1, "b": 0} raises ZeroDivisionError' in output
    assert "ValueError (expected)" in output
    assert "argument 'a' has no type hint" in output
    assert [file.name for file in repo.iterdir()] == ["sums.py"]


def test_a_saved_finding_is_guarded_like_any_other(repo, command):
    budget = ["--sequences", 30]
    output = command("scan", "sums", "--function", "divide", "--save-artifacts", *budget, expect=1)
    assert "fails on this code, as it should" in output
    assert run_pytest(repo) == 1
    assert "divide(a=1, b=0)" in command("explain", "cx_001", expect=0)
    assert "guarded" in command("list", expect=0)
    command("replay", expect=1)
    command("verify", "--ci", expect=1)

    module = repo / "sums.py"
    module.write_text(module.read_text().replace("return a / b", "return a / b if b else 0"))
    assert run_pytest(repo) == 0
    command("verify", "cx_001", *budget, expect=0)
    command("verify", "--ci", "--allow-unsafe-artifacts", expect=0)

    module.write_text(module.read_text().replace("def divide", "def _divide"))
    assert "no public function divide" in command("verify", "--ci", expect=2)


def test_a_function_that_hangs_proves_nothing(repo, command):
    (repo / "wait.py").write_text(
        "import time\ndef wait(forever: bool):\n    time.sleep(1000 * forever)\n"
    )
    output = command("scan", "wait.py", "--sequences", 5, expect=2)
    assert "wait(forever=True) did not return in time" in output


def test_a_module_that_cannot_be_imported_is_an_error(repo, command):
    (repo / "broken.py").write_text("import not_installed\n")
    assert "No module named 'not_installed'" in command("scan", "broken.py", expect=2)
    assert "there is no module" in command("scan", "absent.py", expect=2)


def test_a_function_that_never_returns_gets_a_note(repo, command):
    (repo / "strict.py").write_text('def check(n: int):\n    "ValueError"\n    raise ValueError\n')
    assert "raised in every call" in command("scan", "strict.py", "--sequences", 5, expect=0)

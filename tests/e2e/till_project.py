"""A git repository of apps/till, with its double refund found and saved."""

import difflib
import json
import shutil
import subprocess
from pathlib import Path

APP = Path(__file__).parent / "apps/till"
KEY = "till-key-7d41c9"
BUG = 'if amount > order["paid"]:'
CURE = 'if order["refunded"] + amount > order["paid"]:'
GIT_ENVIRONMENT = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1"}


class Till:
    def __init__(self, rook, folder):
        self.rook = rook
        self.folder = folder

    @classmethod
    def with_finding(cls, rook, folder):
        shutil.copytree(APP, folder, ignore=shutil.ignore_patterns("__pycache__"))
        till = cls(rook, folder)
        till.git("init", "--quiet", "--initial-branch", "main")
        till.git("config", "user.name", "Test")
        till.git("config", "user.email", "test@example.test")
        till.commit("orders.py", "server.py", "tests")
        till.command("run", "--rule", "refunds-within-paid", "--seed", 1, expect=1)
        return till

    def git(self, *args):
        return subprocess.run(
            ["git", *args],
            cwd=self.folder,
            env=self.rook.environment(GIT_ENVIRONMENT),
            capture_output=True,
            text=True,
            check=True,
        ).stdout

    def commit(self, *files):
        self.git("add", *files)
        self.git("commit", "--quiet", "--message", "Work")

    def fix_branches(self):
        return self.git("branch", "--list", "--format=%(refname:short)", "rook/*").split()

    def edit(self, name, old, new):
        file = self.folder / name
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    def write_patch(self, *edits):
        """Each edit is a file's name, the text to find and its replacement."""
        before = {name: (self.folder / name).read_text() for name, _, _ in edits}
        after = dict(before)
        for name, old, new in edits:
            assert old in after[name]
            after[name] = after[name].replace(old, new)
        patch = self.rook.folder / "fix.patch"
        with patch.open("w") as file:
            for name, text in before.items():
                old, new = text.splitlines(True), after[name].splitlines(True)
                file.writelines(difflib.unified_diff(old, new, f"a/{name}", f"b/{name}"))
        return patch

    def command(self, *args, expect, env=None):
        result = self.rook(*args, cwd=self.folder, env={"ROOK_ENV_TILL_KEY": KEY} | (env or {}))
        assert result.returncode == expect, result.stdout + result.stderr
        return result.stdout + result.stderr

    def fix(self, *args, expect):
        """Returns what rook printed, and the fix as report.json has it."""
        reports = self.rook.folder / "reports"
        budget = ["--sequences", 60, "--seed", 1, "--report-dir", reports]
        output = self.command("fix", "cx_001", *budget, *args, expect=expect)
        return output, json.loads((reports / "report.json").read_text())["rules"][0]["fix"]

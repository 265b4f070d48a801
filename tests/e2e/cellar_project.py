"""A user's project around apps/cellar.py, whose findings get a test in each language."""

import contextlib
import http.client
import json
import shutil
import subprocess
import sys
from pathlib import Path

from sanitizers import memory_cap

APP = Path(__file__).parent / "apps/cellar.py"
TEST_COMMANDS = {"python": "python3 -m unittest", "node": "node --test"}
LANGUAGES = list(TEST_COMMANDS)
# Far less than the endless replies would take if they were kept.
MEGABYTES = 1024


def cellar_model():
    return {
        "version": 1,
        "app": {},
        "actors": {"keeper": {"shared": True, "setup": [{"request": "POST /login"}]}},
        "actions": {
            "fill": {
                "actor": "keeper",
                "request": "POST /casks",
                "capture": {"cask": {"id": "response.body.id"}},
            },
            "pour": {
                "actor": "keeper",
                "requires": {"cask": "cask"},
                "request": "POST /pour/{{ cask.id }}",
            },
        },
        "state": {"cask": {"request": "GET /cask/{{ cask.id }}"}},
        "rules": [rule("cask.left >= 0")],
        "search": {"max_steps": 6},
    }


def rule(check, kind="state", scope="cask", **more):
    return {"id": "sound", "text": "It holds.", "kind": kind, "scope": scope, "check": check} | more


FILL = {"action": "fill", "actor": "keeper", "captures": {"cask": "cask1"}, "status": 201}
POUR = {"action": "pour", "actor": "keeper", "refs": {"cask": "cask1"}, "status": 200}


@contextlib.contextmanager
def running_cellar():
    """Gives the port."""
    command = [sys.executable, "-S", "-B", APP]
    with subprocess.Popen(command, env={"PORT": "0"}, stdout=subprocess.PIPE) as app:
        try:
            yield int(app.stdout.readline())
        finally:
            app.kill()


class Cellar:
    def __init__(self, rook, port):
        self.rook = rook
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self.folder = rook.folder / "project"
        self.model = cellar_model()
        self.actions = self.model["actions"]
        (self.folder / "rook").mkdir(parents=True)
        self.set()

    def set(self, **settings):
        """Replaces the app's settings, and gives its log since the last time."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("PUT", "/settings", json.dumps(settings))
            return json.load(connection.getresponse())

    def execute(self, command, folder, expect, env=None):
        result = subprocess.run(
            list(map(str, command)),
            cwd=folder,
            env=self.rook.environment(env),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
            check=False,
        )
        assert result.returncode == expect, result.stdout
        return " ".join(result.stdout.split())

    def command(self, *args, expect, folder=None, env=None):
        """Returns all that rook printed, with its line wrapping undone."""
        folder = folder or self.folder
        (folder / "rook/rook.yaml").write_text(json.dumps(self.model, indent=2, ensure_ascii=False))
        capped = [*memory_cap(self.rook.binary, MEGABYTES), self.rook.binary]
        return self.execute([*capped, *args], folder, expect, env)

    def run(self, *, expect, sequences=30, workers=1, env=None):
        budget = ["--sequences", sequences, "--seconds", 250, "--workers", workers]
        flags = ["--ci", "--no-fix", "--seed", 1, "--base-url", self.url]
        return self.command("run", *flags, *budget, expect=expect, env=env)

    def play(self, *steps, expect):
        """Runs one scenario and nothing else."""
        self.model["scenarios"] = [{"name": "only", "steps": steps}]
        return self.run(expect=expect, sequences=1)

    def replay(self, *, expect, times=3):
        flags = ["--base-url", self.url, "--times", times]
        return self.command("replay", "cx_001", *flags, expect=expect)

    def report(self):
        return json.loads((self.folder / "rook/reports/report.json").read_text())

    @property
    def saved(self):
        return self.folder / "rook/counterexamples/cx_001.json"

    def counterexample(self):
        return json.loads(self.saved.read_text())

    def save(self, *steps):
        """Stores a finding of the model's first rule."""
        stored = {
            "version": 1,
            "cx_id": "cx_001",
            "rule": self.model["rules"][0],
            "steps": steps,
            "violated_at_step": len(steps) - 1,
            "reproduced": "10/10",
            "flaky": False,
            "seed": 1,
            "model_hash": "sha256:0",
        }
        self.saved.parent.mkdir(exist_ok=True)
        self.saved.write_text(json.dumps(stored))

    def write_tests(self):
        """Has rook write the first finding's test in a project of each language."""
        for language in LANGUAGES:
            folder = self.rook.folder / language
            shutil.rmtree(folder, ignore_errors=True)
            (folder / "rook").mkdir(parents=True)
            self.model["app"]["test"] = TEST_COMMANDS[language]
            self.command("accept", self.saved, expect=0, folder=folder)
        del self.model["app"]["test"]

    def run_test(self, language, expect, env=None):
        """`expect` is "passes", "fails" (on its assertion) or "errors"."""
        if language == "node":
            command = ["node", "rook/regressions/cx_001.test.mjs"]
            code = int(expect != "passes")
        else:
            command = [sys.executable, "-S", "rook/regressions/test_cx_001.py"]
            code = ["passes", "fails", "errors"].index(expect)
        # Unlike a limit on address space, this one leaves room for what Node only reserves.
        capped = ["prlimit", f"--data={MEGABYTES << 20}", *command]
        variables = env or {"ROOK_BASE_URL": self.url}
        output = self.execute(capped, self.rook.folder / language, code, variables)
        assert ("AssertionError" in output) == (expect == "fails"), output
        return output

    def run_tests(self, expect, saying=()):
        for language in LANGUAGES:
            output = self.run_test(language, expect)
            for part in saying:
                assert part in output, output

"""A user's project around apps/bank.py, with a model that each test bends to its needs."""

import json
import shlex
import sys
import threading
import time
from pathlib import Path

from apps.bank import Bank, make_server

APP = Path(__file__).parent / "apps/bank.py"


def rule(check, kind="state", scope="account", **more):
    return {
        "id": "the-rule",
        "text": "It holds.",
        "kind": kind,
        "scope": scope,
        "check": check,
    } | more


def builtin(name):
    return rule(name, "builtin", "any", id=name.replace("_", "-"))


def bank_model():
    return {
        "version": 1,
        "app": {},
        "actors": {"user": {"count": 2, "headers": {"X-User": "{{ unique.actor }}"}}},
        "actions": {
            "open": {
                "actor": "user",
                "request": "POST /accounts",
                "capture": {"account": {"id": "response.body.id"}},
            },
            "withdraw": {
                "actor": "user",
                "requires": {"account": "account"},
                "params": {"amount": {"int": [1, 5]}},
                "request": "POST /accounts/{{ account.id }}/withdraw",
                "json": {"amount": "{{ params.amount }}"},
            },
        },
        "state": {"account": {"request": "GET /accounts/{{ account.id }}"}},
        "rules": [rule("account.balance >= 0")],
        "search": {"max_steps": 6},
    }


def on_account(request):
    return {"actor": "user", "requires": {"account": "account"}, "request": request}


def withdrawal(amount):
    return {
        "action": "withdraw",
        "actor": "user1",
        "params": {"amount": amount},
        "refs": {"account": "account1"},
    }


def outline(steps):
    """Each step's action or fault, with a list for a parallel group."""
    return [
        outline(step["parallel"]) if "parallel" in step else step.get("action") or step["fault"]
        for step in steps
    ]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)


class Project:
    """Runs rook on `model`. rook starts the bank itself, unless `serve` has started one."""

    def __init__(self, rook):
        self.rook = rook
        self.folder = rook.folder / "project"
        self.saved = self.folder / "rook/counterexamples"
        self.saved.mkdir(parents=True)
        self.pid_file = rook.folder / "pids"
        self.model = bank_model()
        self.actions = self.model["actions"]
        self.server = None
        self.flags = ["--sandbox", "none"]
        self.launch()

    def launch(self, *traits):
        command = shlex.join([sys.executable, "-S", str(APP), *traits])
        self.model["app"]["start"] = f"echo $$ >> {shlex.quote(str(self.pid_file))}; exec {command}"

    def serve(self, *traits):
        bank = Bank(traits)
        self.server = make_server(bank, 0)
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.flags = ["--base-url", self.url]
        return bank

    def close(self):
        if self.server:
            self.server.shutdown()
            self.server.server_close()

    def arguments(self, *args):
        (self.folder / "rook/rook.yaml").write_text(json.dumps(self.model, indent=2))
        return [*map(str, args), *self.flags]

    def command(self, *args, expect, env=None):
        """Returns all that rook printed, with its line wrapping undone."""
        result = self.rook(*self.arguments(*args), cwd=self.folder, env=env)
        output = result.stdout + result.stderr
        assert result.returncode == expect, output
        return " ".join(output.split())

    def run(self, *args, expect, sequences=30, env=None):
        budget = ["--sequences", sequences, "--seconds", 250]
        return self.command("run", "--ci", "--seed", 1, *budget, *args, expect=expect, env=env)

    def play(self, *steps, expect=0, env=None):
        """Runs one scenario and nothing else."""
        self.model["scenarios"] = [{"name": "only", "steps": steps}]
        return self.run(expect=expect, sequences=1, env=env)

    def report(self):
        return json.loads((self.folder / "rook/reports/report.json").read_text())

    def counterexample(self, name="cx_001"):
        return json.loads((self.saved / f"{name}.json").read_text())

    def save_overdraft(self, name="cx_001", **changes):
        opening = {"action": "open", "actor": "user1", "captures": {"account": "account1"}}
        steps = [step | {"status": 200} for step in (opening, withdrawal(1), withdrawal(5))]
        stored = {
            "version": 1,
            "cx_id": name,
            "rule": rule("account.balance >= 0"),
            "steps": steps,
            "violated_at_step": 2,
            "reproduced": "10/10",
            "flaky": False,
            "seed": 1,
            "model_hash": "sha256:0",
        }
        (self.saved / f"{name}.json").write_text(json.dumps(stored | changes))

    def app_is_gone(self):
        return not any(map(is_running, self.pid_file.read_text().split()))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False

"""Runs the rook binary on a throwaway copy of an app, since saved counterexamples run first."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml

from harness.catalog import APPS, Bug, Json, load_model, rule_of

HELD, BROKEN = 0, 1
UNLIMITED = 100_000_000


@dataclass(frozen=True)
class Outcome:
    exit_code: int
    output: str

    @property
    def last_words(self) -> str:
        return " / ".join(self.output.strip().splitlines()[-4:])


class Project:
    """A folder with a model at `rook/rook.yaml`."""

    def __init__(self, scratch: Path, bug: str) -> None:
        self.folder = scratch / "repo"
        self._scratch = scratch
        self.env = {**os.environ, "ROOK_HOME": str(scratch / "home"), "ROOK_ENV_BUGS": bug}

    def _start(self, *arguments: object) -> subprocess.Popen[bytes]:
        command = [os.environ["ROOK_BINARY"], *map(str, arguments), "--sandbox", "none"]
        with (self._scratch / "output").open("w") as output:
            return subprocess.Popen(
                command, env=self.env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )

    def finish(self, process: subprocess.Popen[bytes]) -> Outcome:
        return Outcome(process.wait(), (self._scratch / "output").read_text())

    def start_run(self, **flags: object) -> subprocess.Popen[bytes]:
        """`base_url=x` becomes `--base-url x`."""
        flags = {"sequences": UNLIMITED, "seconds": UNLIMITED // 1000, **flags}
        words = [word for name, value in flags.items() for word in (_flag(name), value)]
        return self._start("run", self.folder, "--ci", "--report-dir", self._scratch, *words)

    def run(self, **flags: object) -> Outcome:
        return self.finish(self.start_run(**flags))

    def report(self, outcome: Outcome) -> Json:
        path = self._scratch / "report.json"
        if not path.exists():
            raise RuntimeError(f"rook exited {outcome.exit_code} with no report:\n{outcome.output}")
        report: Json = json.loads(path.read_text())
        return report

    def counterexample(self, cx_id: str) -> Json:
        saved: Json = json.loads((self.folder / f"rook/counterexamples/{cx_id}.json").read_text())
        return saved

    def replay(self, bug: Bug, steps: list[Json], *flags: object) -> Outcome:
        rule = {"when": None, **rule_of(bug)}
        counterexample = {
            "version": 1,
            "cx_id": "cx_001",
            "rule": rule,
            "steps": steps,
            "violated_at_step": len(steps) - 1,
            "expected": rule["check"],
        }
        path = self._scratch / "cx_001.json"
        path.write_text(json.dumps(counterexample))
        return self.finish(self._start("replay", path, "--repo", self.folder, *flags))


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@contextmanager
def project(model: Json, sources: list[Path], bug: str = "") -> Iterator[Project]:
    with tempfile.TemporaryDirectory(prefix="rook-bench-") as scratch:
        copy = Project(Path(scratch), bug)
        (copy.folder / "rook").mkdir(parents=True)
        (copy.folder / "rook/rook.yaml").write_text(yaml.safe_dump(model, sort_keys=False))
        for source in sources:
            shutil.copytree(source, copy.folder / source.name)
        yield copy


@contextmanager
def bench_app(app: str, bug: str = "", **search: object) -> Iterator[Project]:
    """The app with `bug` on, or else its correct twin; `search` overrides the model's settings."""
    model = load_model(app)
    if search:
        model["search"] = {**model.get("search", {}), **search}
    with project(model, [APPS / app, APPS / "common"], bug) as copy:
        yield copy


def entry_for(report: Json, rule_id: str) -> Json:
    rules: list[Json] = report["rules"]
    return next(rule for rule in rules if rule["id"] == rule_id)

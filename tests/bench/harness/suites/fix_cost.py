"""rook's own time and memory in a fix round, on minishop in a repository of 50,000 files."""

import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import results, rook
from harness.catalog import ROOT
from harness.markdown import Section, Target, table
from harness.options import Options
from harness.suites.memory import peak_megabytes

_FILES = 50_000
_PATCH = ROOT / "tests/fixes/minishop/double-refund.patch"


@dataclass
class Round:
    seconds: float
    own_seconds: float
    megabytes: float


def _make_repository(repo: Path) -> None:
    shutil.copytree(ROOT / "examples/minishop", repo, ignore=shutil.ignore_patterns(".venv"))
    for number in range(_FILES):
        folder = repo / f"packages/part{number // 100}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"module{number}.py").write_text(f"VALUE_{number} = {number}\n" * 40)
    identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.test", "-c", "gc.auto=0"]
    for words in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message", "All"]):
        subprocess.run(["git", *identity, *words], cwd=repo, check=True)


def _measure(folder: Path) -> Round:
    repo, reports = folder / "repo", folder / "reports"
    _make_repository(repo)
    environment = os.environ | {"ROOK_HOME": str(folder / "home"), "ROOK_AGENT": "none"}

    def start(*words: str | Path) -> subprocess.Popen[bytes]:
        command = [os.environ["ROOK_BINARY"], *words]
        return subprocess.Popen(command, cwd=repo, env=environment, stdout=subprocess.DEVNULL)

    if start("run", "--rule", "refunds-within-paid", "--seed", "1").wait() != rook.BROKEN:
        raise RuntimeError("rook did not find minishop's double refund")
    fixing = start("fix", "cx_001", "--patch", _PATCH, "--report-dir", reports)
    megabytes = peak_megabytes(fixing)
    fix = json.loads((reports / "report.json").read_text())["rules"][0]["fix"]
    if fixing.returncode != rook.HELD:
        raise RuntimeError(f"the fix was not verified: {fix}")
    return Round(fix["seconds"], fix["own_seconds"], megabytes)


def run(options: Options) -> None:
    with tempfile.TemporaryDirectory(prefix="rook-bench-") as folder:
        results.store(options.results, "fix_cost", [_measure(Path(folder))])


def report(options: Options) -> Section:
    [measured] = results.load(options.results, "fix_cost", Round)
    share = measured.own_seconds / measured.seconds
    megabytes = measured.megabytes
    targets = [
        Target("rook's own time in a fix round", "under 5%", f"{share:.1%}", share < 0.05),
        Target("Memory in that round", "under 150 MB", f"{megabytes} MB", megabytes < 150),
    ]
    row = [f"{measured.seconds:.1f}", f"{measured.own_seconds:.1f}", megabytes]
    return Section("Fixing", table(["round, s", "rook's own, s", "peak RSS, MB"], [row]), targets)

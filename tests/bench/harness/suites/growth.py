"""How time and memory grow with each input, from its usual size to 10 and 100 times that."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import results
from harness.markdown import Section, Target, table
from harness.options import Options
from harness.sized import live, models, stored
from harness.sized.case import Case, Job

_CASES = [*models.CASES, *stored.CASES, *live.CASES]
_FACTORS = (1, 10, 100)
_TRIES = 3
# Growth that is linear, give or take noise. Quadratic growth would be 100.
_MOST_GROWTH = 10 * 1.3
# A child's peak memory starts at its parent's, so rook needs a parent smaller than itself.
_METER = """
import os, signal, sys
pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ)
signal.signal(signal.SIGTERM, lambda number, _: os.kill(pid, number))
_, status, usage = os.wait4(pid, 0)
print("\\n", os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


@dataclass
class Cost:
    case: str
    size: int
    cpu_seconds: float
    megabytes: float


def _metered(job: Job, folder: Path) -> str:
    arguments = [word.replace("{folder}", str(folder)) for word in job.arguments]
    with subprocess.Popen(
        [sys.executable, "-S", "-c", _METER, os.environ["ROOK_BINARY"], *arguments],
        cwd=folder,
        env={**os.environ, "ROOK_HOME": str(folder / "home")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        if job.talk and process.stdout:
            try:
                job.talk(process.stdout.readline().split()[-1])
            finally:
                process.send_signal(signal.SIGTERM)
        return process.communicate()[0]


def _measure(case: Case, size: int, job: Job) -> Cost:
    with tempfile.TemporaryDirectory(prefix="rook-bench-") as scratch:
        job.write(Path(scratch))
        output = _metered(job, Path(scratch))
    exit_code, seconds, kib = output.split()[-3:]
    if int(exit_code) != job.exit_code or job.says not in output:
        raise RuntimeError(f"'{case.name}' at {size} exited {exit_code}:\n{output[-2000:]}")
    return Cost(case.name, size, round(float(seconds), 4), round(int(kib) * 1024 / 1e6, 1))


def measure(case: Case) -> Iterator[Cost]:
    for size in (case.usual_size * factor for factor in _FACTORS):
        job = case.job(size)
        tries = [_measure(case, size, job) for _ in range(_TRIES)]
        yield min(tries, key=lambda cost: cost.cpu_seconds)


def run(options: Options) -> None:
    results.store(options.results, "growth", (cost for case in _CASES for cost in measure(case)))


def _steps(figures: list[float]) -> list[float]:
    return [larger / smaller for smaller, larger in zip(figures, figures[1:], strict=False)]


def _cell(figures: list[float], unit: str) -> str:
    return ", ".join([f"{figures[0]:.0f} {unit}", *(f"{step:.1f}×" for step in _steps(figures))])


def _worst(what: str, figures: dict[str, list[float]]) -> Target:
    growth, name = max((max(_steps(each)), name) for name, each in figures.items())
    return Target(
        f"{what} for 10× any input",
        f"at most {_MOST_GROWTH:g}×",
        f"{growth:.1f}× ({name})",
        growth <= _MOST_GROWTH,
    )


def report(options: Options) -> Section:
    costs: dict[str, list[Cost]] = {}
    for cost in results.load(options.results, "growth", Cost):
        costs.setdefault(cost.case, []).append(cost)
    times = {name: [cost.cpu_seconds * 1000 for cost in each] for name, each in costs.items()}
    memory = {name: [cost.megabytes for cost in each] for name, each in costs.items()}
    rows = [
        [name, each[0].size, _cell(times[name], "ms"), _cell(memory[name], "MB")]
        for name, each in costs.items()
    ]
    heads = ["input", "usual size", "CPU: usual, to 10×, to 100×", "peak RSS: the same"]
    return Section("Growth", table(heads, rows), [_worst("Time", times), _worst("Memory", memory)])

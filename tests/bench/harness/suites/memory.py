"""rook's own peak memory, in a short search of a twin and in one ten times as long."""

import re
import time
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen

from harness import results, rook
from harness.markdown import Section, Target, table
from harness.options import Options

_APP = "billing"
_SEQUENCES = (20_000, 200_000)


@dataclass
class Peak:
    sequences: int
    megabytes: float


def _high_water_mark_kib(pid: int) -> int:
    """Unlike `getrusage`, this leaves out the app, which is rook's child. 0 once it has exited."""
    match = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(match[1]) if match else 0


def peak_megabytes(process: Popen[bytes]) -> float:
    """Waits for the process to end."""
    peak_kib = 0
    while process.poll() is None:
        peak_kib = max(peak_kib, _high_water_mark_kib(process.pid))
        time.sleep(0.01)
    return round(peak_kib * 1024 / 1e6, 1)


def _measure(sequences: int) -> Peak:
    with rook.bench_app(_APP) as project:
        process = project.start_run(seed=1, sequences=sequences)
        megabytes = peak_megabytes(process)
        outcome = project.finish(process)
        if outcome.exit_code != rook.HELD:
            raise RuntimeError(f"rook failed on the {_APP} twin:\n{outcome.output}")
        return Peak(project.report(outcome)["sequences"], megabytes)


def run(options: Options) -> None:
    results.store(options.results, "memory", map(_measure, _SEQUENCES))


def report(options: Options) -> Section:
    short, long = results.load(options.results, "memory", Peak)
    rows = [[f"{peak.sequences:,}", peak.megabytes] for peak in (short, long)]
    growth = long.megabytes / short.megabytes
    targets = [
        Target(
            f"Memory at {short.sequences:,} sequences",
            "under 100 MB",
            f"{short.megabytes} MB",
            short.megabytes < 100,
        ),
        Target(
            f"Memory at {long.sequences:,} sequences",
            "at most 1.5× that, under 150 MB",
            f"{growth:.2f}×, {long.megabytes} MB",
            growth <= 1.5 and long.megabytes < 150,
        ),
    ]
    return Section("Memory", table([f"sequences of {_APP}", "peak RSS, MB"], rows), targets)

"""Draws the results of the `bugs` suite."""

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, PercentFormatter

from harness import results
from harness.hunt import Hunt
from harness.options import FIND_SECONDS

_BLUE, _ORANGE, _GREEN = "#0072b2", "#d55e00", "#009e73"
_TOOLS = {"rook": _BLUE, "Hypothesis": _ORANGE, "Schemathesis": _GREEN}
_EARLIEST_SECONDS = 0.02


def _draw_found_over_time(axes: Axes, hunts: list[Hunt]) -> None:
    for tool, colour in _TOOLS.items():
        runs = [hunt for hunt in hunts if hunt.tool == tool.lower()]
        if not runs:
            continue
        times = sorted(run.found_seconds for run in runs if run.found_seconds is not None)
        shares = [found / len(runs) for found in range(len(times) + 1)]
        moments = [max(time, _EARLIEST_SECONDS) for time in (0, *times, FIND_SECONDS)]
        label = f"{tool}: {shares[-1]:.1%}"
        axes.step(moments, [*shares, shares[-1]], where="post", color=colour, lw=2, label=label)
    axes.set(xscale="log", xlim=(_EARLIEST_SECONDS, FIND_SECONDS), ylim=(0, 1.02))
    axes.set(title="Runs that have found their bug", xlabel="seconds of search")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=3, frameon=False)


def draw(folder: Path, destination: Path) -> None:
    # With a fixed salt and no date, the same results give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "rook", "svg.fonttype": "none"}):
        figure = Figure(figsize=(7, 4.2), layout="constrained")
        axes = figure.add_subplot()
        _draw_found_over_time(axes, results.load(folder, "bugs", Hunt))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="#eeeeee")
        figure.savefig(destination, metadata={"Date": None})

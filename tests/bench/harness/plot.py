"""Draws the results of the `bugs` and `guidance` suites."""

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, PercentFormatter

from harness import results
from harness.catalog import load_bugs
from harness.effort import DEFAULT, Effort, bugs_in, median_of
from harness.hunt import Hunt
from harness.options import FIND_SECONDS

_BLUE, _ORANGE, _GREEN, _GREY = "#0072b2", "#d55e00", "#009e73", "#777777"
_TOOLS = {"rook": _BLUE, "Hypothesis": _ORANGE, "Schemathesis": _GREEN}
_GUIDANCE = {DEFAULT: ("guidance on", _BLUE), "off": ("guidance off", _GREY)}
_EARLIEST_SECONDS = 0.005


def _draw_found_over_time(axes: Axes, hunts: list[Hunt]) -> None:
    for tool, colour in _TOOLS.items():
        runs = [hunt for hunt in hunts if hunt.tool == tool.lower()]
        if not runs:
            continue
        times = sorted(run.found_seconds for run in runs if run.found_seconds is not None)
        shares = [found / len(runs) for found in range(len(times) + 1)]
        moments = [max(time, _EARLIEST_SECONDS) for time in (0, *times, FIND_SECONDS)]
        label = f"{tool}: {shares[-1]:.0%}"
        axes.step(moments, [*shares, shares[-1]], where="post", color=colour, lw=2, label=label)
    axes.set(xscale="log", xlim=(_EARLIEST_SECONDS, FIND_SECONDS), ylim=(0, 1.02))
    axes.set(title="Runs that have found their bug", xlabel="seconds of search")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=3, frameon=False)


def _draw_requests(axes: Axes, efforts: list[Effort]) -> None:
    catalog = load_bugs()
    bugs = sorted(bugs_in(efforts), key=lambda bug: -catalog[bug].min_steps)
    for row, bug in enumerate(bugs):
        medians = {guidance: median_of(efforts, bug, guidance) for guidance in _GUIDANCE}
        axes.plot([m.requests for m in medians.values()], [row, row], color="#cccccc")
        for guidance, median in medians.items():
            marker = ">" if median.is_lower_bound else "o"
            axes.plot(median.requests, row, marker, color=_GUIDANCE[guidance][1], markersize=7)
    axes.set_yticks(range(len(bugs)), [f"{bug} ({catalog[bug].min_steps} steps)" for bug in bugs])
    axes.set(xscale="log", title="Requests to find a deep bug", xlabel="requests (median)")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))
    keys = [(label, colour, "o") for label, colour in _GUIDANCE.values()]
    keys.append(("lower bound", _GREY, ">"))
    handles = [Line2D([], [], ls="", label=text, color=c, marker=m) for text, c, m in keys]
    axes.legend(
        handles=handles, loc="upper center", bbox_to_anchor=(0.4, -0.15), ncols=3, frameon=False
    )


def draw(folder: Path, destination: Path) -> None:
    # With a fixed salt and no date, the same results give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "rook", "svg.fonttype": "none"}):
        figure = Figure(figsize=(11, 4.2), layout="constrained")
        left, right = figure.add_subplot(1, 2, 1), figure.add_subplot(1, 2, 2)
        _draw_found_over_time(left, results.load(folder, "bugs", Hunt))
        _draw_requests(right, results.load(folder, "guidance", Effort))
        for axes in (left, right):
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(color="#eeeeee")
        figure.savefig(destination, metadata={"Date": None})

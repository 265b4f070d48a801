"""Requests to find the deep bugs, with guidance and without."""

from collections.abc import Iterator
from statistics import median

from harness import effort, results
from harness.effort import DEFAULT, Effort, bugs_in, median_of
from harness.markdown import Section, Target, table
from harness.options import Options

_CAP_FACTOR = 11  # Just enough to show the target.
_NOTE = "Medians of requests. A run that found nothing counts at its cap: ≥ marks a lower bound."


def _measure(options: Options) -> Iterator[Effort]:
    for bug in (bug for bug in options.bugs if bug.deep):
        guided = list(effort.measure([bug], [DEFAULT], options))
        yield from guided
        needed = median_of(guided, bug.name, DEFAULT)
        # Where guidance mostly misses the bug, no cap could show that it pays.
        factor = 1 if needed.is_lower_bound else _CAP_FACTOR
        yield from effort.measure_within(bug, "off", needed.requests * factor, options)


def run(options: Options) -> None:
    results.store(options.results, "guidance", _measure(options))


def _ratio_text(ratio: float, off_capped: bool, on_capped: bool) -> str:
    sign = {(True, False): "≥ ", (False, True): "≤ ", (True, True): "unknown, about "}
    return f"{sign.get((off_capped, on_capped), '')}{ratio:.1f}×"


def report(options: Options) -> Section:
    efforts = results.load(options.results, "guidance", Effort)
    rows, ratios = [], []
    any_capped = False
    for bug in bugs_in(efforts):
        on, off = median_of(efforts, bug, DEFAULT), median_of(efforts, bug, "off")
        ratio = off.requests / on.requests
        rows.append([bug, on, off, _ratio_text(ratio, off.is_lower_bound, on.is_lower_bound)])
        # A bug that guidance itself mostly misses is no evidence in its favour.
        ratios.append(0 if on.is_lower_bound else ratio)
        any_capped |= on.is_lower_bound or off.is_lower_bound
    body = table(["deep bug", "guidance on", "guidance off", "ratio"], rows)
    overall = median(ratios)
    measure = "Requests to find the deep bugs, against guidance off"
    result = _ratio_text(overall, any_capped, on_capped=False)
    target = Target(measure, "10× fewer (median)", result, overall >= 10)
    return Section("Guidance", f"{body}\n\n{_NOTE}", [target])

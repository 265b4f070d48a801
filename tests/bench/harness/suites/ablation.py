"""What each piece of guidance pays: requests to find every bug, with that piece left out."""

from statistics import geometric_mean

from harness import effort, results
from harness.catalog import load_bugs
from harness.effort import DEFAULT, Effort, bugs_in, median_of
from harness.markdown import Section, share, table
from harness.options import Options

_VARIANTS = [DEFAULT, "no-focus", "no-values", "no-corpus", "no-learning"]
_NOTE = (
    "Medians of requests; ≥ marks a lower bound. Ratios are geometric means against the default: "
    "above 1, the piece that was left out pays."
)


def run(options: Options) -> None:
    results.store(options.results, "ablation", effort.measure(options.bugs, _VARIANTS, options))


def _ratio(efforts: list[Effort], bugs: list[str], variant: str) -> str:
    ratios = [
        median_of(efforts, bug, variant).requests / median_of(efforts, bug, DEFAULT).requests
        for bug in bugs
    ]
    return f"{geometric_mean(ratios):.2f}×" if ratios else "-"


def _found(efforts: list[Effort], variant: str) -> str:
    runs = [run for run in efforts if run.guidance == variant]
    return share(sum(not run.capped for run in runs), len(runs))


def report(options: Options) -> Section:
    efforts = results.load(options.results, "ablation", Effort)
    bugs, catalog = bugs_in(efforts), load_bugs()
    deep = [bug for bug in bugs if catalog[bug].deep]
    rows = [[bug, *(str(median_of(efforts, bug, v)) for v in _VARIANTS)] for bug in bugs]
    rows.append(["**ratio, all bugs**", *(_ratio(efforts, bugs, v) for v in _VARIANTS)])
    rows.append(["**ratio, deep bugs**", *(_ratio(efforts, deep, v) for v in _VARIANTS)])
    rows.append(["**found**", *(_found(efforts, v) for v in _VARIANTS)])
    return Section("Ablation", f"{table(['bug', *_VARIANTS], rows)}\n\n{_NOTE}", [])

"""The command line behind run.sh."""

import argparse
import sys
from pathlib import Path

from harness import markdown
from harness.catalog import ROOT, load_bugs
from harness.jobs import available_cores
from harness.options import TOOLS, Options
from harness.suites import (
    ablation,
    bugs,
    descriptions,
    fix_cost,
    growth,
    guidance,
    load,
    memory,
    rate,
    shards,
    twins,
    witnesses,
    zero_setup,
)

_SUITES = {
    suite.__name__.rpartition(".")[2]: suite
    for suite in (
        witnesses,
        bugs,
        guidance,
        ablation,
        twins,
        rate,
        memory,
        load,
        shards,
        zero_setup,
        descriptions,
        growth,
        fix_cost,
    )
}


def _positive(text: str) -> int:
    if not text.isdigit() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not '{text}'")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tests/bench/run.sh",
        description="Runs rook's benchmarks. Exits 1 if a target is missed.",
    )
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"{', '.join(_SUITES)} (default: all)")
    add("--seeds", type=_positive, default=10, metavar="N", help="seeds per bug (default: 10)")
    add("--bugs", nargs="+", metavar="NAME", help="only these bugs, or all bugs of these apps")
    add("--jobs", type=_positive, default=2, metavar="N", help="cores to use (default: 2)")
    add("--tools", nargs="+", choices=TOOLS, default=list(TOOLS), help="only these, in `bugs`")
    add(
        "--shrink-cap",
        type=_positive,
        default=20,
        metavar="SECONDS",
        help="for Hypothesis's shrinking (default: 20)",
    )
    add(
        "--guidance-cap",
        type=_positive,
        default=10,
        metavar="SECONDS",
        help="for a guided run of `guidance` or `ablation` (default: 10)",
    )
    add(
        "--search-seconds",
        type=_positive,
        default=10,
        metavar="SECONDS",
        help="for a search of `zero_setup` (default: 10)",
    )
    add(
        "--shard-sequences",
        type=_positive,
        default=20_000,
        metavar="N",
        help="for all of an app's shards together, in `shards` (default: 20000)",
    )
    add("--only", choices=("bugs", "twins"), help="only these runs, in `zero_setup`")
    add(
        "--results",
        type=Path,
        default=ROOT / "build/bench",
        metavar="DIR",
        help="for raw results (default: build/bench)",
    )
    add("--report-only", action="store_true", help="run nothing; present the stored results")
    add(
        "--plot",
        nargs="?",
        type=Path,
        const=ROOT / "docs/benchmarks.svg",
        metavar="FILE",
        help="draw `bugs` (default: docs/benchmarks.svg)",
    )
    return parser


def _options(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> Options:
    catalog = load_bugs()
    apps = sorted({bug.app for bug in catalog.values()})
    wanted = arguments.bugs or apps
    for names, known in ((arguments.suites, list(_SUITES)), (wanted, [*apps, *catalog])):
        if unknown := [name for name in names if name not in known]:
            parser.error(f"unknown name '{unknown[0]}'; choose from {', '.join(known)}")
    return Options(
        bugs=[bug for bug in catalog.values() if bug.name in wanted or bug.app in wanted],
        seeds=range(1, arguments.seeds + 1),
        jobs=min(arguments.jobs, len(available_cores())),
        tools=arguments.tools,
        shrink_cap_seconds=arguments.shrink_cap,
        guidance_cap_seconds=arguments.guidance_cap,
        search_seconds=arguments.search_seconds,
        shard_sequences=arguments.shard_sequences,
        only=arguments.only,
        results=arguments.results,
    )


def main() -> int:
    parser = _parser()
    arguments = parser.parse_args()
    options = _options(parser, arguments)
    sections = []
    for name in arguments.suites or _SUITES:
        if not arguments.report_only:
            _SUITES[name].run(options)
        sections.append(_SUITES[name].report(options))
    print(markdown.render(sections))
    if arguments.plot:
        from harness import plot  # matplotlib is slow to import.

        plot.draw(options.results, arguments.plot)
    return 0 if all(target.met for section in sections for target in section.targets) else 1


if __name__ == "__main__":
    sys.exit(main())

"""The tables and targets of the `bugs` suite."""

from dataclasses import dataclass
from fractions import Fraction
from statistics import geometric_mean, median

from harness.catalog import Bug, Json, load_bugs
from harness.hunt import Hunt
from harness.markdown import Section, Target, share, table
from harness.options import FIND_SECONDS, TOOLS

_NOTES = f"""\
Times are medians over the runs that found the bug. "Cannot express" means that the tool has no \
operation or check that could show the bug; those runs count as not found.

The ratio of times to a minimal example leaves out the runs in which Hypothesis found nothing in \
{FIND_SECONDS} s. Where its shrinking was stopped, the time of the stop counts. Both favour it."""


@dataclass
class Minimality:
    bug: str
    one_minimal: bool
    steps: list[Json]


class _Hunts:
    def __init__(self, hunts: list[Hunt]) -> None:
        self._hunts = hunts
        names = {hunt.bug for hunt in hunts}
        self.bugs = {name: bug for name, bug in load_bugs().items() if name in names}
        self.tools = [tool for tool in TOOLS if self.of(tool)]

    def of(self, tool: str, bug: Bug | None = None) -> list[Hunt]:
        return [h for h in self._hunts if h.tool == tool and (not bug or h.bug == bug.name)]

    def found(self, tool: str, bug: Bug | None = None) -> list[Hunt]:
        return [hunt for hunt in self.of(tool, bug) if hunt.found]

    def at_minimum(self, tool: str, bug: Bug | None = None) -> list[Hunt]:
        return [h for h in self.found(tool, bug) if h.steps == self.bugs[h.bug].min_steps]

    def seconds_to_minimal(self, tool: str, bug: Bug) -> float | None:
        times = [h.minimal_seconds for h in self.found(tool, bug) if h.minimal_seconds is not None]
        return median(times) if times else None

    def speed_up(self, bug: Bug) -> float | None:
        ours, theirs = (self.seconds_to_minimal(tool, bug) for tool in ("rook", "hypothesis"))
        return theirs / ours if ours and theirs else None


def _found_cell(hunts: list[Hunt]) -> str:
    if hunts and not hunts[0].expressible:
        return "cannot express"
    times = [hunt.found_seconds for hunt in hunts if hunt.found_seconds is not None]
    return f"{len(times)}/{len(hunts)}" + (f" in {median(times):.2f} s" if times else "")


def _found_table(hunts: _Hunts) -> str:
    rows = [
        [name, bug.kind, bug.min_steps, *(_found_cell(hunts.of(t, bug)) for t in hunts.tools)]
        for name, bug in hunts.bugs.items()
    ]
    return table(["bug", "kind", "steps", *hunts.tools], rows)


def _totals_table(hunts: _Hunts) -> str:
    rows = []
    for tool in hunts.tools:
        runs, found = hunts.of(tool), hunts.found(tool)
        deep = [hunt for hunt in runs if hunts.bugs[hunt.bug].deep]
        of_expressible = share(len(found), sum(hunt.expressible for hunt in runs))
        of_deep = share(sum(hunt.found for hunt in deep), len(deep))
        rows.append([tool, share(len(found), len(runs)), of_expressible, of_deep])
    return table(["tool", "found", "of those it can express", "of the deep bugs"], rows)


def _minimal_cell(hunts: _Hunts, tool: str, bug: Bug) -> str:
    seconds, found = hunts.seconds_to_minimal(tool, bug), hunts.found(tool, bug)
    if seconds is None:
        return "-"
    stopped = sum(hunt.shrink_capped for hunt in found)
    cell = f"{seconds:.3f} s, {len(hunts.at_minimum(tool, bug))}/{len(found)} at the minimum"
    return cell + (f", {stopped} stopped" if stopped else "")


def _minimal_table(hunts: _Hunts) -> str:
    rows = []
    for name, bug in hunts.bugs.items():
        ratio = hunts.speed_up(bug)
        cells = [_minimal_cell(hunts, tool, bug) for tool in ("rook", "hypothesis")]
        rows.append([name, *cells, f"{ratio:.1f}×" if ratio else "-"])
    return table(["time to a minimal example", "rook", "hypothesis", "ratio"], rows)


def _replay_counts(hunts: _Hunts) -> dict[str, list[str]]:
    return {
        name: sorted((h.reproduced for h in hunts.found("rook", bug) if h.reproduced), key=Fraction)
        for name, bug in hunts.bugs.items()
        if bug.is_race
    }


def _found_target(hunts: _Hunts) -> Target:
    rates = {tool: len(hunts.found(tool)) / len(hunts.of(tool)) for tool in hunts.tools}
    result = ", ".join(f"{tool} {rate:.1%}" for tool, rate in rates.items())
    ours = rates.pop("rook")
    goal = "at least 95%" + (", and more than each peer" if rates else "")
    met = ours >= 0.95 and all(ours > rate for rate in rates.values())
    return Target(f"Planted bugs found within {FIND_SECONDS} s", goal, result, met)


def _minimal_targets(hunts: _Hunts, checks: list[Minimality]) -> list[Target]:
    found, exact = len(hunts.found("rook")), len(hunts.at_minimum("rook"))
    proven = sum(check.one_minimal for check in checks)
    enough_exact, all_proven = 0 < 0.95 * found <= exact, 0 < proven == len(checks)
    return [
        Target(
            "Counterexamples at the known minimum",
            "at least 95%",
            share(exact, found),
            enough_exact,
        ),
        Target(
            "Distinct counterexamples that are 1-minimal",
            "all",
            share(proven, len(checks)),
            all_proven,
        ),
    ]


def _targets(hunts: _Hunts, checks: list[Minimality]) -> list[Target]:
    targets = [_found_target(hunts), *_minimal_targets(hunts, checks)]
    if ratios := [ratio for bug in hunts.bugs.values() if (ratio := hunts.speed_up(bug))]:
        mean = geometric_mean(ratios)
        measure = "Time to a minimal counterexample, against Hypothesis"
        result = f"{mean:.1f}× over {len(ratios)} bugs"
        targets.append(Target(measure, "20× shorter (geometric mean)", result, mean >= 20))
    if races := _replay_counts(hunts):
        counts = [count for of_race in races.values() for count in of_race]
        steady = sum(Fraction(count) >= Fraction(9, 10) for count in counts)
        met = all(races.values()) and steady == len(counts)
        targets.append(
            Target("Races reproduced at least 9/10", "all", share(steady, len(counts)), met)
        )
    return targets


def _remarks(hunts: _Hunts, checks: list[Minimality]) -> list[str]:
    not_minimal = {check.bug for check in checks if not check.one_minimal}
    too_short = {
        hunt.bug
        for tool in hunts.tools
        for hunt in hunts.found(tool)
        if hunt.steps and hunt.steps < hunts.bugs[hunt.bug].min_steps
    }
    remarks = {"Not 1-minimal": not_minimal, "Shorter than `min_steps`": too_short}
    return [f"{remark}: {', '.join(sorted(bugs))}." for remark, bugs in remarks.items() if bugs]


def present(all_hunts: list[Hunt], checks: list[Minimality]) -> Section:
    hunts = _Hunts(all_hunts)
    parts = [_found_table(hunts), _totals_table(hunts), _minimal_table(hunts)]
    if races := _replay_counts(hunts):
        rows = [(name, ", ".join(counts) or "-") for name, counts in races.items()]
        parts.append(table(["race", "replays that reproduced it, in each of rook's runs"], rows))
    parts += [_NOTES, *_remarks(hunts, checks)]
    targets = _targets(hunts, checks) if "rook" in hunts.tools else []
    return Section("Planted bugs", "\n\n".join(parts), targets)

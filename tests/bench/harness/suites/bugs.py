"""rook and its peers hunt each bug, interleaved, so that all meet the same machine."""

import json
from collections.abc import Callable
from functools import partial

from harness import results, rook
from harness.catalog import Bug, Json, count_steps, load_bugs
from harness.hunt import Hunt
from harness.jobs import run_pinned
from harness.markdown import Section
from harness.minimality import is_one_minimal
from harness.options import FIND_SECONDS, Options
from harness.suites.bug_tables import Minimality, present


def _hunt_with_rook(bug: Bug, seed: int) -> Hunt:
    hunt = Hunt("rook", bug.name, seed)
    with rook.bench_app(bug.app, bug.name) as project:
        outcome = project.run(rule=bug.rule, seed=seed, seconds=FIND_SECONDS)
        rule = rook.entry_for(project.report(outcome), bug.rule)
        if rule["status"] == "broken" and rule["found_after"]["seconds"] <= FIND_SECONDS:
            saved = project.counterexample(rule["cx"])
            hunt.found_seconds = rule["found_after"]["seconds"]
            hunt.minimal_seconds = rule["minimal_after_seconds"]
            hunt.steps = count_steps(saved["steps"])
            hunt.reproduced = saved["reproduced"]
            hunt.counterexample = saved["steps"]
    return hunt


def _hunter(tool: str, options: Options) -> Callable[[Bug, int], Hunt]:
    # The peers take seconds to import, which the other suites need not wait for.
    if tool == "hypothesis":
        from harness.peers import hypothesis_peer

        hypothesis_peer.warm_up()
        return partial(hypothesis_peer.hunt, shrink_cap_seconds=options.shrink_cap_seconds)
    if tool == "schemathesis":
        from harness.peers import schemathesis_peer

        schemathesis_peer.warm_up()
        return schemathesis_peer.hunt
    return _hunt_with_rook


def _check_minimality(bug: Bug, steps: list[Json]) -> Minimality:
    return Minimality(bug.name, is_one_minimal(bug, steps), steps)


def run(options: Options) -> None:
    hunters = [_hunter(tool, options) for tool in options.tools]
    tasks = [
        partial(hunter, bug, seed)
        for seed in options.seeds
        for bug in options.bugs
        for hunter in hunters
    ]
    results.store(options.results, "bugs", run_pinned(tasks, options.jobs))

    bugs = load_bugs()
    distinct = {
        (hunt.bug, json.dumps(hunt.counterexample)): hunt.counterexample
        for hunt in results.load(options.results, "bugs", Hunt)
        if hunt.counterexample
    }
    checks = [
        partial(_check_minimality, bugs[name], steps) for (name, _), steps in distinct.items()
    ]
    results.store(options.results, "minimality", run_pinned(checks, options.jobs))


def report(options: Options) -> Section:
    hunts = results.load(options.results, "bugs", Hunt)
    if not any(hunt.counterexample for hunt in hunts):
        return present(hunts, [])
    return present(hunts, results.load(options.results, "minimality", Minimality))

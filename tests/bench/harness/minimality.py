"""Checks that a counterexample is 1-minimal, by replays alone and without rook's shrinker."""

from collections.abc import Iterator

from harness import rook
from harness.catalog import Bug, Json

_RACE_REPLAYS = 30


def _members(step: Json) -> list[Json]:
    members: list[Json] = step.get("parallel", [step])
    return members


def without(steps: list[Json], removed: Json) -> list[Json]:
    """The steps less one (or one member of a group), and less all that depend on it."""
    lost_entities: set[str] = set()
    kept: list[Json] = []
    previous_kept = True
    for step in steps:
        members = []
        for member in _members(step):
            unbound = lost_entities.intersection(member.get("refs", {}).values())
            nothing_to_retry = member.get("fault") == "retry" and not previous_kept
            if member is removed or unbound or nothing_to_retry:
                lost_entities.update(member.get("captures", {}).values())
            else:
                members.append(member)
        kept.extend([{"parallel": members}] if len(members) > 1 else members)
        previous_kept = bool(members)
    return kept


def _shorter_by_one(steps: list[Json]) -> Iterator[list[Json]]:
    for step in steps:
        for member in _members(step):
            if shorter := without(steps, member):
                yield shorter


def is_one_minimal(bug: Bug, steps: list[Json]) -> bool:
    with rook.bench_app(bug.app, bug.name) as project:

        def breaks(candidate: list[Json]) -> bool:
            times = _RACE_REPLAYS if any("parallel" in step for step in candidate) else 1
            outcome = project.replay(bug, candidate, "--exact", "--times", times)
            return outcome.exit_code == rook.BROKEN

        # Replaying the whole first keeps a replay that can't break anything from passing.
        return breaks(steps) and not any(map(breaks, _shorter_by_one(steps)))

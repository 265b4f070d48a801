"""Tables, and the targets that they are held to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    measure: str
    goal: str
    result: str
    met: bool


@dataclass(frozen=True)
class Section:
    title: str
    body: str
    targets: list[Target]


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.1%})" if whole else "0/0"


def render(sections: list[Section]) -> str:
    parts = [f"## {section.title}\n\n{section.body}" for section in sections]
    rows = [
        (target.measure, target.goal, target.result, "met" if target.met else "**missed**")
        for section in sections
        for target in section.targets
    ]
    if rows:
        parts.append("## Targets\n\n" + table(["measure", "target", "result", "verdict"], rows))
    return "\n\n".join(parts)

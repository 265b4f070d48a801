"""The bench's apps and their planted bugs."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

Json = dict[str, Any]

BENCH = Path(__file__).resolve().parents[1]
ROOT = BENCH.parents[1]
APPS = BENCH / "apps"


@dataclass(frozen=True)
class Bug:
    app: str
    name: str
    kind: str
    mistake: str
    rule: str
    deep: bool
    min_steps: int
    witness: list[Json]

    @property
    def is_race(self) -> bool:
        return any("parallel" in step for step in self.witness)

    @property
    def faults(self) -> set[str]:
        return {step["fault"] for step in self.witness if "fault" in step}


def load_bugs() -> dict[str, Bug]:
    return {
        entry["name"]: Bug(app=file.parent.name, **entry)
        for file in sorted(APPS.glob("*/bugs.json"))
        for entry in json.loads(file.read_text())
    }


def load_model(app: str) -> Json:
    model: Json = yaml.safe_load((APPS / app / "rook.yaml").read_text())
    return model


def rule_of(bug: Bug) -> Json:
    rules: list[Json] = load_model(bug.app)["rules"]
    return next(rule for rule in rules if rule["id"] == bug.rule)


def count_steps(steps: list[Json]) -> int:
    return sum(len(step.get("parallel", [step])) for step in steps)

"""The result of one tool's search for one bug."""

from dataclasses import dataclass

from harness.catalog import Json


@dataclass
class Hunt:
    tool: str
    bug: str
    seed: int
    expressible: bool = True
    found_seconds: float | None = None
    minimal_seconds: float | None = None
    shrink_capped: bool = False
    steps: int | None = None
    reproduced: str | None = None
    counterexample: list[Json] | None = None

    @property
    def found(self) -> bool:
        return self.found_seconds is not None

"""What the command line asks of the suites."""

from dataclasses import dataclass
from pathlib import Path

from harness.catalog import Bug

TOOLS = ("rook", "hypothesis", "schemathesis")
FIND_SECONDS = 10


@dataclass(frozen=True)
class Options:
    bugs: list[Bug]
    seeds: range
    jobs: int
    tools: list[str]
    shrink_cap_seconds: int
    guidance_cap_seconds: int
    search_seconds: int
    shard_sequences: int
    only: str | None
    results: Path

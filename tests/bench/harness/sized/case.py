"""One way in which an input can grow."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from harness.catalog import Json

MODEL = "rook/rook.yaml"
COUNTEREXAMPLE = "rook/counterexamples/cx_001.json"


@dataclass(frozen=True)
class Job:
    """A command of rook's, in a folder with these files. A dict is written as JSON."""

    arguments: list[str]
    files: dict[str, str | Json] = field(default_factory=dict)
    exit_code: int = 0
    says: str = ""  # Shows that rook got as far as the input.
    talk: Callable[[str], None] | None = None  # To the server, whose link it is given.

    def write(self, folder: Path) -> None:
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            text = content if isinstance(content, str) else json.dumps(content, indent=1)
            (folder / name).write_text(text)


@dataclass(frozen=True)
class Case:
    name: str
    usual_size: int
    job: Callable[[int], Job]

"""Raw results, one JSON object a line, stored as they come so that a stopped run loses nothing."""

import json
import sys
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record", bound="DataclassInstance")


def store(folder: Path, name: str, records: Iterable["DataclassInstance"]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"{name}.jsonl").open("w") as file:
        for record in records:
            fields = asdict(record)
            print(json.dumps(fields), file=file, flush=True)
            brief = (f"{k}={v}" for k, v in fields.items() if isinstance(v, str | int | float))
            print(f"{name}:", *brief, file=sys.stderr, flush=True)


def load(folder: Path, name: str, record_type: type[Record]) -> list[Record]:
    path = folder / f"{name}.jsonl"
    lines = path.read_text().splitlines() if path.exists() else []
    if not lines:
        raise SystemExit(f"{path} has no results: run the suite `{name}` first.")
    return [record_type(**json.loads(line)) for line in lines]

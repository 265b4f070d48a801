"""The time and memory that `rook init --openapi` takes, as a generated description grows."""

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import results
from harness.catalog import Json
from harness.markdown import Section, Target, table
from harness.options import Options

_OPERATIONS = (500, 1000, 2000)
_OPERATIONS_PER_KIND = 10
_TRIES = 3
# Growth that is linear, give or take noise.
_SLACK = 1.3
_MOST_MEGABYTES = 300


@dataclass
class Cost:
    operations: int
    cpu_seconds: float
    megabytes: float


def _json(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}


def _object(**properties: Json) -> Json:
    return {"type": "object", "required": list(properties), "properties": properties}


def _ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def _operation(reply: Json, body: Json | None = None) -> Json:
    operation = {"responses": {"200": {"description": "Done", **_json(_object(data=reply))}}}
    return {**operation, "requestBody": _json(body)} if body else operation


def _paths(kind: int) -> Json:
    """Ten operations, which need an id of the kind before."""
    whole, part = _ref(f"Crate{kind}"), _ref("Part")
    amount = _object(amount={"type": "number", "minimum": 0.01})
    fields: Json = {"name": {"type": "string"}, "stock": {"type": "integer", "maximum": 90}}
    if kind > 0:
        fields[f"crate{kind - 1}_id"] = {"type": "integer"}
    base = f"/crate{kind}s"
    return {
        base: {
            "get": _operation({"type": "array", "items": whole}),
            "post": _operation(whole, _object(**fields)),
        },
        f"{base}/{{id}}": {
            "get": _operation(whole),
            "put": _operation(whole, _object(**fields)),
            "delete": _operation(whole),
        },
        f"{base}/{{id}}/charge": {"post": _operation(whole, amount)},
        f"{base}/{{id}}/seal": {"post": _operation(whole)},
        f"{base}/{{id}}/parts": {"post": _operation(part, amount)},
        f"{base}/{{id}}/parts/{{part_id}}": {"get": _operation(part), "delete": _operation(part)},
    }


def describe(operations: int) -> Json:
    """An API whose schemas refer to each other in one long cycle."""
    kinds = operations // _OPERATIONS_PER_KIND
    schemas = {"Part": _object(id={"type": "integer"}, amount={"type": "number"})}
    paths: Json = {}
    for kind in range(kinds):
        following = _object(following=_ref(f"Crate{(kind + 1) % kinds}"))
        schemas[f"Crate{kind}"] = {"allOf": [_ref("Part"), following]}
        paths |= _paths(kind)
    return {
        "openapi": "3.0.3",
        "info": {"title": "Crates", "version": "1"},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _measure(operations: int) -> Cost:
    with tempfile.TemporaryDirectory(prefix="rook-bench-") as scratch:
        folder = Path(scratch)
        (folder / "api.json").write_text(json.dumps(describe(operations), indent=2))
        with (folder / "output").open("w") as output:
            process = subprocess.Popen(
                [os.environ["ROOK_BINARY"], "init", "--openapi", "api.json"],
                cwd=folder,
                env={**os.environ, "ROOK_HOME": str(folder / "home")},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise RuntimeError(f"rook init failed:\n{(folder / 'output').read_text()}")
    seconds = usage.ru_utime + usage.ru_stime
    return Cost(operations, round(seconds, 3), round(usage.ru_maxrss * 1024 / 1e6, 1))


def _fastest(operations: int) -> Cost:
    return min((_measure(operations) for _ in range(_TRIES)), key=lambda cost: cost.cpu_seconds)


def run(options: Options) -> None:
    results.store(options.results, "descriptions", map(_fastest, _OPERATIONS))


def _growth(what: str, small: float, large: float) -> Target:
    factor = _OPERATIONS[-1] / _OPERATIONS[0]
    return Target(
        f"{what} for {factor:g}× the operations",
        f"at most {factor * _SLACK:g}×",
        f"{large / small:.1f}×",
        large / small <= factor * _SLACK,
    )


def report(options: Options) -> Section:
    costs = results.load(options.results, "descriptions", Cost)
    small, large = costs[0], costs[-1]
    rows = [[f"{cost.operations:,}", cost.cpu_seconds, cost.megabytes] for cost in costs]
    targets = [
        _growth("Mapping time", small.cpu_seconds, large.cpu_seconds),
        _growth("Mapping memory", small.megabytes, large.megabytes),
        Target(
            f"Memory at {large.operations:,} operations",
            f"under {_MOST_MEGABYTES} MB",
            f"{large.megabytes} MB",
            large.megabytes < _MOST_MEGABYTES,
        ),
    ]
    heads = ["operations", "CPU seconds", "peak RSS, MB"]
    return Section("Large descriptions", table(heads, rows), targets)

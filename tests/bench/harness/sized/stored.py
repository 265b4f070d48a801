"""What rook stores, and descriptions."""

import yaml

from harness.catalog import Json
from harness.sized.case import COUNTEREXAMPLE, Case, Job
from harness.sized.models import rule
from harness.suites.descriptions import describe

_INIT = ["init", "--openapi"]


def counterexample(steps: int) -> Json:
    step = {"action": "ping", "status": 200}
    return {
        "version": 1,
        "rule": rule("small", "step", "ping", "size(response.body) < 0"),
        "steps": [step] * steps,
        "requests": [{"step": n, "request": "GET /", "status": 200} for n in range(steps)],
        "states": [{"crate1": {"level": n}} for n in range(steps)],
    }


def _steps(size: int) -> Job:
    return Job(["explain", "cx_001"], {COUNTEREXAMPLE: counterexample(size)})


def _observed(size: int) -> Job:
    crate = {f"field{n}": n for n in range(size)}
    states = [{"crate1": crate}, {"crate1": dict.fromkeys(crate, 0)}]
    file = {**counterexample(2), "observed": {"crate": crate}, "states": states}
    return Job(["explain", "cx_001"], {COUNTEREXAMPLE: file})


def _findings(size: int) -> Job:
    ids = [f"cx_{n:03}" for n in range(1, size + 1)]
    hashes = dict.fromkeys(["rule_hash", "witness_hash", "record_hash"], "sha256:0")
    manifest = {"version": 1, "findings": [{"cx_id": i, "rule_id": "r", **hashes} for i in ids]}
    files: dict[str, str | Json] = {
        f"rook/counterexamples/{i}.json": counterexample(1) for i in ids
    }
    return Job(["list"], {**files, "rook/regressions/manifest.json": manifest}, says=ids[-1])


def _reports(size: int) -> Job:
    report = {
        **dict.fromkeys(["version", "seed", "sequences", "steps", "requests", "search_seconds"], 1),
        "exit_code": 0,
        "actions": [
            {"name": f"a{n}", "accepted": 1, "refused": 0, "failed": 0} for n in range(size)
        ],
        "rules": [{"id": f"r{n}", "status": "held", "checks": 1} for n in range(size)],
    }
    files: dict[str, str | Json] = {
        f"shards/{n}/report.json": {**report, "shard": {"number": n, "count": 2}} for n in (1, 2)
    }
    return Job(["report", "merge", "shards"], files)


def _operations(size: int) -> Job:
    return Job([*_INIT, "api.json"], {"api.json": describe(max(size, 10))})


def _operations_in_yaml(size: int) -> Job:
    return Job([*_INIT, "api.yaml"], {"api.yaml": yaml.safe_dump(describe(max(size, 10)))})


def _posting(schema: Json) -> Json:
    content = {"content": {"application/json": {"schema": schema}}}
    post = {"requestBody": content, "responses": {"201": content}}
    return {"openapi": "3.0.3", "paths": {"/crates": {"post": post}}}


def _properties(size: int) -> Job:
    properties = {"id": {"type": "integer"}} | {f"f{n}": {"type": "integer"} for n in range(size)}
    schema = {"type": "object", "required": list(properties), "properties": properties}
    return Job([*_INIT, "api.json"], {"api.json": _posting(schema)})


def _referenced_files(size: int) -> Job:
    files: dict[str, str | Json] = {
        f"s{n}.json": {"type": "object", "properties": {"next": {"$ref": f"s{n + 1}.json"}}}
        for n in range(size)
    }
    return Job([*_INIT, "api.json"], {**files, "api.json": _posting({"$ref": "s0.json"})})


CASES = [
    Case("counterexample: steps", 12, _steps),
    Case("counterexample: observed fields", 100, _observed),
    Case("manifest: findings", 20, _findings),
    Case("report: actions and rules", 50, _reports),
    Case("description: operations, in JSON", 30, _operations),
    Case("description: operations, in YAML", 30, _operations_in_yaml),
    Case("description: properties of a schema", 30, _properties),
    Case("description: files behind `$ref`", 30, _referenced_files),
]

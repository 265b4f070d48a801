"""Holds docs/rook.schema.json and the loader to each other."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from ruamel.yaml import YAML

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "docs/rook.schema.json").read_text(encoding="utf-8"))
VALIDATOR = Draft7Validator(SCHEMA)
EVERY_KEY = ROOT / "tests/model/every_key.yaml"
MODELS = [EVERY_KEY, *sorted(ROOT.glob("examples/*/rook/rook.yaml"))]

# The loader's errors about shape. Its others are about names, which a schema cannot check.
SHAPE_ERRORS = (
    "unknown key",
    "missing key",
    "expected ",
    "has no value",
    "a range is",
    "has no requests",
    "has no actions",
    "has no steps",
    "nothing to choose from",
    "is not allowed here",
    "not a single value",
    "'places' goes only",
    "the scope is empty",
    "2 to 4 members",
)


def load(path):
    # The trip through JSON makes each alias a copy, so that a change has one place.
    return json.loads(json.dumps(YAML(typ="safe", pure=True).load(path)))


def walk(value, path=()):
    yield path, value
    if isinstance(value, dict):
        for key, item in value.items():
            yield from walk(item, (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from walk(item, (*path, index))


FIXTURE = {key: value for key, value in load(EVERY_KEY).items() if not key.startswith("x-")}


def changed(path, change):
    """A copy of the fixture, after change(parent, key) at the path."""
    holder = {"model": json.loads(json.dumps(FIXTURE))}
    *parents, key = ("model", *path)
    parent = holder
    for step in parents:
        parent = parent[step]
    change(parent, key)
    return holder["model"]


def replaced(path, value):
    return changed(path, lambda parent, key: parent.__setitem__(key, value))


def unknown_keys():
    for path, value in walk(FIXTURE):
        if isinstance(value, dict):
            yield path, replaced((*path, "surplus"), [[]])


def extension_keys():
    for path, value in walk(FIXTURE):
        if isinstance(value, dict):
            yield path, replaced((*path, "x-note"), [[]])


def wrong_types():
    for path, value in walk(FIXTURE):
        if isinstance(value, dict):
            yield path, replaced(path, [[]])
        else:
            yield path, replaced(path, {"surplus": [[]]})
        if isinstance(value, (bool, int, float)):
            yield path, replaced(path, "many")


def missing_keys():
    for path, _ in walk(FIXTURE):
        if path and isinstance(path[-1], str):
            yield path, changed(path, lambda parent, key: parent.pop(key))


def null_values():
    for path, _ in walk(FIXTURE):
        if path:
            yield path, replaced(path, None)


def has_shape_error(stderr):
    messages = [line.partition(": error: ")[2] for line in stderr.splitlines()]
    return any(words in message for message in messages for words in SHAPE_ERRORS)


def test_the_schema_is_valid():
    Draft7Validator.check_schema(SCHEMA)


def test_the_fixture_uses_every_key_of_the_schema():
    declared = {
        key for path, value in walk(SCHEMA) if path[-1:] == ("properties",) for key in value
    }
    used = {path[-1] for path, _ in walk(FIXTURE) if path}
    assert declared - used == set()


@pytest.mark.parametrize("model", MODELS, ids=lambda path: str(path.relative_to(ROOT)))
def test_both_accept(rook, model):
    assert [error.message for error in VALIDATOR.iter_errors(load(model))] == []
    result = rook("check", "--model", model)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    "mutations", [unknown_keys, extension_keys, wrong_types, missing_keys, null_values]
)
def test_both_give_the_same_verdict(rook, tmp_path, mutations):
    file = tmp_path / "rook.yaml"
    verdicts = set()
    disagreements = []
    for path, model in mutations():
        file.write_text(json.dumps(model, indent=1), encoding="utf-8")
        result = rook("check", "--model", file)
        assert result.returncode in (0, 2), result.stderr
        valid = VALIDATOR.is_valid(model)
        verdicts.add(valid)
        if valid == has_shape_error(result.stderr):
            disagreements.append((path, "valid" if valid else "invalid", result.stderr))
    assert disagreements == []
    assert verdicts == {True, False}

"""The part of the model format that the bench's apps use, compiled once into Python closures."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from harness.catalog import Json, load_model

Evaluate = Callable[[Json], Any]

TEMPLATE = re.compile(r"\{\{ (.+?) \}\}")
_FIXED = re.compile(r"fixed\(([\w.]+), (\d)\)")


def compile_expression(source: str) -> Evaluate:
    if fixed := _FIXED.fullmatch(source):
        number, format_spec = compile_expression(fixed[1]), f".{fixed[2]}f"
        return lambda scope: format(number(scope), format_spec)
    if not re.fullmatch(r"[\w.]+", source):
        raise ValueError(f"The peers know only `a.b.c` and `fixed(a.b, n)`, not `{source}`.")
    keys = source.split(".")

    def look_up(value: Any) -> Any:
        for key in keys:
            value = value[key]
        return value

    return look_up


def compile_template(source: str | Json) -> Evaluate:
    if isinstance(source, dict):
        fields = {key: compile_template(value) for key, value in source.items()}
        return lambda scope: {key: field(scope) for key, field in fields.items()}
    match = TEMPLATE.search(source)
    if not match:
        return lambda _: source
    value = compile_expression(match[1])
    if match[0] == source:
        return value
    before, after = source[: match.start()], compile_template(source[match.end() :])
    return lambda scope: f"{before}{value(scope)}{after(scope)}"


class Request:
    def __init__(self, source: Json) -> None:
        self.source = source
        self.method, self.target = source["request"].split(" ", 1)
        self.is_form = "form" in source
        self.body_source: Json = source.get("form") or source.get("json") or {}
        self.path = compile_template(self.target)
        self.headers = compile_template(source.get("headers", {}))
        self.body = compile_template(self.body_source)


def _compile_fields(source: Json) -> dict[str, Evaluate]:
    return {name: compile_expression(expression) for name, expression in source.items()}


class Role:
    def __init__(self, source: Json) -> None:
        self.count: int = source.get("count", 1)
        self.shared: bool = source.get("shared", False)
        self.headers = compile_template(source.get("headers", {}))
        self.setup = [(Request(s), _compile_fields(s.get("capture", {}))) for s in source["setup"]]


@dataclass(frozen=True)
class Requirement:
    type: str
    owner: str = "any"


class Action(Request):
    def __init__(self, name: str, source: Json) -> None:
        super().__init__(source)
        self.name = name
        actor = source["actor"]
        self.roles: list[str] = [actor] if isinstance(actor, str) else actor
        self.params: dict[str, Json] = source.get("params", {})
        self.idempotent: bool = source.get("idempotent", False)
        self.requires = {
            name: Requirement(spec) if isinstance(spec, str) else Requirement(**spec)
            for name, spec in source.get("requires", {}).items()
        }
        self.captures: str | None = next(iter(source.get("capture", {})), None)
        self.fields = _compile_fields(source["capture"][self.captures]) if self.captures else {}


class Reader(Request):
    def __init__(self, source: Json) -> None:
        super().__init__(source)
        self.role: str | None = source.get("actor")
        self.select = compile_expression(source.get("select", "response.body"))


class Model:
    def __init__(self, app: str) -> None:
        source = load_model(app)
        self.start: str = source["app"]["start"]
        self.roles = {name: Role(role) for name, role in source["actors"].items()}
        self.actions = {name: Action(name, action) for name, action in source["actions"].items()}
        self.readers = {name: Reader(reader) for name, reader in source["state"].items()}

    def actors_of(self, roles: list[str]) -> list[str]:
        return [f"{role}{i + 1}" for role in roles for i in range(self.roles[role].count)]

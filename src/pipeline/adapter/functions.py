"""A module's public functions: what the engine may pass to each, and the code of a call."""

from __future__ import annotations

import dataclasses
import inspect
import itertools
import os
import random
import types
import typing
from pathlib import Path
from typing import Any

from .hints import Hints, UnsupportedError, constants_in
from .shapes import MOST_SAMPLES, Names, Scalar, Shape

DEFAULT = {"$default": True}
INTEGER_RANGE = [1, 1000]
MOST_EXAMPLES = 400
MOST_YIELDED = 1000


@dataclasses.dataclass
class Call:
    """As Python code. The arguments are apart, since making them may fail too."""

    arguments: str
    names: Names
    # With {} for the call: what it takes to run the body of a coroutine or a generator.
    driver: str


def hint_of(function: Any, parameter: inspect.Parameter) -> Any:
    """One at a time, so that a name which only a type checker knows costs no more than it must."""
    if parameter.annotation is parameter.empty:
        raise UnsupportedError("has no type hint")
    holder = types.SimpleNamespace(__annotations__={"hint": parameter.annotation})
    try:
        return typing.get_type_hints(holder, function.__globals__)["hint"]
    except Exception as error:
        raise UnsupportedError(f"has a hint that cannot be read: {error}") from error


class Function:
    def __init__(self, name: str, function: Any) -> None:
        self.name = name
        self.function = function
        self.body = inspect.unwrap(function)
        self.parameters = inspect.signature(function).parameters
        self.shapes: dict[str, Shape] = {}
        self.skipped: str | None = None
        if inspect.isasyncgenfunction(self.body):
            self.skipped = "it is an asynchronous generator"
        hints = Hints(constants_in(self.body))
        for parameter in self.parameters.values():
            if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                self.add_shape(parameter, hints)

    def add_shape(self, parameter: inspect.Parameter, hints: Hints) -> None:
        try:
            self.shapes[parameter.name] = hints.shape_of(hint_of(self.body, parameter))
        except UnsupportedError as reason:
            if not self.is_optional(parameter.name):
                self.skipped = self.skipped or f"argument '{parameter.name}' {reason}"

    def is_optional(self, name: str) -> bool:
        parameter = self.parameters[name]
        has_default = parameter.default is not parameter.empty
        return has_default and parameter.kind is not parameter.POSITIONAL_ONLY

    def describe(self, rng: random.Random) -> dict[str, Any]:
        about = {"name": self.name, "line": self.body.__code__.co_firstlineno}
        if self.skipped:
            return {**about, "skipped": self.skipped}
        pools = {
            name: [DEFAULT] * self.is_optional(name) + shape.samples(rng)
            for name, shape in self.shapes.items()
        }
        params = {name: self.param(name, pool) for name, pool in pools.items()}
        return {**about, "params": params, "examples": examples(pools)}

    def param(self, name: str, pool: list[Any]) -> dict[str, Any]:
        """As in a model. The engine has its own ways with a range of whole numbers."""
        shape = self.shapes[name]
        if self.is_optional(name) or not isinstance(shape, Scalar) or shape.kinds != (int,):
            return {"choice": pool}
        low, high = INTEGER_RANGE
        return {"int": INTEGER_RANGE, "edges": [n for n in pool if not low <= n <= high]}

    def call(self, arguments: dict[str, Any]) -> Call:
        """Raises TypeError, ValueError or LookupError if they do not fit today's signature."""
        given = {name: value for name, value in arguments.items() if value != DEFAULT}
        unknown = given.keys() - self.shapes.keys()
        missing = {name for name in self.shapes if not self.is_optional(name)} - given.keys()
        if self.skipped or unknown or missing:
            raise TypeError(f"the arguments no longer fit the signature of {self.name}")
        names: Names = {}
        spelled = []
        for name, shape in self.shapes.items():
            if name in given:
                is_named = self.parameters[name].kind is not inspect.Parameter.POSITIONAL_ONLY
                spelled.append(f"{name}=" * is_named + shape.code(given[name], names))
        return Call(", ".join(spelled), names, self.driver())

    def driver(self) -> str:
        if inspect.iscoroutinefunction(self.function) or inspect.iscoroutinefunction(self.body):
            return "asyncio.run({})"
        if inspect.isgeneratorfunction(self.function):
            return f"list(itertools.islice({{}}, {MOST_YIELDED}))"
        return "{}"


def examples(pools: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """Tried first: each value on its own, and then in pairs, the simplest first."""
    simplest = {name: pool[0] for name, pool in pools.items()}
    all_pairs = (
        {**simplest, one: pools[one][rank], other: pools[other][total - rank]}
        for total in range(2, MOST_SAMPLES)
        for one, other in itertools.combinations(pools, 2)
        for rank in range(max(1, total - len(pools[other]) + 1), min(total, len(pools[one])))
    )
    pairs = list(itertools.islice(all_pairs, MOST_EXAMPLES // 3))
    singles = [
        {**simplest, name: pool[rank]}
        for rank in range(1, MOST_EXAMPLES)
        for name, pool in pools.items()
        if rank < len(pool)
    ]
    return [simplest, *singles[: MOST_EXAMPLES - len(pairs)], *pairs]


class ScannedModule:
    def __init__(self, module: types.ModuleType, root: Path) -> None:
        self.name = module.__name__
        self.root = root
        self.file = os.path.relpath(module.__file__ or root)
        listed = getattr(module, "__all__", None)
        self.functions = {
            name: Function(name, value)
            for name, value in list(vars(module).items())
            if isinstance(value, types.FunctionType) or "__wrapped__" in dir(value)
            if inspect.isfunction(inspect.unwrap(value)) and callable(value)
            if (self.is_own(name, value) if listed is None else name in listed)
        }

    def is_own(self, name: str, function: Any) -> bool:
        home = inspect.unwrap(function).__module__ or ""
        return not name.startswith("_") and (home + ".").startswith(self.name + ".")

    def describe(self, seed: int) -> dict[str, Any]:
        rng = random.Random(seed)
        functions = [function.describe(rng) for function in self.functions.values()]
        return {"file": self.file, "functions": functions}

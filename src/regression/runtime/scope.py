"""The names that a test's functions can ask for."""

from __future__ import annotations

import inspect
import os
import secrets
from collections.abc import Callable
from typing import Any

from .errors import ExpressionError, keep_secret
from .values import Value

Scope = dict[str, Any]
ENV_PREFIX = "ROOK_ENV_"
LETTERS = "abcdefghijklmnopqrstuvwxyz"


def call_with(scope: Scope, function: Callable[..., Any]) -> Any:
    """Passes what the function's parameters name. `class_` asks for `class`."""
    arguments = []
    for parameter in inspect.signature(function).parameters:
        name = parameter.removesuffix("_")
        if name not in scope:
            raise ExpressionError(f"'{name}' is not known here")
        arguments.append(Value(scope[name], name))
    return function(*arguments)


def read_env() -> dict[str, str]:
    env = {}
    for name, value in os.environ.items():
        if name.startswith(ENV_PREFIX):
            env[name.removeprefix(ENV_PREFIX)] = value
            keep_secret(value)
    return env


def unique_token() -> str:
    rest = [secrets.choice(LETTERS + "0123456789") for _ in range(11)]
    return secrets.choice(LETTERS) + "".join(rest)

"""Makes each call in a process of its own, so that none can hang, end or taint the adapter."""

from __future__ import annotations

import asyncio
import contextlib
import itertools
import json
import os
import select
import signal
import sys
import traceback
from typing import Any

from .functions import Call, Function
from .saved_test import is_documented

LONGEST_MESSAGE = 200


def describe(error: BaseException, function: Function) -> dict[str, Any]:
    name = type(error).__name__
    try:
        message = str(error)[:LONGEST_MESSAGE].encode(errors="replace").decode()
    except Exception:
        message = ""
    summary = f"{name}: {message}" if message else name
    adapter = os.path.dirname(__file__)
    repo = os.path.dirname(adapter) + "/"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        is_own = not frame.filename.startswith(adapter) and "site-packages" not in frame.filename
        if is_own and frame.filename.startswith(repo):
            summary += f" ({frame.filename[len(repo) :]}:{frame.lineno})"
            break
    documented = is_documented(error, function.function)
    return {"raised": name, "summary": summary, "documented": documented}


def attempt(function: Function, call: Call) -> dict[str, Any]:
    """Evaluates the very code that a saved test holds. Values enter it only through repr()."""
    scope = {name: getattr(sys.modules[cls.__module__], name) for name, cls in call.names.items()}
    try:
        positional, named = eval(f"(lambda *a, **k: (a, k))({call.arguments})", scope)
    except Exception as error:
        return {"refused": repr(error)[:LONGEST_MESSAGE]}
    scope = {"asyncio": asyncio, "itertools": itertools, "f": function.function}
    try:
        eval(call.driver.format("f(*a, **k)"), {**scope, "a": positional, "k": named})
    except BaseException as error:
        return describe(error, function)
    return {"raised": None}


def run_child(function: Function, call: Call, pipe: int) -> None:
    try:
        os.setpgid(0, 0)
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nowhere, standard)
        try:
            outcome = attempt(function, call)
        except Exception as error:
            outcome = {"refused": repr(error)[:LONGEST_MESSAGE]}
        os.write(pipe, json.dumps(outcome).encode())
    finally:
        os._exit(0)


def describe_crash(status: int) -> dict[str, Any]:
    code = os.waitstatus_to_exitcode(status)
    cause = f"exit code {code}" if code >= 0 else signal.strsignal(-code)
    return {"raised": "Crash", "summary": f"Crash: Python ended ({cause})", "documented": False}


def call_apart(function: Function, call: Call, seconds: float) -> dict[str, Any] | None:
    """What was raised, or None if the call did not end in time."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        run_child(function, call, writing)
    os.close(writing)
    has_ended = bool(select.select([reading], [], [], seconds)[0])
    report = os.read(reading, 1 << 16) if has_ended else b""
    os.close(reading)
    # With all that it started.
    for process in (-child, child):
        with contextlib.suppress(OSError):
            os.kill(process, signal.SIGKILL)
    _, status = os.waitpid(child, 0)
    if not has_ended:
        return None
    return dict(json.loads(report)) if report else describe_crash(status)

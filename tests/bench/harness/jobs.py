"""Runs tasks side by side, each in a fork that is pinned to one core with all that it starts."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

Result = TypeVar("Result")

# A fork inherits the peers' slow imports, and leaves no state behind for the next task.
_CONTEXT = multiprocessing.get_context("fork")


def available_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0))


def _work(task: Callable[[], object], core: int, send: Callable[[object], None]) -> None:
    os.sched_setaffinity(0, {core})
    send(task())


def run_pinned(tasks: Iterable[Callable[[], Result]], jobs: int) -> Iterator[Result]:
    """Starts the tasks in order, and yields their results as they finish."""
    waiting = deque(tasks)
    free_cores = available_cores()[:jobs]
    running: dict[Any, tuple[BaseProcess, int]] = {}
    while waiting or running:
        while waiting and free_cores:
            core = free_cores.pop()
            reader, writer = _CONTEXT.Pipe(duplex=False)
            fork = _CONTEXT.Process(target=_work, args=(waiting.popleft(), core, writer.send))
            fork.start()
            writer.close()
            running[reader] = (fork, core)
        finished: Any
        for finished in wait(list(running)):
            process, core = running.pop(finished)
            try:
                result = finished.recv()
            except EOFError:
                raise SystemExit("A benchmark task failed; its error is above.") from None
            process.join()
            free_cores.append(core)
            yield result

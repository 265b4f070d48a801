"""Imports the module that the command line names, and serves it at $PORT."""

from __future__ import annotations

import importlib
import os
import sys
import traceback
from pathlib import Path

from .functions import ScannedModule
from .server import serve


def locate(given: str) -> tuple[Path, str]:
    """The folder to import from, and the dotted name, for a path or a dotted name."""
    if not given.endswith(".py") and "/" not in given:
        first = given.partition(".")[0]
        is_in_src = Path("src", first).is_dir() or Path("src", first + ".py").is_file()
        return Path("src" if is_in_src else "."), given
    path = Path(given).with_suffix("")
    if path.name == "__init__":
        path = path.parent
    root = path.parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    return root, ".".join(path.relative_to(root).parts)


def forget_namesake(root: Path, name: str) -> None:
    """A module called `calendar` must not be taken for the one that the adapter has imported."""
    first = name.partition(".")[0]
    if (root / f"{first}.py").is_file() or (root / first / "__init__.py").is_file():
        sys.modules.pop(first, None)


def main() -> None:
    root, name = locate(sys.argv.pop())
    sys.path.insert(0, str(root.resolve()))
    forget_namesake(root, name)
    try:
        module = importlib.import_module(name)
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        own = [frame for frame in frames if "importlib" not in frame.filename]
        lines = traceback.format_list(own) + traceback.format_exception_only(type(error), error)
        sys.exit("".join(lines).replace(os.getcwd() + "/", ""))
    serve(ScannedModule(module, root), int(os.environ["PORT"]))


if __name__ == "__main__":
    main()

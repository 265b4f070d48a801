"""Writes a finding's regression test: plain pytest, which calls the function."""

from __future__ import annotations

import inspect
import keyword
import re
from typing import Any

from .functions import Function, ScannedModule

TEMPLATE = """\
# Regression test for {id}, written by rook.
#
# Run it from the root of the repo: python3 -m pytest rook/regressions/test_{id}.py

from __future__ import annotations

{standard_imports}
from pathlib import Path
from typing import Any

REPO = Path(__file__).resolve().parents[2]
sys.path[:0] = [{folders}]

{imports}


{is_documented}

def test_{name}_raises_only_what_it_documents():
    print("Calling the function", flush=True)
    try:
        {call}
    except BaseException as error:
        if not is_documented(error, {name}):
            raise


if __name__ == "__main__":
    test_{name}_raises_only_what_it_documents()
    print("\\npassed")
"""


def is_documented(error: BaseException, function: Any) -> bool:
    """Whether the docstring names the exception or a base of it, other than to deny it."""
    text = re.sub(r"(?i)\b(never|not|without) (rais|throw)\w*[^.;\n]*", "", function.__doc__ or "")
    kinds = [kind for kind in type(error).__mro__ if kind not in (Exception, BaseException, object)]
    return any(re.search(rf"\b{kind.__name__}\b", text) for kind in kinds or [type(error)])


def import_line(module: str, name: str) -> str:
    if all(part.isidentifier() and not keyword.iskeyword(part) for part in module.split(".")):
        return f"from {module} import {name}  # noqa: E402"
    return f"{name} = __import__({module!r}, fromlist=[{name!r}]).{name}"


def write_test(module: ScannedModule, function: Function, cx_id: str, arguments: Any) -> str:
    call = function.call(arguments)
    homes = {name: cls.__module__ for name, cls in call.names.items()}
    homes[function.name] = module.name
    drivers = [name for name in ("asyncio", "itertools") if name in call.driver]
    folders = ["str(REPO)"]
    if module.root.parts:
        folders.insert(0, f"str(REPO / {str(module.root)!r})")
    return TEMPLATE.format(
        id=cx_id,
        name=function.name,
        standard_imports="\n".join(f"import {name}" for name in [*drivers, "re", "sys"]),
        folders=", ".join(folders),
        imports="\n".join(sorted(import_line(home, name) for name, home in homes.items())),
        is_documented=inspect.getsource(is_documented),
        call=call.driver.format(f"{function.name}({call.arguments})"),
    )

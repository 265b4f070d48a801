"""A bench app as a new user would have it: source and API description, with no trace of rook."""

import re
import shutil
import subprocess
from pathlib import Path

from harness.catalog import APPS

_SWITCH = re.compile(r"""\bbug\(['"]([\w-]+)['"]\)""")
_LITERALS = {".js": ("false", "true"), ".py": ("False", "True")}


def _fix_switches(source: Path, bug: str | None) -> str:
    """Each switch becomes a constant, so no variable is needed and no bug's name is left."""
    off, on = _LITERALS[source.suffix]
    code = source.read_text()
    if bug and bug not in _SWITCH.findall(code):
        raise ValueError(f"{source} has no switch for the bug {bug}")
    return _SWITCH.sub(lambda switch: on if switch[1] == bug else off, code)


def write(folder: Path, app: str, bug: str | None) -> None:
    """Makes `folder` a git repo of the app with `bug`, or else of its correct twin."""
    (source,) = (APPS / app).glob("app.*")
    (description,) = (APPS / app).glob("openapi.*")
    (folder / "common").mkdir(parents=True)
    (folder / source.name).write_text(_fix_switches(source, bug).replace("../common/", "./common/"))
    shutil.copy(APPS / "common" / f"web{source.suffix}", folder / "common")
    shutil.copy(description, folder)
    for arguments in (["init", "--quiet"], ["add", "--all"]):
        subprocess.run(["git", "-C", folder, *arguments], check=True)

"""Runs clang-tidy on every C++ source of a build: `tidy.py BUILD_FOLDER`.

A file takes many seconds, so clean results are remembered outside the checkout, under a key that
is the same in every clone and changes with anything in the project that could change the result.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-16"
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rook-tidy"
PROJECT_INCLUDE = re.compile(rb'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)


@dataclass(frozen=True)
class Source:
    path: Path
    command: str


def read_sources(build: Path) -> list[Source]:
    entries = json.loads((build / "compile_commands.json").read_text())
    sources = [Source(Path(entry["file"]).resolve(), entry["command"]) for entry in entries]
    return [source for source in sources if not source.path.is_relative_to(build)]


def project_files(source: Source) -> set[Path]:
    """The source, and every header of the project that it includes, directly or not."""
    folders = [Path(word[2:]) for word in shlex.split(source.command) if word.startswith("-I")]
    found = {source.path}
    unread = [source.path]
    while unread:
        path = unread.pop()
        for name in PROJECT_INCLUDE.findall(path.read_bytes()):
            candidates = [(folder / name.decode()).resolve() for folder in [path.parent, *folders]]
            header = next(filter(Path.is_file, candidates), None)
            if header is not None and header not in found:
                found.add(header)
                unread.append(header)
    return found


def cache_key(source: Source, tool_version: bytes) -> str:
    configurations = [folder / ".clang-tidy" for folder in source.path.parents]
    files = [*filter(Path.is_file, configurations), *sorted(project_files(source))]
    key = hashlib.sha256(tool_version + source.command.replace(str(ROOT), "").encode())
    for path in files:
        key.update(hashlib.sha256(path.read_bytes()).digest())
    return key.hexdigest()


def is_clean(source: Source, build: Path, tool_version: bytes) -> bool:
    marker = CACHE / cache_key(source, tool_version)
    if marker.exists():
        return True
    command = [TIDY, "-p", str(build), "--quiet", str(source.path)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    marker.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    sources = read_sources(build)
    # The later lines describe the machine, not the tool.
    tool_version = subprocess.check_output([TIDY, "--version"]).splitlines()[0]
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda source: is_clean(source, build, tool_version), sources))
    print(f"{sum(results)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

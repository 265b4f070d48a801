"""Runs clang-tidy on every C++ source of a build: `tidy.py BUILD_FOLDER`.

The build has one source for each folder. Clean results are remembered outside the checkout, under
a key that is the same in every clone and changes with anything in the project that could change
the result.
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
    flags: tuple[str, ...]


def read_sources(build: Path) -> list[Source]:
    sources = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        sources.append(Source(Path(entry["file"]).resolve(), tuple(words[1 : words.index("-o")])))
    return sources


def project_files(source: Source) -> set[Path]:
    """The source, and every header of the project that it includes, directly or not."""
    folders = [Path(word[2:]) for word in source.flags if word.startswith("-I")]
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


def marker_of(source: Source, tool_version: bytes) -> Path:
    key = hashlib.sha256(tool_version + " ".join(source.flags).replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", *sorted(project_files(source))]:
        key.update(hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).digest())
    return CACHE / key.hexdigest()


def check(source: Source, marker: Path) -> bool:
    if marker.exists():
        return True
    options = ["--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    flags = [*source.flags, "-Wno-unknown-warning-option"]  # They may be meant for GCC.
    command = [TIDY, *options, str(source.path), "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    marker.touch()
    return True


def main() -> int:
    sources = read_sources(Path(sys.argv[1]).resolve())
    # The later lines describe the machine, not the tool.
    tool_version = subprocess.check_output([TIDY, "--version"]).splitlines()[0]
    CACHE.mkdir(parents=True, exist_ok=True)
    markers = [marker_of(source, tool_version) for source in sources]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(check, sources, markers))
    print(f"{sum(verdicts)} of {len(sources)} folders are clean")
    return 0 if sources and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())

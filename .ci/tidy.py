"""Runs clang-tidy on every C++ source of a build: `tidy.py BUILD_FOLDER`.

Most of a file's time goes to the standard headers, so a module's files are checked together, as one
source. Clean results are remembered outside the checkout, under a key that is the same in every
clone and changes with anything in the project that could change the result.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

TIDY = "clang-tidy-16"
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rook-tidy"
PROJECT_INCLUDE = re.compile(rb'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)
UNNAMED_NAMESPACE = re.compile(r"^namespace \{$(.*?)^\}  // namespace$", re.MULTILINE | re.DOTALL)
DECLARED_NAME = re.compile(
    r"^(?!using|namespace)\w[^(=\n{;]*?(\w+)(?:\(| =| ?\{|;| :)", re.MULTILINE
)
LARGEST_BATCH = 24


@dataclass(frozen=True)
class Source:
    path: Path
    flags: tuple[str, ...]


@dataclass
class Batch:
    """Sources with the same flags, of which no two declare the same private name."""

    sources: list[Source] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


def read_sources(build: Path) -> list[Source]:
    sources = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        sources.append(Source(Path(entry["file"]).resolve(), tuple(words[1 : words.index("-o")])))
    return [source for source in sources if not source.path.is_relative_to(build)]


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
        key.update(hashlib.sha256(path.read_bytes()).digest())
    return CACHE / key.hexdigest()


def make_batches(sources: list[Source]) -> list[list[Source]]:
    batches: list[Batch] = []
    for source in sources:
        private_code = "".join(UNNAMED_NAMESPACE.findall(source.path.read_text()))
        names = set(DECLARED_NAME.findall(private_code))
        for batch in batches:
            has_room = len(batch.sources) < LARGEST_BATCH
            if has_room and batch.sources[0].flags == source.flags and not batch.names & names:
                break
        else:
            batch = Batch()
            batches.append(batch)
        batch.sources.append(source)
        batch.names |= names
    return [batch.sources for batch in batches]


def run_tidy(sources: list[Source]) -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as whole:
        whole.writelines(f'#include "{source.path}"  // NOLINT\n' for source in sources)
        whole.flush()
        options = ["--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
        command = [TIDY, *options, whole.name, "--", *sources[0].flags]
        return subprocess.run(command, capture_output=True, text=True, check=False)


def check(sources: list[Source], markers: dict[Source, Path]) -> bool:
    result = run_tidy(sources)
    if result.returncode == 0:
        for source in sources:
            markers[source].touch()
        return True
    # Files that compile alone may still clash.
    if len(sources) > 1 and "[clang-diagnostic-error]" in result.stdout:
        half = len(sources) // 2
        verdicts = [check(sources[:half], markers), check(sources[half:], markers)]
        return all(verdicts)
    print(result.stdout + result.stderr, flush=True)
    return False


def main() -> int:
    sources = read_sources(Path(sys.argv[1]).resolve())
    # The later lines describe the machine, not the tool.
    tool_version = subprocess.check_output([TIDY, "--version"]).splitlines()[0]
    CACHE.mkdir(parents=True, exist_ok=True)
    markers = {source: marker_of(source, tool_version) for source in sources}
    batches = make_batches([source for source in sources if not markers[source].exists()])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(lambda batch: check(batch, markers), batches))
    clean = sum(marker.exists() for marker in markers.values())
    print(f"{clean} of {len(sources)} files are clean")
    return 0 if sources and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())

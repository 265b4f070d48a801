"""The fenced samples in the documentation, and a way to run those that are commands."""

import os
import re
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^ *```\w*\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Sample:
    page: str
    text: str

    @property
    def yaml(self):
        return YAML(typ="safe").load(self.text)

    @property
    def commands(self):
        """Of a transcript, those after a prompt; of a script, every line."""
        lines = self.text.replace("\\\n", "").splitlines()
        typed = [line.removeprefix("$ ") for line in lines if line.startswith("$ ")]
        return typed or lines

    @property
    def output(self):
        return [line for line in self.text.splitlines() if not line.startswith("$ ")]


SAMPLES = [
    Sample(page.name, textwrap.dedent(text))
    for page in PAGES
    for text in FENCE.findall(page.read_text())
]
taken = set()


def sample(page, words):
    """The page's only sample with these words. Call it on import, so that it counts as tested."""
    [found] = [each for each in SAMPLES if each.page == page and words in each.text]
    taken.add(found)
    return found


def shell(rook, command, cwd, env=None):
    """Runs a line of the docs, with the rook under test as `rook`."""
    tools = rook.folder / "docs-bin"
    if not tools.exists():
        tools.mkdir()
        (tools / "rook").symlink_to(rook.binary)
    return subprocess.run(
        ["bash", "-c", command],
        cwd=cwd,
        env=rook.environment({"PATH": f"{tools}:{os.environ['PATH']}"} | (env or {})),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
        check=False,
    )


def assert_shows(shown, output):
    """Each line that the docs show was printed, in that order. Numbers may differ; `...` skips."""
    printed = iter(_shape(line) for line in output.splitlines())
    for line in shown:
        if line.strip() not in ("", "..."):
            assert _shape(line) in printed, f"{line!r} is not in:\n{output}"


def _shape(line):
    return re.sub(r"\s+", " ", re.sub(r"\d[\d.,]*", "0", line)).replace("sequences", "sequence")

"""The documentation hangs together, and names only what rook has."""

import re

import docs_samples
import pytest
import test_docs_commands  # noqa: F401
import test_docs_models  # noqa: F401
from docs_samples import FENCE, PAGES, ROOT, SAMPLES

ALL_PAGES = [*PAGES, *ROOT.glob("examples/*/README.md"), *ROOT.glob("tests/*/README.md")]

# The samples that these tests cannot run, by words of theirs, and what stands behind them instead.
NOT_RUN_HERE = {
    "tests/bench/run.sh": "The figures beside it are from it.",
    "cmake --preset release": "test_install.py packages and installs the build at hand.",
    "uses: actions/checkout": "test_reports.py runs the action's steps.",
    "junit: rook/reports/junit.xml": "Never run on GitLab, as the page says.",
    "kubectl apply": "Never run on a cluster, as the page says.",
    "ROOK_TEST_IMAGE": "Never run with Docker, as the page says.",
    "check_frameworks.py": "It installs many frameworks.",
    "rook.example.com": "test_sign_in.py does this with a local provider.",
    "OWNER/REPO": "test_shipping.py does this with a stand-in for GitHub.",
    "OPENAI_BASE_URL": "It needs a language model.",
}


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)$", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    prose = re.sub(r"`[^`]*`", "code", FENCE.sub("", page.read_text()))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose) if "://" not in link]


@pytest.mark.parametrize("page", ALL_PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for link in links_of(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link


def test_the_readme_leads_to_every_page():
    linked = {link.partition("#")[0] for link in links_of(ROOT / "README.md")}
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= linked


def test_every_sample_is_run_or_accounted_for():
    untested = [each for each in SAMPLES if each not in docs_samples.taken]
    for each in untested:
        assert any(words in each.text for words in NOT_RUN_HERE), each
    for words in NOT_RUN_HERE:
        assert any(words in each.text for each in untested), words


def test_the_docs_and_the_help_name_the_same_commands_and_flags(rook):
    listing = re.split(r"(?i)subcommands:", rook("--help").stdout)[1].split("\n\n")[0]
    commands = re.findall(r"^  ([a-z]+) ", listing, re.MULTILINE)
    assert "run" in commands
    flags = {}
    for command in commands:
        words = ["report", "merge"] if command == "report" else [command]
        flags[command] = set(re.findall(r"--[a-z-]+", rook(*words, "--help").stdout))
    docs = "\n".join(page.read_text() for page in ALL_PAGES)

    typed = [line for each in SAMPLES for line in each.commands]
    for line in [*re.findall(r"`([^`]+)`", FENCE.sub("", docs)), *typed]:
        if use := re.match(r"rook ([a-z]+)([^#]*)", line):
            assert use[1] in flags, line
            assert set(re.findall(r"--[a-z-]+", use[2])) <= flags[use[1]], line
    for command, own_flags in flags.items():
        assert f"`rook {command}" in docs
        assert own_flags - {"--help"} <= set(re.findall(r"--[a-z-]+", docs)), command

"""Runs rook on a copy of one of the apps in bare/, none of which has a model."""

import json
import shutil
from pathlib import Path

from ruamel.yaml import YAML

APPS = Path(__file__).with_name("bare")


def copy_app(rook, name, folder="repo"):
    repo = shutil.copytree(APPS / name, rook.folder / folder)
    shutil.copy(APPS / "openapi.yaml", repo)
    return repo


def app_section(repo):
    return YAML(typ="safe").load(repo / "rook/rook.yaml")["app"]


def prove(rook, repo, agent="none"):
    """Checks that rook starts the app and adds notes to it. Gives the model's `app` section."""
    before = {path: path.read_bytes() for path in repo.rglob("*") if path.is_file()}
    flags = ["--ci", "--auto", "--agent", agent, "--sequences", 10, "--workers", 1]
    result = rook("run", repo, *flags, timeout=1800)
    assert result.returncode == 0, result.stdout + result.stderr
    report = json.loads((repo / "rook/reports/report.json").read_text())
    assert any("note" in action["name"] and action["accepted"] for action in report["actions"])
    assert before == {path: path.read_bytes() for path in before}
    return app_section(repo)

"""rook works out how to start apps that need no download. check_frameworks.py has the others."""

import json
import shutil

from bare_repo import app_section, copy_app, prove


def test_a_script_with_a_fixed_port_a_database_file_and_a_missing_variable(rook):
    app = prove(rook, copy_app(rook, "python-script"))
    assert app["setup"].startswith("sed -i ")
    assert app["start"].endswith('cd "$ROOK_DATA_DIR" && python3 notes.py')
    assert app["env"] == {"NOTEBOOK_NAME": "development"}


def test_a_procfile(rook):
    repo = copy_app(rook, "node-script")
    (repo / "Procfile").write_text("web: node notes.mjs serve\n")
    app = prove(rook, repo)
    assert app["start"] == "node notes.mjs serve"
    assert "setup" not in app


def test_a_dockerfile_for_an_app_in_no_language_that_rook_reads(rook):
    repo = copy_app(rook, "node-script")
    (repo / "notes.mjs").rename(repo / "notes.in")
    (repo / "Dockerfile").write_text(
        "FROM node:20\nWORKDIR /srv\nCOPY . .\nRUN apt-get update\nRUN cp notes.in notes.mjs\n"
        'EXPOSE 3000\nCMD ["node", "/srv/notes.mjs", "serve"]\n'
    )
    app = prove(rook, repo)
    assert (app["image"], app["setup"]) == ("node:20", "cp notes.in notes.mjs")


def test_a_file_name_stays_text(rook):
    repo = copy_app(rook, "python-script")
    (repo / "notes.py").rename(repo / "-it's {{ env.X }} $(exit 1).py")
    prove(rook, repo)


def test_an_agent_starts_what_the_guesses_cannot(rook):
    repo = copy_app(rook, "node-script")
    answer = {"setup": "", "start": "node notes.mjs serve", "ready": "/", "test": "", "env": []}
    agent = rook.folder / "agent"
    agent.write_text(f"#!/bin/sh\ncat >/dev/null\necho '{json.dumps(answer)}'\n")
    agent.chmod(0o755)
    assert prove(rook, repo, f"command:{agent}")["start"] == "node notes.mjs serve"


def test_the_lines_shown_for_an_app_that_does_not_start_can_be_corrected(rook):
    repo = copy_app(rook, "node-script")
    result = rook("run", repo, "--auto", "--agent", "none")
    assert result.returncode == 2
    assert "usage: notes.mjs serve" in result.stderr
    assert "--base-url" in result.stderr
    lines = result.stderr[result.stderr.index("version: 1") : result.stderr.index("Or start")]
    indent = result.stderr.partition("version: 1")[0].rpartition("\n")[2]
    model = lines.replace("\n" + indent, "\n").replace("notes.mjs", "notes.mjs serve")
    (repo / "rook").mkdir(exist_ok=True)
    (repo / "rook/rook.yaml").write_text(model.rstrip() + "\n")
    result = rook("run", repo, "--auto", "--agent", "none", "--sequences", 10)
    assert result.returncode == 0, result.stdout + result.stderr


def test_several_apps_are_listed_and_one_can_be_chosen_by_its_folder(rook):
    first = copy_app(rook, "python-script", "repo/first")
    shutil.copytree(first, rook.folder / "repo/second")
    result = rook("run", "repo", "--auto", "--agent", "none")
    assert result.returncode == 2
    assert "found 2 apps" in result.stderr
    assert "second/notes.py" in result.stderr
    assert rook("init", cwd=first).returncode == 0
    assert app_section(first)["start"].endswith("python3 notes.py")

"""Starts an app of each framework for real. It downloads and compiles, so it runs only by name:

build/test-venv/bin/python -m pytest tests/e2e/check_frameworks.py
"""

import pytest
from bare_repo import copy_app, prove


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("fastapi", "uvicorn --factory notes.main:create_app"),
        ("flask", "python3 app.py"),
        ("django", "manage.py runserver"),
        ("express", "node dist/server.js"),
        ("fastify", "node --env-file=.env server.js"),
        ("go", "./app.bin"),
        ("spring", "java -jar target/*.jar"),
    ],
)
def test_framework(rook, name, start):
    assert start in prove(rook, copy_app(rook, name))["start"]


def test_spring_with_gradle(rook):
    repo = copy_app(rook, "spring")
    (repo / "pom.xml").unlink()
    assert "bootJar" in prove(rook, repo)["setup"]


@pytest.mark.parametrize(
    ("name", "text", "tool"),
    [
        ("Pipfile", '[packages]\nflask-sqlalchemy = "*"\n', "pipenv install"),
        (
            "pyproject.toml",
            "[tool.poetry]\npackage-mode = false\n"
            '[tool.poetry.dependencies]\npython = "^3.10"\nflask-sqlalchemy = "*"\n',
            "poetry install",
        ),
    ],
    ids=["pipenv", "poetry"],
)
def test_python_package_manager(rook, name, text, tool):
    repo = copy_app(rook, "flask")
    (repo / name).write_text(text)
    assert tool in prove(rook, repo)["setup"]

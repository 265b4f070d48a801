"""Every string under `app` is a template, which sees `env`."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

KIOSK = Path(__file__).parents[1] / "compatibility"


@pytest.fixture
def kiosk(rook):
    """A project whose app has its routes under /v1."""
    shutil.copy(KIOSK / "kiosk.py", rook.folder)
    (rook.folder / "rook").mkdir()
    model = (KIOSK / "1/javascript/rook/rook.yaml").read_text()
    settings = "  start: exec python3 -S kiosk.py\n  ready: '{{ env.READY }}'\n"
    settings += "  base_path: '{{ env.API }}'\n  image: 'python:{{ env.TAG }}'\n"
    (rook.folder / "rook/rook.yaml").write_text(
        f"app:\n{settings}{model[model.index('actions:') :]}"
    )
    return {"ROOK_ENV_READY": "/health", "ROOK_ENV_API": "/v1/", "ROOK_ENV_TAG": "3.11"}


def test_paths_are_filled_in_by_the_search_and_by_the_test(rook, kiosk):
    assert rook("check").returncode == 0
    result = rook("run", "--seed", 1, "--no-fix", "--sandbox", "none", env=kiosk)
    assert result.returncode == 1, result.stdout + result.stderr
    test = rook.folder / "rook/regressions/test_cx_001.py"
    assert "/health" not in test.read_text()
    tried = subprocess.run(
        [sys.executable, test],
        env=rook.environment(kiosk),
        capture_output=True,
        text=True,
        check=False,
    )
    assert "ticket.charges = 2" in tried.stdout + tried.stderr


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"ROOK_ENV_API": None}, "ROOK_ENV_API is not set"),
        ({"ROOK_ENV_API": "v1"}, '"{{ env.API }}" gives no path'),
        ({"ROOK_ENV_READY": "/a\r\nb"}, '"{{ env.READY }}" gives no path'),
    ],
)
def test_a_value_that_does_not_fit_is_named(rook, kiosk, change, reason):
    env = {name: value for name, value in (kiosk | change).items() if value is not None}
    result = rook("run", "--sandbox", "none", env=env)
    assert result.returncode == 2
    assert reason in result.stderr


def test_the_description_is_the_one_that_the_template_names(project):
    project.serve()
    project.model["app"]["openapi"] = "{{ env.SPEC }}.yaml"
    project.model["rules"] = []
    result = project.rook(
        *project.arguments("run", "--auto", "--agent", "none", "--sequences", 1),
        cwd=project.folder,
        env={"ROOK_ENV_SPEC": "lost"},
    )
    assert "going on without the API description lost.yaml" in result.stdout + result.stderr


def test_the_image_is_filled_in(rook, kiosk):
    result = rook("run", "--sandbox", "docker", env=kiosk | {"ROOK_ENV_TAG": "no such tag"})
    assert "app.image is no image's name: python:no such tag" in result.stderr

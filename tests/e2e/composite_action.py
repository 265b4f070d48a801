"""A stand-in for GitHub's runner, with just enough of it to run rook's action.

The shell steps are the real ones. The source that they build is a CMake project that only copies
the binary under test, and the commands that would change this machine do nothing.
"""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from conftest import ROOT
from ruamel.yaml import YAML

ACTION = ".github/actions/rook"
COPYING_PROJECT = """cmake_minimum_required(VERSION 3.21)
project(rook NONE)
add_custom_target(link ALL ${{CMAKE_COMMAND}} -E create_symlink "{binary}" rook)
"""


@dataclass
class Result:
    has_failed: bool = False
    log: str = ""
    outputs: dict = field(default_factory=dict)


def write_idle_program(file):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("#!/bin/sh\n")
    file.chmod(0o755)


class Job:
    def __init__(self, rook):
        self.rook = rook
        self.temp = rook.folder / "runner"
        self.source = self.temp / "source"
        self.artifacts = rook.folder / "artifacts"
        self.sarif_runs = []
        self.context = {}
        shutil.copytree(ROOT / ACTION, self.source / ACTION)
        shutil.copy(ROOT / "CMakePresets.json", self.source)
        (self.source / "CMakeLists.txt").write_text(COPYING_PROJECT.format(binary=rook.binary))
        for folder in ("include", "src"):
            (self.source / folder).mkdir()
        write_idle_program(self.source / ".ci/install-packages")
        for name in ("sudo", "apt-get", "sysctl"):
            write_idle_program(self.temp / "bin" / name)
        (self.temp / "path").write_text(f"{self.temp / 'bin'}\n")

    def use_action(self, **inputs):
        action = YAML(typ="safe").load(self.source / ACTION / "action.yml")
        defaults = {name: each["default"] for name, each in action["inputs"].items()}
        assert set(inputs) <= set(defaults)
        self.context = {f"inputs.{name}": value for name, value in (defaults | inputs).items()}
        self.context["runner.temp"] = str(self.temp)
        result = Result()
        for step in action["runs"]["steps"]:
            condition = step.get("if", "success()")
            if (result.has_failed and "always()" not in condition) or not self.is_true(condition):
                continue
            if "run" in step:
                self.run_script(step, result)
            else:
                self.use(step["uses"], self.fill(step["with"]))
        result.outputs = self.fill({name: o["value"] for name, o in action["outputs"].items()})
        return result

    def is_true(self, condition):
        def holds(term):
            if term in ("always()", "success()"):
                return True
            name, operator, value = re.fullmatch(r"(\S+) ([=!])= '(.*)'", term).groups()
            return (self.context.get(name, "") == value) == (operator == "=")

        return all(map(holds, condition.split(" && ")))

    def fill(self, templates):
        def value_of(match):
            return self.context.get(match[1], "")

        return {k: re.sub(r"\$\{\{ (\S+) }}", value_of, str(v)) for k, v in templates.items()}

    def run_script(self, step, result):
        assert step["shell"] == "bash"
        assert "${{" not in step["run"]
        output = self.temp / "output"
        output.write_text("")
        folders = [*reversed((self.temp / "path").read_text().splitlines()), os.environ["PATH"]]
        variables = {
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(self.source / ACTION),
            "GITHUB_OUTPUT": str(output),
            "GITHUB_PATH": str(self.temp / "path"),
            "RUNNER_TEMP": str(self.temp),
            "PATH": os.pathsep.join(folders),
        }
        script = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=self.rook.folder,
            env=self.rook.environment(variables | self.fill(step.get("env", {}))),
            capture_output=True,
            text=True,
            check=False,
        )
        result.has_failed |= script.returncode != 0
        result.log += script.stdout + script.stderr
        for line in output.read_text().splitlines():
            name, _, value = line.partition("=")
            self.context[f"steps.{step['id']}.outputs.{name}"] = value

    def use(self, action, inputs):
        match action.partition("@")[0]:
            case "actions/cache":
                assert re.search("-[0-9a-f]{64}$", inputs["key"])
            case "actions/upload-artifact":
                shutil.copytree(inputs["path"], self.artifacts / inputs["name"])
            case "actions/download-artifact":
                for artifact in self.artifacts.glob(inputs["pattern"]):
                    shutil.copytree(artifact, Path(inputs["path"]) / artifact.name)
            case "github/codeql-action/upload-sarif":
                self.sarif_runs += json.loads(Path(inputs["sarif_file"]).read_text())["runs"]
            case _:
                raise AssertionError(f"the stand-in does not know {action}")

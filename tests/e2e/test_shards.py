"""--shard and `rook report merge`, also as the action and the Kubernetes example run them."""

import json
import os
import shutil
import subprocess

import pytest
from bank_project import Project, builtin, rule
from composite_action import Job
from conftest import ROOT, Rook
from report_folder import ReportFolder, workflow_commands
from ruamel.yaml import YAML

NEVER_EMPTY = rule("account.balance != 0", id="never-empty")


@pytest.fixture(scope="module")
def reports(rook_binary, tmp_path_factory):
    """Shards of one model, each run in a checkout of its own."""
    folder = tmp_path_factory.mktemp("shards")

    def run(name, shard, *args, traits=(), expect):
        project = Project(Rook(rook_binary, folder / "checkouts" / name))
        project.serve(*traits)
        project.model["app"] = {}
        project.model["rules"].append(NEVER_EMPTY)
        flags = ["--shard", shard, "--sequences", 60, "--report-dir", folder / name, *args]
        try:
            project.command("run", *flags, expect=expect)
        finally:
            project.close()

    run("held-1", "1/2", "--rule", "the-rule", expect=0)
    run("held-2", "2/2", "--rule", "the-rule", expect=0)
    run("empty-1", "1/2", "--seed", 1, expect=1)
    run("overdraft-2", "2/2", "--seed", 1, "--rule", "the-rule", traits=["overdraft"], expect=1)
    return folder


@pytest.fixture
def merge(rook, reports):
    """Merges copies of the reports. `changes` gives a function for each that is to be edited."""

    def merge_copies(*names, expect, changes=None):
        for name in set(names):
            shutil.copytree(reports / name, rook.folder / name, dirs_exist_ok=True)
        for name, change in (changes or {}).items():
            file = rook.folder / name / "report.json"
            report = json.loads(file.read_text())
            file.write_text(change(report) or json.dumps(report, indent=1))
        result = rook("report", "merge", *names)
        assert result.returncode == expect, result.stdout + result.stderr
        merged = ReportFolder(rook.folder / "rook/reports")
        assert merged.json["exit_code"] == expect
        assert all(problem in result.stderr for problem in merged.problems)
        return merged

    return merge_copies


def test_shards_without_a_seed_add_up(merge, reports):
    merged = merge("held-2", "held-1", expect=0)
    parts = [ReportFolder(reports / name) for name in ("held-1", "held-2")]

    assert [part.json["sequences"] for part in (*parts, merged)] == [30, 30, 60]
    assert merged.rules["the-rule"]["checks"] == sum(p.rules["the-rule"]["checks"] for p in parts)
    categories = [part.sarif["automationDetails"]["id"] for part in (*parts, merged)]
    assert categories == ["rook/shard-1-of-2/", "rook/shard-2-of-2/", "rook/"]


def test_findings_with_one_id_get_a_file_each(merge, rook):
    merged = merge("empty-1", "overdraft-2", expect=1)

    assert {each["cx"] for each in merged.rules.values()} == {"cx_001", "cx_002"}
    assert merged.rules["never-empty"]["found_by"] == [{"shard": 1, "cx": "cx_001"}]
    assert merged.rules["the-rule"]["found_by"] == [{"shard": 2, "cx": "cx_001"}]
    for rule_id, each in merged.rules.items():
        explained = rook("explain", f"rook/reports/findings/{each['cx']}.json")
        assert f"{each['cx']}: {rule_id} is broken" in explained.stdout


def test_a_rule_that_two_shards_broke_is_one_finding_with_the_fewer_steps(merge, reports):
    def as_a_longer_first_shard(report):
        report["shard"]["number"] = 1
        steps = report["rules"][0]["counterexample"]["steps"]
        steps.append(steps[-1])

    shutil.copytree(reports / "overdraft-2", reports / "longer", dirs_exist_ok=True)
    merged = merge("longer", "overdraft-2", expect=1, changes={"longer": as_a_longer_first_shard})

    assert [each["shard"] for each in merged.rules["the-rule"]["found_by"]] == [2, 1]
    assert merged.rules["the-rule"]["steps"] == 3
    assert len(merged.sarif["results"]) == len(merged.on_page("article")) == 1


def test_one_shard_settles_what_another_did_not_reach(project, rook):
    project.model["rules"] = [builtin("no_server_error"), rule("true", when="account.balance < 5")]
    for shard, traits, expect in ((1, ["feature-off"], 2), (2, [], 0)):
        project.serve(*traits)
        flags = ["--shard", f"{shard}/2", "--report-dir", rook.folder / f"all/{shard}/deeper"]
        project.run(*flags, sequences=60, expect=expect)
        project.close()
    first = ReportFolder(rook.folder / "all/1/deeper")
    assert [each["kind"] for each in first.json["problems"]] == ["rule_unchecked", "never_accepted"]

    for _ in ("first", "again, with its own output among the input"):
        assert rook("report", "merge", "all", "--report-dir", "all").returncode == 0
        assert ReportFolder(rook.folder / "all").rules["the-rule"]["status"] == "held"


def never_accept(report):
    report["actions"][1].update(accepted=0, refused=10)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda r: r["shard"].update(number=1), "shard 1/2 is there twice"),
        (lambda r: r["shard"].update(count=3), "is one of 2 shards, but"),
        (lambda r: r.update(model_hash="sha256:0"), "are of different models"),
        (lambda r: json.dumps(r)[:200], "cannot be read: held-2/report.json:1:"),
        (lambda r: r.update(version=2), "this report has version 2"),
        (lambda r: r.update(rules={}), "'rules' must be a list"),
        (lambda r: r["rules"][0].update(status="fine"), "unknown status 'fine'"),
        (lambda r: r.update(exit_code=1), "not the whole report of a search"),
        (lambda r: r.update(exit_code=2, problems=[{"message": "it hung"}]), "shard 2: it hung"),
    ],
)
def test_shards_that_are_not_one_whole_search_prove_nothing(merge, change, problem):
    merged = merge("held-1", "held-2", expect=2, changes={"held-2": change})
    assert problem in merged.problems[0]
    assert merged.junit_results()["the run"] == "error"


def test_an_action_is_never_accepted_if_no_shard_accepted_it(merge):
    changes = {"held-1": never_accept, "held-2": never_accept}
    merged = merge("held-1", "held-2", expect=2, changes=changes)
    assert merged.problems == ["action 'withdraw' was sent 20 times and never accepted"]


def test_a_missing_shard_is_exit_2_unless_a_rule_is_broken(merge, rook):
    assert merge("held-1", expect=2).problems == ["shard 2 of 2 is missing"]
    assert merge("overdraft-2", expect=1).problems == ["shard 1 of 2 is missing"]
    result = rook("report", "merge", "held-1", "nowhere", "--report-dir", "held-1")
    assert result.returncode == 2
    assert "there is no shard's report.json in nowhere" in result.stderr
    assert "merged" not in ReportFolder(rook.folder / "held-1").json


def test_a_fix_comes_through_a_merge(merge, rook):
    diff = "--- a/my bank.py\n+++ b/my bank.py\n@@ -7 +7 @@\n-if a < b:\n+if a <= b:  # ```\n"
    kinds = ["replay", "project_tests", "regression_test", "fresh_search"]
    citation = {"file": "my bank.py", "first_line": 7, "last_line": 9, "remark": "::error::x"}

    def add_fix(report):
        (rook.folder / "overdraft-2/findings/cx_001.patch").write_bytes(b"exact \xff\r\n")
        report["project"] = "services"
        report["rules"][0]["fix"] = {
            "verdict": "verified",
            "diagnosis": {"cause": "1. <b>The limit</b>", "lines": [citation]},
            "diff": diff,
            "checks": [{"kind": kind, "result": "passed", "summary": "fine"} for kind in kinds],
            "open_rules": ["never-empty"],
            "shipment": {"branch": "rook/fix-the-rule"},
        }

    merged = merge("overdraft-2", expect=1, changes={"overdraft-2": add_fix})

    assert merged.sarif_places() == [("services/my%20bank.py", 7)]
    assert merged.on_page("h1") == ["✗ 1 of 1 rule broken; its fix is verified."]
    assert merged.on_page("pre[@class='diff']") == [diff]
    assert merged.on_page("ol[@class='checks']/li/span") == ["passed"] * 4
    assert {"rook/fix-the-rule", "never-empty"} <= set(merged.on_page("dd"))
    assert [block.content for block in merged.markdown_blocks if block.info == "diff"] == [diff]
    assert (rook.folder / "rook/reports/findings/cx_001.patch").read_bytes() == b"exact \xff\r\n"


def test_the_action_builds_rook_runs_shards_and_merges_them(project, rook):
    project.serve("overdraft")
    project.arguments()
    injected = "$(touch injected)"
    folder = project.folder.rename(rook.folder / f"my {injected}")
    job = Job(rook)
    args = " ".join(["--seed", "1", "--sequences", "60", *project.flags])
    for shard in ("1/2", "2/2"):
        result = job.use_action(path=folder.name, shard=shard, args=args)
        assert (result.has_failed, result.outputs["exit-code"]) == (False, "1"), result.log
    assert (job.artifacts / "rook-shard-2-of-2/rook/regressions/manifest.json").exists()

    result = job.use_action(command="merge", sarif="true")
    assert (result.has_failed, result.outputs["exit-code"]) == (True, "1"), result.log
    assert [command.name for command in workflow_commands(result.log)] == ["error"]
    assert ReportFolder(job.artifacts / "rook-merge").problems == []
    assert [upload["automationDetails"]["id"] for upload in job.sarif_runs] == ["rook/"]

    project.close()
    project.serve()
    lines = "\n".join([*project.flags, ""])
    result = job.use_action(command="verify", path=folder.name, args=lines, binary=str(rook.binary))
    assert (result.has_failed, result.outputs["exit-code"]) == (False, "0"), result.log
    for inputs in ({"command": injected}, {"shard": injected}, {"shard": "1/2", "args": injected}):
        assert job.use_action(binary=str(rook.binary), sandbox="none", **inputs).has_failed
    assert not list(rook.folder.rglob("injected"))


def test_the_kubernetes_jobs_run_every_shard_and_merge_them(project, rook):
    project.arguments()
    _, search, merging = YAML(typ="safe").load_all(ROOT / "examples/ci/kubernetes.yaml")

    def run_pod(job, **more):
        (container,) = job["spec"]["template"]["spec"]["containers"]
        variables = {each["name"]: each["value"] for each in container["env"]}
        assert int(variables.get("SHARDS", 1)) == job["spec"].get("completions", 1)
        small = {"SHARDS": "2", "SEQUENCES": "20", "REPORTS": str(rook.folder / "volume")}
        path = {"PATH": f"{rook.binary.parent}{os.pathsep}{os.environ['PATH']}"}
        environment = rook.environment(variables | small | path | more)
        return subprocess.run(container["command"], cwd=project.folder, env=environment).returncode

    assert run_pod(search, JOB_COMPLETION_INDEX="0") == 0
    assert run_pod(merging) == 2
    assert run_pod(search, JOB_COMPLETION_INDEX="1") == 0
    assert run_pod(merging) == 0

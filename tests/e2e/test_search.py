"""What a search saves and reports."""

from bank_project import outline, withdrawal


def test_one_seed_gives_one_counterexample_whatever_the_workers(project):
    project.serve("overdraft")
    results = []
    for workers in (1, 3, 16):
        project.run("--workers", workers, expect=1, sequences=500)
        found_after = project.report()["rules"][0]["found_after"]["sequences"]
        results.append((project.counterexample()["steps"], found_after))
        (project.saved / "cx_001.json").unlink()
    assert outline(results[0][0]) == ["open", "withdraw", "withdraw"]
    assert results == [results[0]] * 3


def test_a_scenario_runs_first_and_the_report_says_so(project):
    project.serve("overdraft")
    project.play("open", withdrawal(5), withdrawal(5), expect=1)
    report = project.report()
    (outcome,) = report["rules"]
    assert (report["version"], report["seed"], report["sequences"]) == (1, 1, 1)
    assert report["requests"] >= report["steps"] == 3
    assert (outcome["status"], outcome["cx"]) == ("broken", "cx_001")
    assert outcome["found_after"].keys() >= {"sequences", "requests", "seconds"}
    assert project.counterexample()["reproduced"] == "10/10"


def test_a_saved_counterexample_runs_first_and_is_not_saved_twice(project):
    project.serve("overdraft")
    project.run(expect=1, sequences=500)
    before = project.counterexample()
    project.run(expect=1, sequences=1)
    assert [file.name for file in project.saved.iterdir()] == ["cx_001.json"]
    assert project.counterexample() == before


def test_a_new_counterexample_takes_the_next_free_number(project):
    project.serve("overdraft")
    project.save_overdraft()
    project.model["rules"][0]["id"] = "another-rule"
    project.run(expect=1, sequences=500)
    assert project.counterexample("cx_001")["rule"]["id"] == "the-rule"
    assert project.counterexample("cx_002")["rule"]["id"] == "another-rule"

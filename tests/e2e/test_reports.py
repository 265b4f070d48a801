"""The files that --ci writes, and what rook tells GitHub."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from bank_project import builtin, rule
from report_folder import ReportFolder, text_of, workflow_commands
from till_project import BUG, CURE, KEY

HOSTILE = (
    ']]> </script></style><img src=x onerror=alert(1)> &amp; " ``` | [a](b) ![c](d) {0} %0A'
    "\n::error::forged\n\u00a0 ::stop-commands::x\r::warning::y ##[error]z\n# Title\n````\n"
    "\x00\x08\x1b[2J\x7f\x9b\ufffe\uffff"
)
NOT_UTF8 = b"\xff\xc0\xaf\xed\xa0\x80\xf4\x90\x80\x80\xe2\x82"


class HostileApp(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(200, json.dumps({"balance": 0, HOSTILE: [HOSTILE]}).encode())

    def do_POST(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path == "/accounts":
            self.answer(201, b'{"id": 1}')
        else:
            self.answer(500, NOT_UTF8 + HOSTILE.encode())

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hostile_project(project):
    project.server = ThreadingHTTPServer(("127.0.0.1", 0), HostileApp)
    threading.Thread(target=project.server.serve_forever, args=[0.01], daemon=True).start()
    project.flags = ["--base-url", f"http://127.0.0.1:{project.server.server_port}"]
    return project


def run_on_github(project, *args, expect):
    """Returns the report, and the commands in rook's output."""
    summary = project.rook.folder / "step-summary.md"
    summary.write_text("Earlier.\n")
    arguments = project.arguments("run", "--ci", "--seed", 1, "--workers", 1, *args)
    github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)}
    result = project.rook(*arguments, cwd=project.folder, env=github)
    assert result.returncode == expect, result.stdout + result.stderr
    report = ReportFolder(project.folder / "rook/reports")
    assert summary.read_text() == "Earlier.\n" + report.markdown
    return report, workflow_commands(result.stdout + result.stderr)


def assert_markdown_is_only_rooks(report):
    inline = [part for block in report.markdown_blocks for part in block.children or []]
    assert {part.type for part in inline} <= {"text", "strong_open", "strong_close"}
    raw = [block.content for block in report.markdown_blocks if block.type == "html_block"]
    assert raw == ["<details><summary>Actions</summary>\n", "</details>\n"]
    assert "h1" not in {block.tag for block in report.markdown_blocks}


def line_of_rule(project, rule_id):
    lines = (project.folder / "rook/rook.yaml").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if f'"{rule_id}"' in line)


def test_a_finding_is_in_every_format(project):
    project.serve("overdraft")
    (project.rook.folder / ".git").mkdir()
    project.actions["idle"] = {"request": "GET /", "weight": 0}
    project.model["rules"] += [builtin("no_server_error"), rule("true", id="p", status="proposed")]
    report, commands = run_on_github(project, "--sequences", 40, expect=1)

    assert report.junit_results() == {
        "the-rule": "failure",
        "no-server-error": "system-out",
        "p": "skipped",
    }
    assert "withdraw account1 amount=5" in report.junit.find(".//failure").text
    ((file, line),) = report.sarif_places()
    assert file == "project/rook/rook.yaml"
    assert line in (line_of_rule(project, "the-rule") - 1, line_of_rule(project, "the-rule"))
    (command,) = commands
    assert command.name == "error"
    assert (command.properties["file"], command.properties["line"]) == (file, str(line))
    assert report.markdown.startswith("## rook: ✗ 1 of 2 rules broken.")
    assert "Actions that were never sent: idle." in report.on_page("ul/li")

    opened, *withdrawals = report.page.findall(".//ol[@class='timeline']/li")
    assert "balance5" in text_of(opened.find("div[@class='state']"))
    changes = [text_of(step.find(".//tr[@class='changed']")) for step in withdrawals]
    assert changes in (["balance5 → 4", "balance4 → -1"], ["balance5 → 0", "balance0 → -1"])
    assert withdrawals[-1].get("class") == "broken"
    copy = project.folder / "rook/reports/findings/cx_001.json"
    assert json.loads(copy.read_text()) == project.counterexample()

    project.close()
    project.serve()
    report, commands = run_on_github(project, "--sequences", 40, expect=0)
    assert (report.sarif["results"], commands, copy.exists()) == ([], [], False)
    assert report.on_page("h1") == ["✓ All 2 rules held."]


def test_a_verified_fix_is_in_every_format_without_its_secret(till, rook):
    patch = till.write_patch(("orders.py", BUG, f"{CURE}  # </pre> {KEY}"))
    _, fix = till.fix("--patch", patch, expect=0)
    report = ReportFolder(rook.folder / "reports")

    assert report.on_page("h1") == ["✓ The fix is verified."]
    assert report.on_page("span[@class='added']") == [f"+    {CURE}  # </pre> [secret]\n"]
    assert report.on_page("ol[@class='checks']/li/span") == ["passed"] * 4
    assert till.fix_branches()[0] in report.on_page("dd")
    suspect = fix["diagnosis"]["lines"][0]
    assert report.sarif_places() == [(suspect["file"], suspect["first_line"])]
    assert report.junit_results() == {"refunds-within-paid": "system-out"}
    files = [file for file in (rook.folder / "reports").rglob("*") if file.is_file()]
    assert [file for file in files if KEY in file.read_text()] == []


def test_an_expected_finding_fails_nothing(project):
    project.serve("overdraft")
    project.model["rules"].append(builtin("no_server_error"))
    project.run(expect=1)
    marked = project.rook("expect", "cx_001", "--reason", "Overdrafts <ok>", cwd=project.folder)
    assert marked.returncode == 0, marked.stderr
    report, commands = run_on_github(project, "--sequences", 30, expect=0)

    assert report.junit_results() == {"the-rule": "skipped", "no-server-error": "system-out"}
    (result,) = report.sarif["results"]
    assert result["suppressions"] == [{"kind": "external", "justification": "Overdrafts <ok>"}]
    assert [command.name for command in commands] == ["notice"]
    output = project.run(expect=0)
    assert "✓ 1 rule held, and 1 is broken as expected." in output
    assert "After your fix" not in output


def test_a_hostile_finding_stays_text(hostile_project):
    hostile_project.model["rules"] = [builtin("no_server_error") | {"text": HOSTILE[:-10]}]
    report, commands = run_on_github(hostile_project, "--sequences", 10, expect=1)

    assert [command.properties["title"] for command in commands] == ["no-server-error is broken"]
    assert "]]> </script>" in report.junit.find(".//failure").text
    assert "{{0}}" in report.sarif["results"][0]["message"]["text"]
    (reply,) = report.on_page("pre[@class='reply']")
    assert reply.startswith("\ufffd")
    assert "</script></style><img src=x onerror=alert(1)> &amp;" in reply
    assert_markdown_is_only_rooks(report)


def test_a_hostile_reply_in_a_problem_stays_text(hostile_project):
    report, commands = run_on_github(hostile_project, "--sequences", 30, expect=2)

    assert [command.properties["title"] for command in commands] == ["This run proves nothing"]
    assert "\n::error::forged" in commands[0].message
    assert report.junit_results() == {"the-rule": "system-out", "the run": "error"}
    assert report.sarif["invocations"][0]["executionSuccessful"] is False
    assert_markdown_is_only_rooks(report)


def test_an_app_that_does_not_start_gives_no_commands(project):
    project.model["app"]["start"] = "echo ::error::forged; echo ' x ##[error]'; exit 3"
    report, commands = run_on_github(project, expect=2)

    assert [command.properties["title"] for command in commands] == ["This run proves nothing"]
    assert "::error::forged" in report.json["problems"][0]["hint"]
    assert set(report.junit_results().values()) == {"error"}


@pytest.mark.parametrize(
    "command",
    [
        ["run", "--rule", "nonesuch"],
        ["verify", "cx_404"],
        ["fix", "cx_404"],
        ["run", "--server", "?"],
    ],
)
def test_a_command_that_fails_early_leaves_no_earlier_verdict(project, command):
    project.run(expect=0, sequences=5)
    assert project.report()["rules"][0]["status"] == "held"
    project.flags = []
    project.command(*command, "--ci", expect=2)
    assert list(project.folder.glob("rook/reports/[!.]*")) == []

"""The web app, in a real browser against a real server."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import Rook
from identity_provider import start_provider
from playwright.sync_api import expect
from served import Served
from web_browser import start_chromium, visit

HERE = Path(__file__).parent
MARKUP = "<img src=x onerror=alert(1)><b id=planted>" + "wide" * 30
BIG_NUMBER = 2**63 - 1
BRIEFLY = {"seed": 1, "sequences": 30, "workers": 1}
CAFE_MODEL = {
    "version": 1,
    "app": {"start": "python3 app.py", "test": "python3 -m py_compile app.py"},
    "state": {"tab": {"request": "GET /tabs/{{ tab.id }}"}},
    "actions": {
        "open_tab": {
            "request": "POST /tabs",
            "json": {"paid": 1},
            "capture": {"tab": {"id": "response.body.id"}},
        },
        "refund": {
            "requires": {"tab": "tab"},
            "params": {"amount": {"int": [1, 2]}},
            "request": "POST /tabs/{{ tab.id }}/refunds",
            "json": {"amount": "{{ params.amount }}"},
        },
    },
}
WITHIN_PAID = {"kind": "state", "scope": "tab", "check": "tab.refunded <= tab.paid"}


@pytest.fixture(scope="module")
def chromium():
    with start_chromium() as started:
        yield started


@pytest.fixture(scope="module")
def server(rook_binary, tmp_path_factory):
    rook = Rook(rook_binary, tmp_path_factory.mktemp("web"))
    with serve(rook) as served:
        yield served


@pytest.fixture
def visitor(chromium, server):
    with visit(chromium, server) as visiting:
        yield visiting


def serve(rook, *flags, env=None):
    return Served(rook, "--root", rook.folder, "--sandbox", "none", *flags, env=env)


def make_cafe(server, name, rule=None, model=CAFE_MODEL):
    """A git repo, whose app puts markup in its replies. With no rule it has no model either."""
    repo = shutil.copytree(HERE / "apps/cafe", server.rook.folder / name)
    source = (repo / "app.py").read_text().replace("the refund is more than was paid", MARKUP)
    extras = f'"note": "{MARKUP}", "serial": {BIG_NUMBER}, "refunded": 0'
    (repo / "app.py").write_text(source.replace('"refunded": 0', extras))
    if rule:
        (repo / "rook").mkdir()
        rules = [{"id": "the-rule", "text": MARKUP} | rule]
        (repo / "rook/rook.yaml").write_text(json.dumps(model | {"rules": rules}))
    git = ["git", "-C", repo, "-c", "user.name=Test", "-c", "user.email=test@example.test"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Open"]):
        subprocess.run(git + arguments, check=True)
    return repo


def set_budget(section, sequences=30):
    section.get_by_text("Options").click()
    section.get_by_label("Sequences at most").fill(str(sequences))
    section.get_by_label("Seed").fill("1")


def assert_markup_is_text(visitor):
    visitor.unfold_all()
    expect(visitor.page.locator("#planted, main img")).to_have_count(0)
    visitor.assert_fits_a_phone()


def test_an_example_runs_to_a_verified_patch(visitor, server):
    page = visitor.page
    visitor.enter()
    expect(page.get_by_role("button", name="Try rook on")).to_have_count(2)
    assert "token" not in page.url
    visitor.assert_fits_a_phone()
    set_budget(visitor.section("Try rook"), sequences=150)
    visitor.section("Try rook").get_by_label("Only these rules").fill("no-double-booking")
    visitor.click("Try rook on Roombook")

    fix = visitor.section("Fix of")
    expect(fix).to_contain_text("The fix is verified")
    expect(fix).to_contain_text("no agent wrote it")
    expect(fix.get_by_role("list", name="Checks").get_by_text("Passed:")).to_have_count(4)
    added = fix.locator(".line.added > :last-child").first.inner_text()
    assert f"\n+{added}\n" in visitor.download("Download Patch")[1]
    expect(page).to_have_title(re.compile("broken · roombook"))
    expect(page.get_by_role("img", name=re.compile(r"search: \d+ sequences"))).to_be_visible()
    assert visitor.progress_of_steps()[:5] == ["done"] * 5
    visitor.assert_fits_a_phone()
    assert re.search(r"examples +1 ", server.rook("clean", "--dry-run").stdout)


def approve_by_keyboard(visitor):
    """Edits the first rule and approves it, rejects the second, and leaves the rest to rook."""
    page, keys = visitor.page, visitor.page.keyboard
    expect(page.get_by_role("heading", name="Rule 1 of")).to_be_focused()
    question = visitor.section("must this always hold?")
    expect(question).to_contain_text("tab.refunded <= tab.paid")
    expect(question.get_by_role("list", name="Evidence")).to_contain_text("traffic")
    visitor.assert_fits_a_phone()

    def edit(field, text):
        while not question.get_by_label(field).evaluate("field => field.matches(':focus')"):
            keys.press("Tab")
        keys.press("Control+a")
        keys.insert_text(text)

    def submit():
        keys.press("Tab")
        keys.press("Enter")

    keys.press("e")
    edit("In words", "No more goes back than came in.")
    edit("Check", "tab.refunded <=")
    submit()
    expect(question.get_by_role("alert")).to_contain_text("The edit is not taken")
    expect(question.get_by_label("Check")).to_have_value("tab.refunded <=")
    edit("Check", "tab.paid >= tab.refunded")
    submit()
    expect(question.get_by_role("heading", name="No more goes back")).to_be_visible()

    keys.press("Tab")
    expect(question.get_by_role("button", name="Approve")).to_be_focused()
    expect(question.get_by_role("button", name="Approve")).to_have_css("outline-style", "solid")
    keys.press("Enter")
    expect(page.get_by_role("heading", name="Rule 2 of")).to_be_focused()
    keys.press("r")
    expect(page.get_by_role("heading", name="Rule 3 of")).to_be_focused()
    for _ in range(5):
        keys.press("Tab")
    keys.press("Space")


def test_a_bare_repo_goes_from_rules_to_a_replayed_counterexample(visitor, server):
    page, repo = visitor.page, make_cafe(server, "bare")
    visitor.enter()
    form = visitor.section("Run on your repo")
    form.get_by_role("combobox").select_option(label="bare (no model yet)")
    set_budget(form)
    visitor.click("Start run")
    approve_by_keyboard(visitor)

    expect(page).to_have_title("1 rule broken · bare · rook")
    assert visitor.progress_of_steps() == ["done"] * 4 + ["skipped"] * 2
    expect(visitor.section("Rules").get_by_text("Rejected")).to_have_count(1)
    page.get_by_role("navigation", name="Counterexamples").get_by_role("link").click()
    page.reload()
    assert page.url.endswith("/cx_001")
    steps = page.locator(".timeline > li")
    expect(steps).to_have_count(3)
    expect(steps.first).to_contain_text(f"serial {BIG_NUMBER}")
    expect(steps.first).to_contain_text(MARKUP)
    expect(steps.last).to_contain_text("refunded 1 → 2")
    expect(steps.last).to_contain_text("The rule is broken here")
    expect(page.get_by_role("list", name="Shrinking")).to_contain_text(re.compile("Minimal3 steps"))
    assert_markup_is_text(visitor)

    for link in ("Download Test", "the helper that the test imports"):
        name, text = visitor.download(link)
        assert text == (repo / "rook/regressions" / name).read_text()
    assert json.loads(visitor.download("cx_001.json")[1])["expected"] == "tab.paid >= tab.refunded"

    visitor.click("Replay")
    visitor.sees("Still broken in 10 of 10 replays")
    expect(steps.last).to_contain_text("The rule is broken here")
    source = (repo / "app.py").read_text()
    (repo / "app.py").write_text(source.replace('> tab["paid"]', '> tab["paid"] - tab["refunded"]'))
    visitor.click("Replay again")
    visitor.sees("Step 3 is now refused")
    expect(steps.last).to_contain_text("409")
    expect(steps.last).not_to_contain_text("broken")
    assert_markup_is_text(visitor)

    page.get_by_role("link", name="Runs", exact=True).click()
    replays = page.get_by_role("link", name="Replay of cx_001")
    expect(replays).to_contain_text(["Held", "Still broken"])
    visitor.assert_fits_a_phone()
    page.get_by_role("link", name="1 rule broken").filter(has_text="bare").click()
    visitor.sees("No more goes back than came in.")


def test_an_agents_fix_is_shown_before_each_approval(rook, chromium):
    agent = shlex.join([sys.executable, str(HERE / "cafe_agent.py"), MARKUP])
    with serve(rook, "--agent", f"command:{agent}") as server, visit(chromium, server) as visitor:
        repo = make_cafe(server, "cafe", WITHIN_PAID)
        visitor.enter(server.start_run(repo="cafe", **BRIEFLY))
        question = visitor.section("Let the agent change app.py")
        expect(question).to_contain_text(f"The cause: {MARKUP}")
        expect(question).to_contain_text('if amount > tab["paid"]:')
        visitor.click("Yes")

        question = visitor.page.locator(".question", has_text="four checks")
        expect(question.locator(".line.added")).to_contain_text(r'"refunded"]:  # \u{202e}')
        expect(question.get_by_text("Passed:")).to_have_count(4)
        assert visitor.page.title().startswith("Needs your answer")
        assert visitor.progress_of_steps() == ["done"] * 5 + ["waiting"]
        expect(visitor.page.get_by_role("img", name=re.compile("search: [1-9]"))).to_be_visible()
        assert_markup_is_text(visitor)
        visitor.page.get_by_role("heading", name="App", exact=True).scroll_into_view_if_needed()
        visitor.click("rook needs your answer")
        expect(question.get_by_role("heading", level=2)).to_be_focused()
        visitor.click("Yes")

        visitor.sees("1 of 1 rule broken, and 1 fix is verified")
        assert visitor.progress_of_steps() == ["done"] * 6
        branch = visitor.section("Fix of").get_by_text("rook/fix-").inner_text()
        assert (repo / ".git/refs/heads" / branch).exists()


def test_a_dropped_stream_goes_on_where_it_stopped(visitor, server):
    accepted = {"kind": "step", "scope": "refund", "check": "response.ok"}
    run = server.start_run(repo=str(make_cafe(server, "strict", accepted)), **BRIEFLY)
    events = list(server.events(run))
    cut = next(event["id"] for event in events if event["type"] == "found")
    start = "".join(f"data: {json.dumps(event)}\n\n" for event in events[:cut])
    page, held = visitor.page, []
    page.route(
        "**/events?after=0",
        lambda route: route.fulfill(body=start, content_type="text/event-stream"),
    )
    page.route(f"**/events?after={cut}", lambda route: held.append(route))

    with page.expect_request(f"**/events?after={cut}"):
        visitor.enter(run)
    visitor.sees("The connection to the server is lost")
    page.unroute_all()
    visitor.sees("1 of 1 rule broken")
    expect(page.get_by_text("connection to the server")).to_have_count(0)
    expect(
        page.get_by_role("navigation", name="Counterexamples").get_by_role("link")
    ).to_have_count(1)
    expect(page.locator(".timeline .output")).to_contain_text(MARKUP[:40])
    assert_markup_is_text(visitor)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"check": "tab.refunded >= 0"}, ["Every approved rule held"]),
        ({"when": "tab.paid > 5"}, ["This run proves nothing", "Never checked"]),
        ({"chek": "true"}, ["The run failed", "did you mean 'check'?"]),
    ],
)
def test_a_run_without_a_finding_says_what_it_proves(visitor, server, tmp_path, rule, words):
    repo = make_cafe(server, tmp_path.name, WITHIN_PAID | rule)
    visitor.enter(server.start_run(repo=str(repo), **BRIEFLY))
    for text in words:
        visitor.sees(text)
    expect(visitor.section("Counterexamples")).to_have_count(0)
    visitor.assert_fits_a_phone()


def test_a_full_queue_a_cancel_and_a_lost_server_are_told(rook, chromium):
    flags = ["--max-runs", 1, "--max-queued", 1]
    with serve(rook, *flags) as server, visit(chromium, server) as visitor:
        page, visitor.expects_failed_requests = visitor.page, True
        visitor.enter()
        visitor.sees("No runs yet")
        visitor.sees("There is no repo under")
        slow_app = {"app": CAFE_MODEL["app"] | {"setup": "sleep 600"}}
        make_cafe(server, "cafe", WITHIN_PAID, CAFE_MODEL | slow_app)
        running, queued = server.start_run(repo="cafe"), server.start_run(example="roombook")
        visitor.click("Try rook on Minishop")
        expect(page.get_by_role("alert")).to_contain_text("The queue of runs is full")

        visitor.enter(queued)
        visitor.sees("Waiting for other runs to finish")
        visitor.click("Cancel")
        visitor.sees("The run was cancelled")

        visitor.enter(running)
        visitor.sees("Setting up the app")
        assert visitor.progress_of_steps() == ["active"] + ["ahead"] * 5
        visitor.assert_fits_a_phone()
        server.kill()
        visitor.sees("The connection to the server is lost")
        visitor.click("Cancel")
        expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
        server.start()
        visitor.sees("The run was interrupted")
        assert visitor.progress_of_steps() == ["stopped"] + ["skipped"] * 5
        visitor.assert_fits_a_phone()

        server.kill()
        page.get_by_role("link", name="Runs", exact=True).click()
        visitor.sees("This page could not be loaded")
        server.start()
        visitor.click("Try again")
        expect(page.get_by_role("link", name="cafe")).to_contain_text("Interrupted")


def test_the_link_lets_in_and_the_theme_is_kept(visitor, server):
    page, visitor.expects_failed_requests = visitor.page, True
    page.emulate_media(color_scheme="dark")
    page.goto(server.url)
    visitor.sees("Open the link that rook serve printed")
    dark = page.evaluate("getComputedStyle(document.body).backgroundColor")
    visitor.click("Switch to the light theme")

    visitor.enter("/api/runs/0123456789abcdef")
    visitor.sees("There is nothing here")
    expect(page.locator("body")).not_to_have_css("background-color", dark)
    visitor.click("Sign out")
    visitor.sees("You are not signed in")


def sign_in(visitor, provider, email):
    """The provider's own pages load fonts from elsewhere, so its forms are filled in unseen."""

    def pass_the_provider(route):
        there = route.fetch(max_redirects=0).headers["location"]
        route.fulfill(status=303, headers={"Location": provider.sign_in(there, email)})

    # The newest route wins. One that expired as its redirect was followed could stall the browser.
    visitor.page.route("**/auth/login", pass_the_provider)
    visitor.page.get_by_role("link", name="Sign in").click()


def test_signing_in_returns_to_the_link_that_was_opened(rook, chromium):
    with (
        start_provider() as provider,
        serve(rook, *provider.flags, "--allow", "example.test", env=provider.env) as server,
        visit(chromium, server) as visitor,
    ):
        visitor.page.goto(f"{server.url}/#/runs")
        sign_in(visitor, provider, "stranger@elsewhere.test")
        visitor.sees("That account is not allowed here")
        sign_in(visitor, provider, "member@example.test")
        expect(visitor.page.get_by_role("heading", name="Runs", exact=True)).to_be_visible()
        expect(visitor.page.get_by_role("banner")).to_contain_text("member@example.test")
        visitor.click("Sign out")
        visitor.sees("You are not signed in")
        expect(visitor.page.get_by_role("alert")).to_have_count(0)

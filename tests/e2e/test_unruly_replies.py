"""Replies that never end, are too large, are not JSON, or are merely unusual."""

import json
import shlex
import sys

import pytest
from cellar_project import APP, FILL, LANGUAGES, POUR, rule

NEVER_WHOLE = {
    "silence": "got no reply in time",
    "drip": "got no reply in time",
    "endless_continues": "got no reply in time",
    "endless_chunks": "got a reply that does not end",
    "endless_stream": "got a reply that does not end",
    "endless_headers": "more than 80 KB of headers",
}
TOO_LARGE = {"gzip_bomb": "more than 16 MB", "large_download": "more than 16 MB"}
NOT_JSON = {"deep": "nested more than 200 deep", "nan": "is not JSON", "html": "is not JSON"}
CAUSES = NEVER_WHOLE | TOO_LARGE | NOT_JSON
ROUTES = {"login": "POST /login", "casks": "POST /casks", "cask": "GET /cask/"}
# Longer than the pause between two drips, which must not start it anew.
PATIENCE_MS = 1200


def spoil(cellar, route, kind):
    is_slow = "in time" in CAUSES.get(kind, "")
    cellar.model["search"] |= {"timeout_ms": PATIENCE_MS if is_slow else 100_000, "replays": 1}
    cellar.set(spoil={route: kind})


# Each kind of reply once, and each place with each outcome.
@pytest.mark.parametrize(
    ("route", "kind"),
    [
        ("login", "silence"),
        ("login", "endless_headers"),
        ("login", "html"),
        ("casks", "endless_continues"),
        ("casks", "endless_chunks"),
        ("casks", "large_download"),
        ("casks", "nan"),
        ("cask", "drip"),
        ("cask", "gzip_bomb"),
        ("cask", "deep"),
    ],
)
def test_it_proves_nothing_and_names_the_route_and_the_cause(cellar, route, kind):
    cellar.model["actors"]["keeper"]["setup"][0]["capture"] = {"name": "response.body.name"}
    spoil(cellar, route, kind)
    said = [cellar.play("fill", expect=2)]
    cellar.save(FILL, POUR)
    said.append(cellar.replay(expect=2, times=1))
    cellar.write_tests()
    said += [cellar.run_test(language, "errors") for language in LANGUAGES]
    for output in said:
        assert ROUTES[route] in output
        assert CAUSES[kind] in output


@pytest.mark.parametrize("kind", ["silence", "endless_stream"])
def test_a_reply_that_is_never_whole_breaks_no_server_error(cellar, kind):
    cellar.model["rules"] = [rule("no_server_error", "builtin", "any")]
    cellar.model["search"]["shrink_seconds"] = 0.01
    spoil(cellar, "casks", kind)
    assert CAUSES[kind] in cellar.play("fill", expect=1)
    cellar.write_tests()
    cellar.run_tests("fails", ["POST /casks", CAUSES[kind]])


def test_a_large_reply_neither_breaks_no_server_error_nor_upholds_it(cellar):
    cellar.model["rules"] = [rule("no_server_error", "builtin", "any")]
    spoil(cellar, "casks", "large_download")
    cellar.play("fill", expect=2)
    assert cellar.report()["rules"][0]["status"] == "unchecked"
    cellar.save(FILL)
    cellar.write_tests()
    cellar.run_tests("errors", ["more than 16 MB"])


def test_a_page_in_place_of_state_is_no_reading(cellar):
    cellar.model["state"]["health"] = {"request": "GET /health"}
    cellar.model["rules"] = [rule("state.health == before.state.health", "step", "fill")]
    spoil(cellar, "health", "html")
    assert "GET /health was answered 200, but the reply is not JSON" in cellar.play(
        "fill", expect=2
    )
    cellar.save(FILL)
    cellar.write_tests()
    cellar.run_tests("errors", ["GET /health", "is not JSON"])


def test_a_rule_that_needs_the_body_says_why_there_is_none(cellar):
    cellar.model["rules"] = [rule("response.body.poured", "step", "pour")]
    spoil(cellar, "pour", "nan")
    output = cellar.play("fill", "pour", expect=2)
    for part in ("cannot be evaluated", "POST /pour/", "is not JSON", "NaN"):
        assert part in output


@pytest.mark.parametrize("kind", ["drip", "html"])
def test_the_ready_route(cellar, kind):
    settings = {"spoil": {"health": kind}}
    is_ready = kind in NOT_JSON
    cellar.model["app"] |= {
        "start": f"exec {shlex.join([sys.executable, '-S', '-B', str(APP)])}",
        "ready": "/health",
        "env": {"SETTINGS": json.dumps(settings, indent=0)},
        "start_timeout_s": 60 if is_ready else 3,
    }
    if not is_ready:
        cellar.model["search"]["timeout_ms"] = PATIENCE_MS
    cellar.save(FILL)
    flags = ["--sandbox", "none", "--times", 1]
    said = [cellar.command("replay", "cx_001", *flags, expect=0 if is_ready else 2)]
    cellar.write_tests()
    for language in LANGUAGES:
        outcome = "passes" if is_ready else "errors"
        said.append(cellar.run_test(language, outcome, {"ROOK_BASE_URL": ""}))
    assert is_ready or all("GET /health" in text and CAUSES[kind] in text for text in said)


def test_what_frameworks_send_reads_like_a_plain_reply(cellar):
    cellar.model["rules"] = [rule("cask.wine == 'rosé' && cask.left == 2")]
    cellar.save(FILL)
    cellar.write_tests()
    for making, reading in [
        ("interim", "latin_1"),
        ("deflated", "byte_order_mark"),
        ("many_headers", "chunks_and_trailers"),
        ("bare_line_feeds", "bare_line_feeds"),
    ]:
        cellar.set(spoil={"casks": making, "cask": reading})
        cellar.replay(expect=0, times=1)
        cellar.run_tests("passes")


@pytest.mark.parametrize(
    ("method", "kind", "status"),
    [("HEAD", None, 200), ("POST", "no_content", 204), ("GET", "not_modified", 304)],
)
def test_replies_that_have_no_body(cellar, method, kind, status):
    cellar.actions["look"] = {"request": f"{method} /form"}
    check = f"response.status == {status} && response.text == ''"
    cellar.model["rules"] = [rule(check, "step", "look")]
    cellar.set(spoil={"form": kind})
    cellar.save(*[{"action": "look", "status": status}] * 2)
    cellar.replay(expect=0, times=1)
    cellar.write_tests()
    cellar.run_tests("passes")


@pytest.mark.parametrize(
    ("route", "kind", "message"),
    [
        ("login", "add_a_slash", "307, a redirect to /elsewhere/"),
        ("casks", "add_a_slash", "307, a redirect to /elsewhere/"),
        ("cask", "add_a_slash", "307, a redirect to /elsewhere/"),
        ("login", "rate_limit", "rate limit"),
        ("cask", "rate_limit", "rate limit"),
        ("casks", "rate_limit", "never accepted"),
    ],
)
def test_a_redirect_or_a_rate_limit_is_explained(cellar, route, kind, message):
    cellar.model["actors"]["keeper"]["setup"][0]["capture"] = {"name": "response.body.name"}
    cellar.actions["fill"]["ok"] = "response.ok && response.body.id > 0"
    cellar.set(spoil={route: kind})
    assert message in cellar.run(expect=2)


def test_a_group_does_not_wait_on_an_app_that_serves_one_connection(cellar):
    cellar.model["rules"] = [rule("no_server_error", "builtin", "any")]
    cellar.save(FILL, {"parallel": [POUR, POUR]})
    cellar.write_tests()
    for test in cellar.rook.folder.glob("*/rook/regressions/*cx_001*"):
        test.write_text(test.read_text().replace("attempts=30", "").replace("attempts: 30", ""))
    cellar.set(one_by_one=True)
    cellar.replay(expect=0, times=1)
    cellar.run_tests("passes")


def test_a_500_fails_even_if_ok_is_true_of_its_body(cellar):
    cellar.actions["pour"]["ok"] = "!has(response.body.errors)"
    cellar.model["rules"] = [rule("no_server_error", "builtin", "any")]
    cellar.set(bug="breaks")
    cellar.play("fill", "pour", expect=1)
    cellar.write_tests()
    cellar.run_tests("fails")
    cellar.set()
    cellar.run_tests("passes")

"""Tokens that come in headers or expire, and logins that redirect and guard against CSRF."""

import pytest
from bank_project import outline
from cellar_project import FILL, POUR, rule

BY_HEADER = {
    "setup": [{"request": "POST /login", "capture": {"token": "response.headers['x-token']"}}],
    "headers": {"X-Token": "{{ actor.token }}"},
}
OVERDRAWN = ["fill", "pour", "pour", "pour"]
NEVER_TURNED_AWAY = rule("response.status in [200, 201, 409]", "step", "any", id="let-in")


def sign_in(cellar, way):
    if way != "cookie":
        cellar.model["actors"]["keeper"] |= BY_HEADER
    return {"sign_in": way}


def prove_and_fix(cellar, **settings):
    """The bug is found and shrunk; its replay and its tests fail until it is fixed."""
    cellar.set(bug="pours-on", **settings)
    cellar.run(expect=1)
    found = cellar.counterexample()
    assert (outline(found["steps"]), found["reproduced"]) == (OVERDRAWN, "10/10")
    cellar.write_tests()
    cellar.replay(expect=1)
    cellar.run_tests("fails", ["cask.left = -1"])
    log = cellar.set(**settings)
    cellar.replay(expect=0)
    cellar.run_tests("passes")
    return log


@pytest.mark.parametrize(
    ("way", "life"),
    [("header", {"uses": 3}), ("header", {"seconds": 0.001}), ("cookie", {"uses": 2})],
)
def test_a_shared_token_expires_in_steps_and_readings(cellar, way, life):
    cellar.actions["pour"]["parallel"] = cellar.actions["fill"]["parallel"] = False
    cellar.model["rules"].append(NEVER_TURNED_AWAY)
    log = prove_and_fix(cellar, **sign_in(cellar, way), **life)
    assert {"pour 401", "cask 401"} <= set(log)
    assert [each["status"] for each in cellar.report()["rules"]] == ["broken", "held"]


@pytest.mark.parametrize("way", ["header", "cookie"])
def test_expiry_raises_no_alarm_among_workers_and_groups(cellar, way):
    cellar.model["rules"] += [
        NEVER_TURNED_AWAY,
        rule("serializable", "builtin", "any", id="in-turn"),
        rule("refused_changes_nothing", "builtin", "any", id="refusals"),
    ]
    cellar.set(**sign_in(cellar, way), uses=23)
    cellar.run(expect=0, sequences=40, workers=3)
    assert cellar.report()["sequences"] == 40
    assert cellar.set().count("login 200" if way == "header" else "login 302") > 10


@pytest.mark.parametrize("way", ["header", "cookie"])
def test_a_group_that_is_signed_out_races_again(cellar, way):
    settings = sign_in(cellar, way) | {"uses": 4}
    # The first two steps and their readings use the token up.
    cellar.save(FILL, POUR, {"parallel": [POUR, POUR]})
    cellar.set(bug="race", **settings)
    cellar.replay(expect=1, times=1)
    assert cellar.set(bug="race", **settings).count("pour 401") == 2
    cellar.write_tests()
    cellar.run_tests("fails")
    cellar.set(**settings)
    cellar.replay(expect=0, times=1)


def test_a_group_that_expiry_always_splits_proves_nothing(cellar):
    cellar.save(FILL, POUR, {"parallel": [POUR, POUR]})
    # One member takes the token's last use.
    cellar.set(bug="race", **sign_in(cellar, "header"), uses=5)
    assert "did not meet" in cellar.replay(expect=2, times=1)


def test_a_retry_that_is_signed_out_is_sent_again(cellar):
    cellar.actions["pour"] |= {
        "idempotent": True,
        "headers": {"Idempotency-Key": "{{ unique.step }}"},
    }
    cellar.model["rules"] = [rule("cask.left >= 1")]
    cellar.save(FILL, POUR, {"fault": "retry"})
    settings = sign_in(cellar, "header") | {"uses": 4}
    cellar.write_tests()
    cellar.set(bug="forgets-keys", **settings)
    cellar.replay(expect=1, times=1)
    cellar.run_tests("fails")
    assert cellar.set(**settings).count("pour 401") == 3
    cellar.replay(expect=0, times=1)
    cellar.run_tests("passes")


@pytest.fixture
def stranger(cellar):
    """Each set-up makes a new user, who cannot see the last one's casks."""
    sign_in(cellar, "sign-up")
    signing_up = BY_HEADER["setup"][0] | {"json": {"name": "{{ unique.actor }}"}}
    cellar.model["actors"]["keeper"]["setup"] = [signing_up]
    cellar.actions["pour"]["parallel"] = cellar.actions["fill"]["parallel"] = False
    return cellar


def test_an_actor_who_signs_up_anew_raises_no_alarm(stranger):
    stranger.model["rules"] = [rule("response.status != 404", "step", "pour")]
    stranger.save(FILL, POUR)
    stranger.write_tests()
    stranger.set(sign_in="sign-up", uses=2)
    assert "signed up as someone else" in stranger.replay(expect=2)
    stranger.run_tests("errors", ["signed up as someone else"])


def test_an_actor_who_signs_up_anew_hides_no_bug(stranger):
    stranger.set(bug="pours-on", sign_in="sign-up", uses=101)
    stranger.run(expect=1)
    assert outline(stranger.counterexample()["steps"]) == OVERDRAWN


@pytest.mark.parametrize("place", ["header", "form"])
def test_a_login_that_redirects_and_a_csrf_cookie_that_rotates(cellar, place):
    echo = {"csrf": "{{ cookies.csrf }}"}
    setup = [{"request": "GET /form"}, {"request": "POST /login", "form": echo}]
    cellar.model["actors"]["keeper"] = {"setup": setup}
    if place == "header":
        cellar.model["actors"]["keeper"]["headers"] = {"X-CSRF": "{{ cookies.csrf }}"}
    else:
        cellar.actions["fill"]["form"] = cellar.actions["pour"]["form"] = echo
    log = prove_and_fix(cellar, sign_in="csrf")
    assert not [line for line in log if line.endswith((" 401", " 403"))]

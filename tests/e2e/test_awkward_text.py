"""Values reach the app unchanged, and any name or sentence gives a test that works."""

import builtins
import json
import keyword
import sys

import pytest
from cellar_project import LANGUAGES, rule

VALUES = ["a b", "a+b", "50%", "%2F", "a/b", "..", ".", "", "订单🙂", "a&b=c?#", "'\"\\{}`${x}"]
EXPECTED = """response.body.path == params.v
    && response.body.query == {'q': params.v, 'at[' + params.v + ']': '1'}
    && response.body.body == {'b': params.v, 'at[' + params.v + ']': '1'}
    && response.body.headers == {'X-Value': params.v, 'X-' + string(size(params.v)): '1'}
    && response.body.cookie == params.v && label.kept == params.v"""


def echo(value, encoding):
    template = "{{ " + value + " }}"
    return {
        "actor": "keeper",
        "requires": {"label": "label"},
        "request": f"POST /echo/{template}/end",
        "query": {"q": template, f"at[{template}]": "1"},
        "headers": {"X-Value": template, "X-{{ size(" + value + ") }}": "1"},
        encoding: {"b": template, f"at[{template}]": "1"},
    }


@pytest.mark.parametrize(("source", "encoding"), [("params.v", "form"), ("label.id", "json")])
def test_values_arrive_unchanged(cellar, source, encoding):
    params = {"params": {"v": {"choice": VALUES}}}
    cellar.model["state"] = {}
    cellar.model["actions"] = {
        "label": params
        | {
            "actor": "keeper",
            "request": "POST /labels",
            "json": {"id": "{{ params.v }}"},
            "capture": {"label": {"id": "response.body.id", "kept": "cookies.label"}},
        },
        "echo": params | echo(source, encoding),
    }
    # Only the last step, and only on the buggy app, is to break the rule.
    is_early = f"size(history) < {2 * len(VALUES)}"
    check = f"{EXPECTED} && ({is_early} || response.body.sound)"
    cellar.model["rules"] = [rule(check, "step", "echo")]
    cellar.model["search"] = {"max_steps": 2 * len(VALUES)}
    steps = []
    for number, value in enumerate(VALUES, start=1):
        common = {"actor": "keeper", "params": {"v": value}}
        steps.append(common | {"action": "label", "captures": {"label": f"label{number}"}})
        steps.append(common | {"action": "echo", "refs": {"label": f"label{number}"}})

    cellar.play(*steps, expect=0)
    assert cellar.report()["rules"][0]["checks"] == len(VALUES)
    cellar.save(*(step | {"status": 200} for step in steps))
    cellar.write_tests()
    cellar.run_tests("passes")
    cellar.set(bug="unsound")
    cellar.replay(expect=1, times=1)
    cellar.run_tests("fails")


def test_a_value_survives_shrinking_and_its_file(cellar):
    awkward = "".join(VALUES)
    cellar.model["state"] = {}
    cellar.model["actions"] = {
        "echo": {
            "params": {"v": {"choice": ["a", awkward]}},
            "request": "GET /echo/{{ params.v }}/end",
        }
    }
    cellar.model["rules"] = [rule(f"size(response.body.path) != {len(awkward)}", "step", "echo")]
    cellar.run(expect=1)
    [step] = cellar.counterexample()["steps"]
    assert step["params"] == {"v": awkward}
    cellar.replay(expect=1)


def test_a_computed_header_name_must_be_one(cellar):
    cellar.actions["fill"]["headers"] = {"{{ 'a: b' }}": "c"}
    assert "'a: b' is not a valid header name" in cellar.play("fill", expect=2)


JAVASCRIPT_WORDS = """arguments await case catch const debugger default delete do enum eval export
    extends function implements instanceof interface let new package private protected public static
    super switch this throw typeof undefined var void Array Object Map Promise NaN Infinity JSON
    String Symbol constructor prototype toString valueOf hasOwnProperty then length name process
    console module require globalThis of get set"""
TEST_WORDS = """test testing Test setUp setUpModule setup_module teardown_module pytestmark
    pytest_plugins load_tests TestRegression self os sys unittest run steps results RULE rule APP
    app READERS readers replay explain exact path text request Request Role Actor at plus __proto__
    __init__ __class__ __data__ __name__ __private _ __ class_ class__ a_b aB a__b A_B"""
# Those that the model refuses for a role, a type or a required name.
RESERVED = """true false null in env unique actor cookies params response before all state history
    action global as break const continue else for function if import let package return var void
    while True False None"""
IDENTIFIERS = sorted(
    {*keyword.kwlist, *keyword.softkwlist, *JAVASCRIPT_WORDS.split(), *TEST_WORDS.split()}
)
BUILTINS = [*filter(str.islower, dir(builtins)), "AssertionError", "Exception"]
LABELS = ["sensor-record", "sensor_record", "sensor record", "sensorRecord", "1st", "订单", "-"]
LABELS += ['"""', "'''", "a\\", "`${x}`", "*/", "a\u2028b", "params.x", "7", "#"]
SENTENCE = (
    'It\'s "sound": \'\'\' """ \\ \\n `${x}` {0} %s */ \0 \u2028\u2029\x85\r\ncoding: utf-16\\'
)


def field(owner, name):
    return f"{owner}[{json.dumps(name, ensure_ascii=False)}]"


def add_word(model, word):
    """Uses the word as an action and as its param."""
    model["actions"][word] = {
        "params": {word: {"choice": ["v"]}},
        "request": "POST /labels",
        "json": {"id": "{{ " + field("params", word) + " }}"},
    }
    return {"action": word, "params": {word: "v"}, "status": 201}


def test_any_word_may_name_an_action_a_param_or_a_field(cellar):
    cellar.model |= {"actions": {}, "state": {}}
    words = sorted({*IDENTIFIERS, *BUILTINS, *RESERVED.split(), *LABELS})
    words.remove("any")
    steps = [add_word(cellar.model, word) for word in words]
    captures = {"thing": dict.fromkeys(words, "response.body.path")}
    cellar.model["actions"]["echo"] = {"request": "GET /echo/v/end", "capture": captures}
    check = f"""history.all(h, h.action == 'echo' || h.response.body.id == 'v')
        && [{", ".join(field("thing", word) for word in words)}].all(each, each == 'v')
        && thing.class == 'v' && response.body.sound"""
    cellar.model["rules"] = [rule(check, "step", "echo", id=LABELS[0], text=SENTENCE)]
    cellar.save(*steps, {"action": "echo", "status": 200})
    check_both_ways(cellar)


@pytest.mark.parametrize(("kind", "half"), [("role", 0), ("type", 1)])
def test_any_identifier_may_name_a_role_a_type_or_a_variable(cellar, kind, half):
    # All of them would pass the limit on what one action requires.
    words = [word for word in IDENTIFIERS if word not in RESERVED.split()][half::2]
    words += ["AssertionError", "len", "list"]
    named = {word: word if kind == "role" else f"{word}1" for word in words}
    make = {"request": "POST /labels", "json": {"id": 1}}
    cellar.model["actors"] = dict.fromkeys(words, {}) if kind == "role" else {}
    cellar.model["actions"] = {
        "make": make | ({"capture": {word: {} for word in words}} if kind == "type" else {}),
        "echo": {"requires": {word: word for word in words}, "request": "GET /echo/a/b"},
    }
    cellar.model["state"] = {}
    names = ", ".join(f"[{word}].map({word}, {word}._name)[0]" for word in words)
    check = f"[{names}] == {json.dumps(list(named.values()))} && response.body.sound"
    cellar.model["rules"] = [rule(check, "step", "echo", id="class")]
    captures = {"captures": named} if kind == "type" else {}
    steps = [{"action": "make"} | captures, {"action": "echo", "refs": named}]
    cellar.save(*(step | {"status": 200} for step in steps))
    check_both_ways(cellar)


def test_any_word_may_name_a_reader_or_a_rule(cellar):
    words = ["class", "lambda", "steps", "test", "constructor", "__proto__", *LABELS]
    cellar.model["actions"] = {"echo": {"request": "GET /echo/a/b"}}
    cellar.model["state"] = {word: {"request": "GET /health"} for word in words}
    readings = ", ".join(field("state", word) for word in words)
    check = f"[{readings}].all(each, each == {{}}) && response.body.sound"
    cellar.model["rules"] = [rule(check, "step", "echo", id=" ".join(LABELS))]
    cellar.save({"action": "echo", "status": 200})
    check_both_ways(cellar)


def check_both_ways(cellar):
    cellar.write_tests()
    cellar.run_tests("passes")
    cellar.set(bug="unsound")
    cellar.replay(expect=1, times=1)
    cellar.run_tests("fails", ["response.body.sound = false"])
    for language in LANGUAGES:
        folder = cellar.rook.folder / language
        assert "guarded" in cellar.command("list", expect=0, folder=folder)
    # pytest rewrites assertions, and looks for meaning in a module's names.
    command = [sys.executable, "-m", "pytest", "--tb=line", "rook/regressions/test_cx_001.py"]
    variables = {"ROOK_BASE_URL": cellar.url, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    output = cellar.execute(command, cellar.rook.folder / "python", 1, variables)
    assert "AssertionError" in output
    assert " 1 failed in" in output

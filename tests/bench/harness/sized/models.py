"""Models and expressions."""

import json

import yaml

from harness.catalog import Json
from harness.sized.case import MODEL, Case, Job

_PING = {"ping": {"request": "GET /"}}


def _check(model: Json, exit_code: int = 0, says: str = "") -> Job:
    return Job(["check"], {MODEL: yaml.safe_dump(model, sort_keys=False)}, exit_code, says)


def rule(name: str, kind: str, scope: object, check: str) -> Json:
    return {"id": name, "text": "It holds.", "kind": kind, "scope": scope, "check": check}


def _maker(kind: str) -> Json:
    return {"request": f"POST /{kind}s", "capture": {kind: {"id": "response.body.id"}}}


def _shop(size: int) -> Json:
    """Each type has two actions, a reader, a rule of either kind and a scenario."""
    model: Json = {"actions": {}, "state": {}, "rules": [], "scenarios": []}
    for kind in (f"crate{number}x" for number in range(size)):
        model["actions"][f"make_{kind}"] = _maker(kind)
        model["actions"][f"fill_{kind}"] = {
            "requires": {"it": kind},
            "request": "POST /fill/{{ it.id }}",
            "headers": {"Key": "{{ env.KEY }}"},
        }
        model["state"][kind] = {"request": f"GET /{kind}s/{{{{ {kind}.id }}}}"}
        model["rules"] += [
            rule(f"{kind}-level", "state", kind, f"{kind}.level >= 0"),
            rule(f"{kind}-rises", "step", f"fill_{kind}", "it.level > before.it.level"),
        ]
        model["scenarios"].append({"steps": [f"make_{kind}", f"fill_{kind}"]})
    return model


def _on_one_line(size: int) -> Job:
    return Job(["check"], {MODEL: json.dumps(_shop(size))})


def _broad_rules(size: int) -> Job:
    actions = {f"make{n}": _maker(f"crate{n}x") for n in range(size)}
    rules = [rule(f"r{n}", "step", "any", "response.status < 500") for n in range(size)]
    return _check({"actions": actions, "rules": rules})


def _global_readers(size: int) -> Job:
    readers = {f"total{n}": {"request": f"GET /totals/{n}"} for n in range(size)}
    rules = [rule(name, "state", "global", f"state.{name} >= 0") for name in readers]
    return _check({"actions": _PING, "state": readers, "rules": rules})


def _one_shared_type(size: int) -> Job:
    actions = {f"a{n}": {**_maker("crate"), "requires": {"old": "crate"}} for n in range(size)}
    return _check({"actions": actions})


def _params(size: int) -> Job:
    params = {f"p{n}": {"int": [1, 9]} for n in range(size)}
    body = {name: f"{{{{ params.{name} }}}}" for name in params}
    step = {"action": "send", "params": dict.fromkeys(params, 1)}
    actions = {"send": {"params": params, "request": "POST /", "json": body}}
    return _check({"actions": actions, "scenarios": [{"steps": [step]}]})


def _long_template(size: int) -> Job:
    body = "".join(f"line {n} of the letter, {{{{ env.NAME{n} }}}}; " for n in range(size))
    return _check({"actions": {"send": {"request": "POST /", "body": body}}})


def _aliases(size: int) -> Job:
    shared = {"request": "POST /", "json": {"tags": ["a", "b"]}}
    return _check({"actions": {f"a{n}": shared for n in range(size)}})


def _mistakes(size: int) -> Job:
    model = _shop(size)
    for each in model["rules"]:
        each["scope"] += "y"
    return _check(model, 2, "did you mean")


def _expression(size: int) -> Job:
    return Job(["eval", f"sum([{', '.join(f'{n} * 2' for n in range(size))}])"])


def _evaluated_list(size: int) -> Job:
    items = [{"id": n * 7919 % size} for n in range(size)]
    source = "size(sorted(distinct(items).map(each, each.id)))"
    return Job(["eval", source, "--data", "data.json"], {"data.json": {"items": items}})


def _evaluated_names(size: int) -> Job:
    data = {f"name{n}": n for n in range(size)}
    return Job(["eval", "name0", "--data", "data.json"], {"data.json": data})


CASES = [
    Case("model: types, each with actions and rules", 20, lambda size: _check(_shop(size))),
    Case("model: the same on one line", 20, _on_one_line),
    Case("model: the same, with every rule mistaken", 20, _mistakes),
    Case("model: actions, and rules for `any`", 30, _broad_rules),
    Case("model: readers of `state`", 30, _global_readers),
    Case("model: actions on one type", 30, _one_shared_type),
    Case("model: params of one action", 30, _params),
    Case("model: expressions in one template", 30, _long_template),
    Case("model: aliases", 100, _aliases),
    Case("expression: operations", 15, _expression),
    Case("expression: items of a list", 500, _evaluated_list),
    Case("expression: names", 200, _evaluated_names),
]

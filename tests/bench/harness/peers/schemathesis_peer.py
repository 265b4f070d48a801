"""Hunts one bug with Schemathesis."""

import importlib
import pkgutil
import time
from collections.abc import Callable
from typing import Any

import schemathesis
from schemathesis import Case, Response
from schemathesis.engine import Status, events, from_schema

from harness.catalog import APPS, Bug, Json, rule_of
from harness.hunt import Hunt
from harness.options import FIND_SECONDS
from harness.peers import openapi
from harness.peers.client import Client, Reply, fill_headers
from harness.peers.model import Model
from harness.peers.rules import ENTITY_RULES, REPLY_RULES
from harness.peers.session import Session, Step
from harness.server import Server, serve

_SERVER_ERROR_RULE = "no-server-error"


def warm_up() -> None:
    """Loads what Schemathesis imports lazily, for the forks to inherit."""
    for package in ("engine", "generation", "resources", "specs.openapi"):
        name = f"schemathesis.{package}"
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            importlib.import_module(module.name)


def _can_express(bug: Bug) -> bool:
    """It sends one request at a time, has no faults, and a check sees one reply."""
    in_one_reply = bug.rule in {*ENTITY_RULES, *REPLY_RULES, _SERVER_ERROR_RULE}
    return in_one_reply and not bug.is_race and not bug.faults


def _config(seed: int, server: Server) -> schemathesis.Config:
    checks = {"not_a_server_error": {"enabled": True}, "business_rule": {"enabled": True}}
    return schemathesis.Config.from_dict(
        {
            "base-url": server.url,
            "seed": seed,
            "max-time": FIND_SECONDS + 1,  # Its own clock includes start-up.
            "max-failures": 1,
            "suppress-health-check": ["all"],
            "cache": {"enabled": False},
            "checks": {"enabled": False, **checks},
            # Every planted bug takes valid requests, so invalid ones would only waste its time.
            "generation": {"mode": "positive", "no-shrink": True, "database": "none"},
            # And several steps, so the stateful phase gets all of the time.
            "phases": {"enabled": False, "stateful": {"enabled": True, "max-steps": 12}},
        }
    )


def _operation_id(case: Case[Any]) -> str:
    return str(case.operation.definition.raw["operationId"])


def _id_in_path(case: Case[Any]) -> tuple[str, str]:
    for name, value in (case.path_parameters or {}).items():
        return name.removesuffix("_id"), str(value)
    return "", ""


class _Logins:
    """Signs each request as the actor that Schemathesis chose, or as the entity's owner."""

    def __init__(self, client: Client) -> None:
        self._model = client.model
        names = self._model.actors_of(list(self._model.roles))
        self.actors = {name: client.sign_in(name) for name in names}
        self.first_request_at: float | None = None
        self._owners: dict[tuple[str, str], str] = {}

    def _sender(self, case: Case[Any]) -> str:
        senders = openapi.senders_of(self._model, _operation_id(case))
        if not senders:
            return self._owners.get(_id_in_path(case), next(iter(self.actors)))
        chosen = case.headers.get(openapi.ACTOR_HEADER)
        return str(chosen) if chosen in senders else senders[0]

    def _sign(self, case: Case[Any]) -> None:
        self.first_request_at = self.first_request_at or time.monotonic()
        actor = self.actors[self._sender(case)]
        action = self._model.actions.get(_operation_id(case))
        case.headers.update(fill_headers(action, actor) if action else actor.headers)

    def _note_owner(self, case: Case[Any], response: Response) -> None:
        action = self._model.actions.get(_operation_id(case))
        if action and action.captures and response.status_code == 201:
            entity_id = action.fields["id"](Reply(201, response.json()).scope)
            self._owners[action.captures, str(entity_id)] = self._sender(case)

    def install(self) -> None:
        @schemathesis.hook
        def before_call(context: Any, case: Case[Any], kwargs: Json) -> None:
            self._sign(case)

        @schemathesis.hook
        def after_call(context: Any, case: Case[Any], response: Response) -> None:
            self._note_owner(case, response)


def _rule_check(model: Model, rule: Json) -> Callable[[Any, Response, Case[Any]], None]:
    def shown_type(case: Case[Any]) -> str:
        if action := model.actions.get(_operation_id(case)):
            return action.captures or _id_in_path(case)[0]
        return _operation_id(case).removeprefix(openapi.READ_PREFIX)

    def business_rule(context: Any, response: Response, case: Case[Any]) -> None:
        if response.status_code >= 300:
            return
        if rule["id"] in REPLY_RULES and _operation_id(case) == rule["scope"]:
            assert REPLY_RULES[rule["id"]](response.json()), rule["text"]
        if rule["id"] in ENTITY_RULES and shown_type(case) == rule["scope"]:
            entity = model.readers[rule["scope"]].select(Reply(200, response.json()).scope)
            assert ENTITY_RULES[rule["id"]](entity), rule["text"]

    return business_rule


def _id_type(client: Client, bug: Bug) -> type:
    """Models don't say whether ids are numbers or text, so this asks the app for one."""
    first = bug.witness[0]
    actor = first["actor"] if first["actor"][-1].isdigit() else first["actor"] + "1"
    step = Step(first["action"], actor, first["params"])
    Session(client).perform(step)
    assert step.captured, "A witness starts by creating something."
    return type(step.captured.fields["id"])


def _flags_the_bug(event: events.EngineEvent, bug: Bug, server: Server) -> bool:
    wants_error = bug.rule == _SERVER_ERROR_RULE
    if isinstance(event, events.NonFatalError):
        if wants_error and server.has_crashed():
            return True
        raise RuntimeError(f"Schemathesis could not test {event.label}") from event.value
    if not isinstance(event, events.ScenarioFinished):
        return False
    wanted = "not_a_server_error" if wants_error else "business_rule"
    checks = [check for of_case in event.recorder.checks.values() for check in of_case]
    return any(check.name == wanted and check.status == Status.FAILURE for check in checks)


def hunt(bug: Bug, seed: int) -> Hunt:
    result = Hunt("schemathesis", bug.name, seed, expressible=_can_express(bug))
    if not result.expressible:
        return result
    model = Model(bug.app)
    with serve(model.start, APPS, bug.name) as server:
        client = Client(model, server)
        logins = _Logins(client)
        schemathesis.check(_rule_check(model, rule_of(bug)))
        logins.install()
        description = openapi.describe(model, logins.actors, _id_type(client, bug))
        schema = schemathesis.openapi.from_dict(description, config=_config(seed, server))
        stream = from_schema(schema).execute()
        for event in stream:
            now = time.monotonic()
            elapsed = now - (logins.first_request_at or now)
            if elapsed > FIND_SECONDS:
                break
            if _flags_the_bug(event, bug, server):
                result.found_seconds = round(elapsed, 4)
                break
        stream.stop()
    return result

"""One pass through a test's steps, on fresh entities."""

from __future__ import annotations

import contextlib
import dataclasses
import os
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from .client import Actor, Client, Exchange, Login
from .errors import NotRepeated, ServerFailure
from .request import Request
from .server import App, Server
from .times import midnight
from .values import plain
from .wire import parse_base_url
from .world import Entity, Readers, World


@dataclasses.dataclass
class Missing:
    """Stands for what a refused step would have captured. Only using it is an error."""

    reason: str


@dataclasses.dataclass
class Action:
    name: str
    request: Callable[..., Request]

    def __call__(self, actor: Actor | None = None, /, **arguments: Any) -> Call:
        """Arguments are entities and params. "params.x" is a param named like an entity."""
        call = Call(self, actor)
        for name, value in arguments.items():
            if isinstance(value, (Actor, Entity, Missing)):
                call.refs[name] = value
            else:
                call.params[name.removeprefix("params.")] = plain(value)
        return call


def action(name: str) -> Callable[[Callable[..., Request]], Action]:
    return lambda request: Action(name, request)


@dataclasses.dataclass
class Call:
    action: Action
    actor: Actor | None
    refs: dict[str, Actor | Entity | Missing] = dataclasses.field(default_factory=dict)
    params: dict[str, Any] = dataclasses.field(default_factory=dict)


@dataclasses.dataclass
class Result:
    call: Call
    refs: dict[str, str]
    sent: Exchange
    captures: dict[str, Entity] = dataclasses.field(default_factory=dict)

    def captured(self, type_name: str) -> Entity | Missing:
        reason = f"{self.call.action.name} made no {type_name}: {self.sent.describe()}"
        return self.captures.get(type_name) or Missing(reason)

    def history_entry(self, group: int | None) -> dict[str, Any]:
        return {
            "action": self.call.action.name,
            "actor": self.call.actor.name if self.call.actor else None,
            "params": self.call.params,
            "refs": self.refs,
            "captures": {type_name: entity.name for type_name, entity in self.captures.items()},
            "group": None if group is None else Fraction(group),
            "response": self.sent.response,
        }


class Instance:
    """The app under test, for as long as the test lasts."""

    def __init__(self, app: App, readers: Readers) -> None:
        url = "" if app.needs_restart else os.environ.get("ROOK_BASE_URL")
        self.app = app
        self.readers = readers
        self.server = None if url else Server(app)
        self.endpoint = self.server.endpoint if self.server else parse_base_url(url or "")
        self.shared_logins: dict[str, Login] = {}
        self.is_fresh = True

    def new_world(self) -> World:
        midnight.mark()
        client = Client(self.app, self.endpoint)
        if self.app.reset:
            client.set_up("the reset", self.app.reset, None)
            self.shared_logins.clear()
        elif self.app.reset_by_restart and self.server and not self.is_fresh:
            self.server.restart(keep_data=False)
            self.shared_logins.clear()
        self.is_fresh = False
        return World(client, self.readers, self.shared_logins)


class Run:
    """Reads every entity after each step. `may_fail` marks a step that is known to get a 5xx."""

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.world = instance.new_world()
        self.history: list[dict[str, Any]] = []
        self.step_index = 0
        self.last: list[Result] = []  # The latest step's requests.
        self.last_was_fault = False
        self.before = self.world.snapshot()
        self.before_step: Callable[[list[Call]], None] = lambda _: None  # A fault has no calls.
        self.after_step: Callable[[], None] = lambda: None
        self.is_excused: Callable[[Result], bool] = lambda _: False  # For its 5xx.

    def step(self, call: Call, *, may_fail: bool = False) -> Result:
        return self.together([call], may_fail=may_fail)[0]

    def together(
        self, calls: list[Call], *, offsets_us: list[int] | None = None, may_fail: bool = False
    ) -> list[Result]:
        """Makes the requests reach the app at the same moment."""
        for call in calls:
            for party in [call.actor, *call.refs.values()]:
                if party:
                    self.resolve(party)
        self.begin_step(calls)
        self.last = [self.prepare(call) for call in calls]
        self.send(offsets_us)
        self.check_failures(may_fail)
        self.note_deletions()
        for result in self.last:
            self.capture(result)
            self.history.append(result.history_entry(self.step_index if len(calls) > 1 else None))
        self.end_step()
        return self.last

    def retry(self, *, may_fail: bool = False) -> None:
        """Sends the last request again, byte for byte, as a client that lost the reply would."""
        [original] = self.last
        self.begin_step([])
        [sent] = self.world.client.send([dataclasses.replace(original.sent)])
        self.last = [Result(original.call, original.refs, sent)]
        self.check_failures(may_fail)
        self.end_step()

    def restart(self) -> None:
        """Kills the app and starts it again on the same data."""
        if not self.instance.server:
            raise NotRepeated("cannot restart an app that this test did not start")
        self.begin_step([])
        self.instance.server.restart(keep_data=True)
        self.last = []
        self.end_step()

    @contextlib.contextmanager
    def verdict(self) -> Iterator[None]:
        """Sets aside a verdict that may be the work of an expired token."""
        client = self.world.client
        try:
            yield
        except AssertionError:
            if not client.replaced:
                raise
            who = min(client.replaced)
            raise NotRepeated(f"{who} was answered 401, and signed up as someone else") from None
        if client.has_split_a_group:
            raise NotRepeated("a token expired within a group, so its requests did not meet")

    def resolve(self, party: Actor | Entity | Missing) -> Entity:
        if isinstance(party, Missing):
            raise NotRepeated(f"a later step needs an entity, but {party.reason}")
        return self.world.enter(party) if isinstance(party, Actor) else party

    def begin_step(self, calls: list[Call]) -> None:
        self.last_was_fault = not calls
        self.before_step(calls)
        if self.world.needs_reading:
            self.world.read_all()
        self.before = self.world.snapshot()

    def end_step(self) -> None:
        self.world.read_all()
        self.step_index += 1
        self.after_step()

    def prepare(self, call: Call) -> Result:
        refs = {name: self.resolve(party) for name, party in call.refs.items()}
        names = {name: entity.value() for name, entity in refs.items()}
        names["params"] = call.params
        login = self.resolve(call.actor).owner if call.actor else None
        prepared = self.world.client.prepare(call.action.request, login, names)
        return Result(call, {name: entity.name for name, entity in refs.items()}, prepared)

    def send(self, offsets_us: list[int] | None) -> None:
        exchanges = self.world.client.send([result.sent for result in self.last], offsets_us)
        for result, sent in zip(self.last, exchanges):
            result.sent = sent

    def check_failures(self, may_fail: bool) -> None:
        failed = [result for result in self.last if result.sent.failed]
        failed = [each for each in failed if each.sent.reply.failure or not self.is_excused(each)]
        answered = not any(result.sent.reply.failure for result in failed)
        if failed and not (may_fail and answered):
            failures: list[tuple[str | None, str]] = [
                (result.call.action.name, result.sent.describe()) for result in failed
            ]
            raise ServerFailure(failures, answered=answered)

    def note_deletions(self) -> None:
        """No reading comes between a group's members, and one may take an id that another frees."""
        for result in self.last if len(self.last) > 1 else []:
            if result.sent.ok and result.sent.message.method == "DELETE" and result.refs:
                self.world.entities[list(result.refs.values())[-1]].gone = True

    def capture(self, result: Result) -> None:
        sent = result.sent
        if sent.ok and sent.request.capture:
            for type_name, fields in sent.evaluate(sent.request.capture).items():
                result.captures[type_name] = self.world.capture(type_name, fields, sent.login)

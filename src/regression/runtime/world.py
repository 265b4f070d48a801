"""The entities that a run has made, and how they are read."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Callable
from typing import Any

from .client import Actor, Client, Exchange, Login
from .data import same
from .errors import Inconclusive, ServerFailure
from .request import Request
from .scope import Scope

GONE_STATUSES = (404, 410)


@dataclasses.dataclass
class Read:
    """One request of a reader. With no actor, it is sent as the entity's owner."""

    request: Callable[..., Request]
    actor: Actor | None = None


@dataclasses.dataclass
class Readers:
    entities: dict[str, list[Read]] = dataclasses.field(default_factory=dict)
    state: dict[str, list[Read]] = dataclasses.field(default_factory=dict)
    # For each type, the fields that tell whether two captures are the same entity.
    identity: dict[str, list[str]] = dataclasses.field(default_factory=dict)
    # Types that the rule asks `all` for, even if the steps make none.
    listed: list[str] = dataclasses.field(default_factory=list)


@dataclasses.dataclass
class Entity:
    type: str
    name: str
    owner: Login | None
    fields: dict[str, Any]
    is_actor: bool = False
    reading: dict[str, Any] | None = None
    gone: bool = False
    replaced: bool = False  # Its id now belongs to a newer entity.

    def value(self) -> dict[str, Any]:
        if self.is_actor and self.owner:
            return {**self.owner.value(), "_gone": self.gone}
        owner = self.owner.actor.name if self.owner else None
        own = {"_name": self.name, "_owner": owner, "_gone": self.gone}
        return {**self.fields, **(self.reading or {}), **own}

    @property
    def is_shared(self) -> bool:
        return self.is_actor and self.owner is not None and self.owner.actor.role.shared


def reading_of(subject: str, sent: Exchange) -> Any:
    if sent.failed:
        failure = f"reading {subject}: {sent.describe()}"
        raise ServerFailure([(None, failure)], answered=not sent.reply.failure)
    if not sent.ok:
        raise Inconclusive(f"reading {subject}: {sent.describe()}")
    if sent.request.select:
        return sent.evaluate(sent.request.select)
    if sent.body_problem:
        raise Inconclusive(f"reading {subject}: {sent.describe()}")
    return sent.response["body"] if sent.reply.text else {}


def overlay(subject: str, readings: list[Any]) -> dict[str, Any]:
    if not all(isinstance(reading, dict) for reading in readings):
        raise Inconclusive(f"the reading of {subject} is not a JSON object")
    return {name: value for reading in readings for name, value in reading.items()}


class World:
    def __init__(self, client: Client, readers: Readers, shared_logins: dict[str, Login]) -> None:
        self.client = client
        self.readers = readers
        self.shared_logins = shared_logins
        self.entities: dict[str, Entity] = {}
        self.state: dict[str, Any] = {}
        self.needs_reading = True

    def enter(self, actor: Actor) -> Entity:
        """Sets the actor up, unless this run has already used it."""
        if actor.name not in self.entities:
            login = self.shared_logins.get(actor.name) or Login(actor)
            if not login.ready:
                self.client.log_in(login)
            if actor.role.shared:
                self.shared_logins[actor.name] = login
            self.entities[actor.name] = Entity(actor.role.name, actor.name, login, {}, True)
            self.needs_reading = True
        return self.entities[actor.name]

    def of_type(self, type_name: str) -> list[Entity]:
        return [entity for entity in self.entities.values() if entity.type == type_name]

    def capture(self, type_name: str, fields: dict[str, Any], owner: Login | None) -> Entity:
        earlier = self.of_type(type_name)
        names = (f"{type_name}{number}" for number in itertools.count(len(earlier) + 1))
        new = Entity(type_name, next(n for n in names if n not in self.entities), owner, fields)
        for entity in earlier:
            if not entity.replaced and self.have_one_identity(entity, new):
                entity.replaced = entity.gone
                if not entity.gone:
                    entity.fields = {**entity.fields, **fields}
                    return entity
        self.entities[new.name] = new
        return new

    def have_one_identity(self, old: Entity, new: Entity) -> bool:
        keys = self.readers.identity.get(new.type)
        was, now = {**old.value(), **old.fields}, new.value()
        return keys is not None and all(same(was.get(key), now[key]) for key in keys if key in now)

    def fetch(self, read: Read, owner: Login | None, names: Scope) -> Exchange:
        login = self.enter(read.actor).owner if read.actor else owner
        return self.client.send([self.client.prepare(read.request, login, names)])[0]

    def read_entity(self, entity: Entity) -> None:
        readings = []
        for read in self.readers.entities[entity.type]:
            sent = self.fetch(read, entity.owner, {entity.type: entity.value()})
            is_missing = not sent.ok and sent.reply.status in GONE_STATUSES
            readings.append(None if is_missing else reading_of(entity.name, sent))
            entity.gone = is_missing or (readings[-1] is None and sent.request.select is not None)
            if entity.gone and entity.reading is None:
                raise Inconclusive(f"{entity.name} is gone at its first reading: {sent.describe()}")
            if entity.gone:
                return
        entity.reading = overlay(entity.name, readings)
        if entity.is_actor and entity.owner:
            entity.owner.reading = entity.reading

    def read_all(self) -> None:
        self.needs_reading = True
        # A reader may set up its actor on the way, which can change what was already read.
        while self.needs_reading:
            self.needs_reading = False
            for entity in list(self.entities.values()):
                if entity.type in self.readers.entities and not entity.replaced:
                    self.read_entity(entity)
            for name, reads in self.readers.state.items():
                readings = [reading_of(name, self.fetch(read, None, {})) for read in reads]
                self.state[name] = readings[0] if len(readings) == 1 else overlay(name, readings)

    def snapshot(self) -> Snapshot:
        values = {name: entity.value() for name, entity in self.entities.items()}
        living: dict[str, list[Any]] = {type_name: [] for type_name in self.readers.listed}
        for name, entity in self.entities.items():
            living.setdefault(entity.type, []).extend([] if entity.gone else [values[name]])
        return Snapshot(values, living, dict(self.state))


@dataclasses.dataclass
class Snapshot:
    entities: dict[str, dict[str, Any]]
    all: dict[str, list[Any]]
    state: dict[str, Any]

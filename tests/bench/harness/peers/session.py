"""One example of a state machine: its actors, its entities and its steps so far."""

from collections import defaultdict
from dataclasses import dataclass, field

from harness.catalog import Json
from harness.peers.client import Actor, Client, Message, Reply, fill

RESTART, RETRY = "restart", "retry"


@dataclass(frozen=True)
class Entity:
    type: str
    fields: Json
    owner: str


@dataclass
class Step:
    action: str  # Or a fault.
    actor: str = ""
    params: Json = field(default_factory=dict)
    refs: dict[str, Entity] = field(default_factory=dict)
    accepted: bool = False
    captured: Entity | None = None


class Session:
    def __init__(self, client: Client) -> None:
        self.steps: list[Step] = []
        self.entities: dict[str, list[Entity]] = defaultdict(list)
        self.to_retry: Message | None = None
        self.last_readings: list[Json] = []
        self.model = client.model
        self._client = client
        self._actors: dict[str, Actor] = {}

    def actor(self, name: str) -> Actor:
        if name not in self._actors:
            self._actors[name] = self._client.sign_in(name)
            entity = self.actor_entity(name)
            self.entities[entity.type].append(entity)
        return self._actors[name]

    def actor_entity(self, name: str) -> Entity:
        return Entity(name.rstrip("0123456789"), self.actor(name).fields, name)

    def perform(self, step: Step) -> Reply:
        self.steps.append(step)
        to_retry, self.to_retry = self.to_retry, None
        if step.action == RESTART:
            self._client.restart_app()
            return Reply(200)
        if step.action == RETRY and to_retry:
            return self._client.send(to_retry)

        action = self.model.actions[step.action]
        scope = {"params": step.params, **{name: ref.fields for name, ref in step.refs.items()}}
        message = fill(action, scope, self.actor(step.actor))
        reply = self._client.send(message)
        step.accepted = reply.ok
        if action.idempotent:
            self.to_retry = message
        if reply.ok and action.captures:
            fields = {name: value(reply.scope) for name, value in action.fields.items()}
            step.captured = Entity(action.captures, fields, step.actor)
            self.entities[action.captures].append(step.captured)
        return reply

    def read(self, entity: Entity) -> Json | None:
        """None if the entity is gone."""
        reader = self.model.readers[entity.type]
        actor = self.actor(f"{reader.role}1" if reader.role else entity.owner)
        reply = self._client.send(fill(reader, {entity.type: entity.fields}, actor))
        return None if reply.status == 404 else reader.select(reply.scope)

    def read_all(self, entity_type: str) -> list[Json]:
        return [reading for e in self.entities[entity_type] if (reading := self.read(e))]

    def read_state(self, name: str) -> Json:
        return self.read(Entity(name, {}, "")) or {}

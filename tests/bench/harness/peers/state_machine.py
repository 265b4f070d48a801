"""Builds a Hypothesis state machine with a model's actions, ranges and logins."""

import string
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from hypothesis import stateful
from hypothesis import strategies as st

from harness.catalog import Json
from harness.peers.model import Action, Model
from harness.peers.session import RESTART, RETRY, Entity, Session, Step

Bundles = dict[str, stateful.Bundle[Entity]]


class Machine(stateful.RuleBasedStateMachine):
    session: Session

    def take(self, step: Step) -> None:
        """Performs the step and checks the rule."""
        raise NotImplementedError


def _values(spec: Json) -> st.SearchStrategy[Any]:
    in_range: st.SearchStrategy[Any]
    edges = spec.get("edges", [])
    if "int" in spec:
        in_range = st.integers(*spec["int"])
    elif "decimal" in spec:
        low, high = (Decimal(str(bound)) for bound in spec["decimal"])
        in_range = st.decimals(low, high, places=spec["places"])
    elif "text" in spec:
        shortest, longest = spec["text"]
        in_range = st.text(string.ascii_lowercase, min_size=shortest, max_size=longest)
    else:
        in_range = st.sampled_from(spec["choice"])
    if not edges:
        return in_range
    # `one_of` would spend half of all draws on values that the app refuses.
    return st.tuples(in_range, st.sampled_from([None] * 9 * len(edges) + edges)).map(
        lambda drawn: drawn[0] if drawn[1] is None else drawn[1]
    )


def _arguments(model: Model, action: Action, bundles: Bundles) -> dict[str, Any]:
    arguments: dict[str, Any] = {name: _values(spec) for name, spec in action.params.items()}
    for name, requirement in action.requires.items():
        if requirement.type in model.roles:
            others = model.roles[requirement.type].count - (requirement.owner == "other")
            arguments[name] = st.integers(0, others - 1)
        else:
            arguments[name] = bundles[requirement.type]
    if all(requirement.owner != "self" for requirement in action.requires.values()):
        arguments["actor"] = st.sampled_from(model.actors_of(action.roles))
    return arguments


def _bind(session: Session, action: Action, drawn: Json) -> Step:
    """An action on one's own entity is done by that entity's owner."""
    owners = [drawn[name].owner for name, spec in action.requires.items() if spec.owner == "self"]
    actor = owners[0] if owners else drawn["actor"]
    step = Step(action.name, actor, {name: drawn[name] for name in action.params})
    for name, requirement in action.requires.items():
        if requirement.type in session.model.roles:
            candidates = session.model.actors_of([requirement.type])
            if requirement.owner == "other":
                candidates.remove(actor)
            step.refs[name] = session.actor_entity(candidates[drawn[name]])
        else:
            step.refs[name] = drawn[name]
    return step


def _deleted_by(action: Action) -> str | None:
    """The name of the entity that the action deletes."""
    deletes_entity = action.method == "DELETE" and action.target.endswith("}}")
    return next(iter(action.requires)) if deletes_entity else None


def _action_rule(model: Model, action: Action, bundles: Bundles) -> Callable[..., Any]:
    arguments = _arguments(model, action, bundles)
    targets = [bundles[action.captures]] if action.captures else []
    if deleted := _deleted_by(action):
        targets = [arguments[deleted]]
        arguments[deleted] = stateful.consumes(arguments[deleted])

    def perform(self: Machine, **drawn: Any) -> Any:
        step = _bind(self.session, action, {name: drawn[f"_{name}"] for name in arguments})
        self.take(step)
        if deleted:
            return stateful.multiple() if step.accepted else step.refs[deleted]
        return (step.captured or stateful.multiple()) if action.captures else None

    perform.__name__ = action.name
    # The underscore keeps a model's names apart from Hypothesis's own, such as `target`.
    strategies = {f"_{name}": strategy for name, strategy in arguments.items()}
    rule: Any = stateful.rule(targets=targets, **strategies)
    built: Callable[..., Any] = rule(perform)
    return built


def _fault_rule(fault: str) -> Callable[..., Any]:
    def applies(self: Machine) -> bool:
        return self.session.to_retry is not None if fault == RETRY else bool(self.session.steps)

    def perform(self: Machine) -> None:
        self.take(Step(fault))

    perform.__name__ = fault
    return stateful.precondition(applies)(stateful.rule()(perform))


def with_rules(base: type[Machine], model: Model, faults: set[str]) -> type[Machine]:
    captured = {action.captures for action in model.actions.values() if action.captures}
    bundles: Bundles = {name: stateful.Bundle(name) for name in captured}
    rules = {name: _action_rule(model, action, bundles) for name, action in model.actions.items()}
    rules |= {fault: _fault_rule(fault) for fault in (RESTART, RETRY) if fault in faults}
    return type("AppMachine", (base,), rules)

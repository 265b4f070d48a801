"""Describes a model's actions and readers in OpenAPI, with links from what creates to what uses."""

import re

from harness.catalog import Json
from harness.peers.client import Actor
from harness.peers.model import TEMPLATE, Action, Model, Reader, Request

# Where several actors may send a request, this header lets Schemathesis choose who does.
ACTOR_HEADER = "X-Actor"
READ_PREFIX = "read_"

_ENTITY_ID = re.compile(r"\{\{ (\w+)\.id \}\}")
_PARAM = re.compile(r"params\.(\w+)")
_ID_SCHEMAS: dict[type, Json] = {
    int: {"type": "integer", "minimum": 1},
    str: {"type": "string", "pattern": "^[a-z0-9_-]+$"},
}


def _param_schema(spec: Json) -> Json:
    if "int" in spec:
        return {"type": "integer", "minimum": spec["int"][0], "maximum": spec["int"][1]}
    if "decimal" in spec:
        digits = len(str(int(spec["decimal"][1])))
        return {"type": "string", "pattern": rf"^[0-9]{{1,{digits}}}\.[0-9]{{{spec['places']}}}$"}
    if "text" in spec:
        return {"type": "string", "pattern": "^[a-z]{{{},{}}}$".format(*spec["text"])}
    return {"type": "string", "enum": spec["choice"]}


def _object(properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _ids_in_body(request: Request) -> dict[str, str]:
    """The body's keys that hold an entity's id, with that entity's name."""
    matches = {key: _ENTITY_ID.fullmatch(value) for key, value in request.body_source.items()}
    return {key: match[1] for key, match in matches.items() if match}


def name_in_path(request: Request) -> str | None:
    match = _ENTITY_ID.search(request.target)
    return match[1] if match else None


class _Describer:
    def __init__(self, model: Model, actors: dict[str, Actor], id_type: type) -> None:
        self.model = model
        self.actors = actors
        self.id_schema = _ID_SCHEMAS[id_type]
        self.requests: dict[str, Request] = {
            **model.actions,
            **{READ_PREFIX + name: reader for name, reader in model.readers.items()},
        }

    def type_of(self, request: Request, name: str) -> str:
        return request.requires[name].type if isinstance(request, Action) else name

    def body_schema(self, action: Action) -> Json:
        properties = {}
        ids = _ids_in_body(action)
        for key, template in action.body_source.items():
            if param := _PARAM.search(template):
                properties[key] = _param_schema(action.params[param[1]])
            elif (role := self.type_of(action, ids[key])) in self.model.roles:
                names = self.model.actors_of([role])
                properties[key] = {"enum": [self.actors[name].fields["id"] for name in names]}
            else:
                properties[key] = self.id_schema
        return {**_object(properties), "additionalProperties": False}

    def known_ids(self, action: Action, id_path: list[str]) -> dict[str, str]:
        """By entity type, the runtime expression for each id that this exchange holds."""
        known = {
            self.type_of(action, name): f"$request.body#/{key}"
            for key, name in _ids_in_body(action).items()
        }
        if name := name_in_path(action):
            known[self.type_of(action, name)] = f"$request.path.{name}_id"
        return {**known, str(action.captures): "$response.body#/" + "/".join(id_path)}

    def link(self, operation_id: str, known: dict[str, str]) -> Json:
        target = self.requests[operation_id]
        link: Json = {"operationId": operation_id}
        name = name_in_path(target)
        if name and (source := known.get(self.type_of(target, name))):
            link["parameters"] = {f"{name}_id": source}
        for key, name in _ids_in_body(target).items():
            if source := known.get(self.type_of(target, name)):
                link.setdefault("requestBody", {})[key] = source
        return link

    def users_of(self, entity_type: str) -> list[str]:
        users = [
            name
            for name, action in self.model.actions.items()
            if any(spec.type == entity_type for spec in action.requires.values())
        ]
        return users + [READ_PREFIX + entity_type] * (entity_type in self.model.readers)

    def responses(self, request: Request) -> Json:
        refused = {"default": {"description": "Refused."}}
        if not isinstance(request, Action) or not request.captures:
            return {"2XX": {"description": "Accepted."}, **refused}
        id_path = request.source["capture"][request.captures]["id"].split(".")[2:]
        schema = self.id_schema
        for key in reversed(id_path):
            schema = _object({key: schema})
        known = self.known_ids(request, id_path)
        created = {
            "description": "Created.",
            "content": {"application/json": {"schema": schema}},
            "links": {user: self.link(user, known) for user in self.users_of(request.captures)},
        }
        return {"201": created, **refused}

    def operation(self, operation_id: str) -> Json:
        request = self.requests[operation_id]
        parameters = []
        if name := name_in_path(request):
            parameters.append(_parameter(f"{name}_id", "path", self.id_schema))
        if len(senders := senders_of(self.model, operation_id)) > 1:
            parameters.append(
                _parameter(ACTOR_HEADER, "header", {"type": "string", "enum": senders})
            )
        operation = {
            "operationId": operation_id,
            "parameters": parameters,
            "responses": self.responses(request),
        }
        if isinstance(request, Action) and request.body_source:
            media_type = (
                "application/x-www-form-urlencoded" if request.is_form else "application/json"
            )
            content = {media_type: {"schema": self.body_schema(request)}}
            operation["requestBody"] = {"required": True, "content": content}
        return operation


def _parameter(name: str, location: str, schema: Json) -> Json:
    return {"name": name, "in": location, "required": True, "schema": schema}


def senders_of(model: Model, operation_id: str) -> list[str]:
    """The actors to choose from; none where it takes the owner of the entity in the path."""
    if action := model.actions.get(operation_id):
        owned = any(spec.owner == "self" for spec in action.requires.values())
        return [] if owned else model.actors_of(action.roles)
    name = operation_id.removeprefix(READ_PREFIX)
    reader: Reader = model.readers[name]
    if reader.role:
        return [f"{reader.role}1"]
    return model.actors_of([name]) if name in model.roles else []


def describe(model: Model, actors: dict[str, Actor], id_type: type) -> Json:
    describer = _Describer(model, actors, id_type)
    paths: Json = {}
    for operation_id, request in describer.requests.items():
        path = TEMPLATE.sub(f"{{{name_in_path(request)}_id}}", request.target)
        paths.setdefault(path, {})[request.method.lower()] = describer.operation(operation_id)
    return {"openapi": "3.0.3", "info": {"title": "Bench app", "version": "1"}, "paths": paths}

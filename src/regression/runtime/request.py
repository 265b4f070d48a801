"""Requests as a test writes them, and how they are encoded."""

from __future__ import annotations

import dataclasses
import re
import urllib.parse
from collections.abc import Callable
from typing import Any, Union

from .cookies import Jar
from .data import plain_text, show, to_json
from .errors import ExpressionError, Inconclusive
from .scope import unique_token
from .values import plain
from .wire import Endpoint, Message, is_loopback

NO_BODY: Any = object()
PRINTABLE_ASCII = "".join(chr(code) for code in range(0x21, 0x7F))
HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)

# A map, or a list of pairs where the names are computed.
Pairs = Union[dict[str, Any], list[tuple[str, Any]]]


@dataclasses.dataclass
class Link:
    """A whole target that came from the app: a path, or a URL of its own origin."""

    target: Any


@dataclasses.dataclass
class Upload:
    content: Any
    filename: Any = None
    content_type: Any = None


@dataclasses.dataclass
class Request:
    """`ok`, `capture` and `select` are functions that may also ask for `response`."""

    method: str
    target: str | Link
    query: Pairs = dataclasses.field(default_factory=dict)
    headers: Pairs = dataclasses.field(default_factory=dict)
    json: Any = NO_BODY
    form: Pairs | None = None
    multipart: Pairs | None = None
    body: Any = NO_BODY
    ok: Callable[..., Any] | None = None
    capture: Callable[..., Any] | None = None
    select: Callable[..., Any] | None = None


def text_of(value: Any) -> str:
    return plain_text(plain(value))


def percent_encode(value: Any) -> str:
    return urllib.parse.quote(text_of(value), safe="")


def text(template: str, *values: Any) -> str:
    """Puts each value in the place of a `{}`."""
    return template.format(*map(text_of, values))


def path(template: str, *values: Any) -> str:
    """As text(), but a value cannot add a segment or a query, or climb out of the path."""
    encoded = map(percent_encode, values)
    return template.format(
        *(value.replace(".", "%2E") if value in (".", "..") else value for value in encoded)
    )


def values_for_key(value: Any) -> list[Any]:
    """A null leaves its key out, and a list repeats it."""
    data = plain(value)
    return [item for item in (data if isinstance(data, list) else [data]) if item is not None]


def entries_of(pairs: Pairs) -> list[tuple[str, Any]]:
    return list(pairs.items() if isinstance(pairs, dict) else pairs)


def encode_pairs(pairs: Pairs) -> str:
    return "&".join(
        f"{percent_encode(name)}={percent_encode(item)}"
        for name, value in entries_of(pairs)
        for item in values_for_key(value)
    )


def follow(link: Link, endpoint: Endpoint) -> str:
    target = plain(link.target)
    if isinstance(target, str):
        target = target.partition("#")[0]
        url = urllib.parse.urlsplit(target)
        if target.startswith("/"):
            return target
        is_own_host = is_loopback(url.hostname or "") and "@" not in url.netloc
        if url.scheme == "http" and is_own_host and (url.port or 80) == endpoint.port:
            return (url.path or "/") + (f"?{url.query}" if url.query else "")
    raise Inconclusive(f"{show(target)} is neither a path nor a URL of the app")


def encode_target(request: Request, endpoint: Endpoint, base_path: str) -> str:
    if isinstance(request.target, Link):
        target = follow(request.target, endpoint)
    else:
        target = endpoint.prefix + base_path + request.target
    query = encode_pairs(request.query)
    if query:
        target += ("&" if "?" in target else "?") + query
    return urllib.parse.quote(target, safe=PRINTABLE_ASCII)


def header_value(name: str, value: Any) -> str:
    written = text_of(value)
    if re.search(r"[\x00-\x1f\x7f]", written):
        raise ExpressionError(f"the header {name} would hold a control character")
    return written


def quoted_in_part(value: Any) -> str:
    escaped = re.sub(r'["\r\n]', lambda found: percent_encode(found[0]), text_of(value))
    return f'"{escaped}"'


def encode_multipart(fields: Pairs, boundary: str) -> str:
    lines = []
    for name, field in entries_of(fields):
        part = field if isinstance(field, Upload) else Upload(field)
        disposition = f"Content-Disposition: form-data; name={quoted_in_part(name)}"
        if part.filename is not None:
            disposition += f"; filename={quoted_in_part(part.filename)}"
        headers = [disposition]
        if part.content_type is not None:
            headers.append(f"Content-Type: {header_value('Content-Type', part.content_type)}")
        elif part.filename is not None:
            headers.append("Content-Type: application/octet-stream")
        for content in values_for_key(part.content):
            lines += [f"--{boundary}", *headers, "", plain_text(content)]
    return "\r\n".join([*lines, f"--{boundary}--", ""])


def encode_body(request: Request) -> tuple[str, str]:
    """Gives the content type, which is empty if there is no body, and the body."""
    if request.json is not NO_BODY:
        return "application/json", to_json(plain(request.json))
    if request.form is not None:
        return "application/x-www-form-urlencoded", encode_pairs(request.form)
    if request.multipart is not None:
        boundary = f"rook-{unique_token()}"
        body = encode_multipart(request.multipart, boundary)
        return f"multipart/form-data; boundary={boundary}", body
    if request.body is not NO_BODY:
        return "text/plain; charset=utf-8", text_of(request.body)
    return "", ""


def encode_headers(layers: list[Pairs]) -> dict[str, tuple[str, str]]:
    """A later layer overrides an earlier one, and a null takes a header away."""
    headers: dict[str, tuple[str, str]] = {}
    for name, value in (entry for layer in layers for entry in entries_of(layer)):
        if not HEADER_NAME.fullmatch(name):
            raise ExpressionError(f"{show(name)} is not a valid header name")
        headers.pop(name.lower(), None)
        if plain(value) is not None:
            headers[name.lower()] = (name, header_value(name, value))
    return headers


def encode_request(
    request: Request, actor_headers: Pairs, jar: Jar, endpoint: Endpoint, base_path: str
) -> Message:
    target = encode_target(request, endpoint, base_path)
    content_type, body = encode_body(request)
    cookies = {"Cookie": jar.header(target) or None}
    headers = encode_headers([cookies, actor_headers, request.headers])
    if content_type:
        headers.setdefault("content-type", ("Content-Type", content_type))
    return Message(request.method, target, headers, body.encode())

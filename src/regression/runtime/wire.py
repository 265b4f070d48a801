"""HTTP on plain sockets: no proxy, no redirects, and nothing is ever sent twice."""

from __future__ import annotations

import contextlib
import dataclasses
import ipaddress
import socket
import threading
import time
import urllib.parse

from .errors import Inconclusive
from .reply import Reply, receive

# Time for the app to accept a group's connections and read what they hold so far.
WARM_UP_S = 0.02
HELD_BYTES = 4


@dataclasses.dataclass(frozen=True)
class Endpoint:
    host: str
    port: int
    prefix: str = ""

    @property
    def authority(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclasses.dataclass
class Message:
    method: str
    target: str
    headers: dict[str, tuple[str, str]]  # By lower-case name: the name as written, and the value.
    body: bytes = b""


class Unreachable(Inconclusive):
    """No connection could be made, so nothing was sent."""


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def parse_base_url(url: str) -> Endpoint:
    parts = urllib.parse.urlsplit(url)
    host = parts.hostname or ""
    if parts.scheme != "http" or "@" in parts.netloc or not is_loopback(host):
        raise Inconclusive("ROOK_BASE_URL must be a loopback URL, like http://127.0.0.1:8000")
    return Endpoint(host, parts.port or 80, parts.path.rstrip("/"))


def connect(endpoint: Endpoint, timeout_s: float) -> socket.socket:
    try:
        connection = socket.create_connection((endpoint.host, endpoint.port), timeout_s)
    except OSError as error:
        raise Unreachable(f"cannot reach the app at {endpoint.authority}: {error}") from None
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.settimeout(None)  # One timer covers a whole exchange.
    return connection


def serialize(endpoint: Endpoint, message: Message) -> bytes:
    defaults = {"Host": endpoint.authority, "User-Agent": "rook", "Accept": "*/*"}
    headers = {name.lower(): (name, value) for name, value in defaults.items()} | message.headers
    for framing in ("content-length", "transfer-encoding"):
        headers.pop(framing, None)
    if message.body or message.method in ("POST", "PUT", "PATCH"):
        headers["content-length"] = ("Content-Length", str(len(message.body)))
    lines = [f"{message.method} {message.target} HTTP/1.1"]
    lines += [f"{name}: {value}" for name, value in headers.values()]
    return "\r\n".join([*lines, "", ""]).encode() + message.body


def shut_down(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def write_to(connection: socket.socket, data: bytes) -> None:
    # An app may answer and hang up early; reading its reply tells what happened.
    with contextlib.suppress(OSError):
        connection.sendall(data)


def write_together(
    connections: list[socket.socket], payloads: list[bytes], offsets_us: list[int]
) -> None:
    """Holds back the last byte of each request, so that all become complete at once."""
    for connection, payload in zip(connections, payloads):
        write_to(connection, payload[:-HELD_BYTES])
    order = sorted(range(len(payloads)), key=lambda index: offsets_us[index])
    time.sleep(WARM_UP_S)
    # An app that a last byte has to wake often handles that request before the next is whole, so
    # the bytes before it trickle in to keep the app awake.
    for position in range(-HELD_BYTES, -1):
        for connection, payload in zip(connections, payloads):
            write_to(connection, payload[position : position + 1])
    start = time.perf_counter()
    for index in order:
        while time.perf_counter() - start < offsets_us[index] / 1e6:
            pass  # A sleep is far coarser than the offsets.
        write_to(connections[index], payloads[index][-1:])


def exchange(
    endpoint: Endpoint,
    messages: list[Message],
    timeout_s: float,
    offsets_us: list[int] | None = None,
) -> list[Reply]:
    """Sends each message on a connection of its own. The timeout covers the whole exchange."""
    with contextlib.ExitStack() as stack:
        connections = [stack.enter_context(connect(endpoint, timeout_s)) for _ in messages]
        expired = threading.Event()

        def hang_up() -> None:
            expired.set()
            for connection in connections:
                shut_down(connection)

        timer = threading.Timer(timeout_s, hang_up)
        stack.callback(timer.cancel)
        timer.start()

        payloads = [serialize(endpoint, message) for message in messages]
        if len(messages) == 1:
            write_to(connections[0], payloads[0])
        else:
            write_together(connections, payloads, offsets_us or [0] * len(messages))

        replies = []
        for connection, message in zip(connections, messages):
            reply = receive(connection, message.method)
            replies.append(Reply(failure="got no reply in time") if expired.is_set() else reply)
            # A server that serves one connection at a time accepts the next only now.
            shut_down(connection)
        return replies

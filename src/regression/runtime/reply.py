"""Reads a reply from a socket, within the limits that rook itself keeps to."""

from __future__ import annotations

import dataclasses
import io
import re
import socket
import zlib
from collections.abc import Iterator

MAX_HEADER_BYTES = 80 << 10
MAX_BODY_BYTES = 16 << 20
# A reply that is only large has ended long before this.
ENDLESS_BYTES = 256 << 20
PIECE_BYTES = 1 << 16
GZIP_OR_ZLIB = zlib.MAX_WBITS + 32
LATIN_1 = re.compile(r'charset="?(iso-8859-1|latin1)\b', re.IGNORECASE)

Headers = list[tuple[str, str]]


@dataclasses.dataclass
class Reply:
    status: int = 0
    headers: Headers = dataclasses.field(default_factory=list)
    text: str = ""
    failure: str = ""  # Why there was no reply.
    is_too_large: bool = False  # That is the test's limit, and no fault of the app's.


class BadReply(Exception):
    """Its text completes "the request ..."."""


class TooLarge(BadReply):
    def __init__(self) -> None:
        super().__init__("got a reply of more than 16 MB")


class Incoming:
    """The bytes of one reply. Python's own client sets no limits, and stops at a 103."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self.stream = stream
        self.received = 0

    def counted(self, data: bytes) -> bytes:
        self.received += len(data)
        if not data:
            raise BadReply("got no reply, or only a part of one, before the connection closed")
        if self.received > ENDLESS_BYTES:
            raise BadReply("got a reply that does not end")
        return data

    def line(self) -> bytes:
        return self.counted(self.stream.readline(MAX_HEADER_BYTES + 1)).strip()

    def headers(self) -> Headers:
        start = self.received
        headers = []
        while line := self.line():
            if self.received - start > MAX_HEADER_BYTES:
                raise BadReply("got a reply with more than 80 KB of headers")
            name, _, value = line.decode(errors="replace").partition(":")
            headers.append((name.lower(), value.strip()))
        return headers

    def head(self) -> tuple[int, Headers]:
        """Passes over interim replies, such as 100 Continue."""
        while True:
            status_line = re.match(rb"HTTP/\d\.\d +(\d{3})\b", self.line())
            if not status_line:
                raise ValueError("no status line")
            status, headers = int(status_line[1]), self.headers()
            if status >= 200 or status == 101:
                return status, headers

    def exactly(self, size: int) -> Iterator[bytes]:
        while size > 0:
            piece = self.counted(self.stream.read(min(size, PIECE_BYTES)))
            size -= len(piece)
            yield piece

    def pieces(self, headers: dict[str, str]) -> Iterator[bytes]:
        if "chunked" in headers.get("transfer-encoding", "").lower():
            while size := int(self.line().partition(b";")[0], 16):
                yield from self.exactly(size)
                self.line()
        elif "content-length" in headers:
            if int(headers["content-length"]) > MAX_BODY_BYTES:
                raise TooLarge
            yield from self.exactly(int(headers["content-length"]))
        else:
            while piece := self.stream.read(PIECE_BYTES):
                yield self.counted(piece)

    def body(self, headers: dict[str, str]) -> bytes:
        """Reads on past the limit, keeping nothing, to tell a large body from an endless one."""
        kept = bytearray()
        for piece in self.pieces(headers):
            if len(kept) <= MAX_BODY_BYTES:
                kept += piece
        if len(kept) > MAX_BODY_BYTES:
            raise TooLarge
        return bytes(kept)


def inflate_as(window_bits: int, packed: bytes) -> bytes:
    body = b""
    while True:
        stream = zlib.decompressobj(window_bits)
        body += stream.decompress(packed, MAX_BODY_BYTES + 1 - len(body))
        if len(body) > MAX_BODY_BYTES:
            raise TooLarge
        if not stream.eof:
            raise zlib.error("the data ends early")
        packed = stream.unused_data
        if not packed.startswith(b"\x1f\x8b"):  # One gzip member may follow another.
            return body


def body_text(body: bytes, headers: dict[str, str]) -> str:
    if body and headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate"):
        try:
            body = inflate_as(GZIP_OR_ZLIB, body)
        except zlib.error:
            body = inflate_as(-zlib.MAX_WBITS, body)
    try:
        return body.decode()
    except UnicodeDecodeError:
        is_latin_1 = LATIN_1.search(headers.get("content-type", ""))
        return body.decode("latin-1" if is_latin_1 else "utf-8", errors="replace")


def receive(connection: socket.socket, method: str) -> Reply:
    try:
        with connection.makefile("rb") as stream:
            incoming = Incoming(stream)
            status, headers = incoming.head()
            is_empty = method == "HEAD" or status in (101, 204, 304)
            body = b"" if is_empty else incoming.body(dict(headers))
        return Reply(status, headers, body_text(body, dict(headers)))
    except BadReply as error:
        return Reply(failure=str(error), is_too_large=isinstance(error, TooLarge))
    except (ValueError, zlib.error):
        return Reply(failure="got a reply that is not valid HTTP")
    except OSError as error:
        return Reply(failure=f"got no reply ({error})")

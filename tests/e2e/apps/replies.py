"""Ways to put a reply on the wire. Each takes the JSON that was due, and gives pieces to send."""

import functools
import gzip
import itertools
import time
import zlib

OK = b"HTTP/1.1 200 OK\r\n"
MEGABYTE = b" " * (1 << 20)


def whole(body, *headers, status=OK):
    lines = [b"Connection: close", b"Content-Length: %d" % len(body), *headers]
    return [status + b"".join(line + b"\r\n" for line in lines) + b"\r\n" + body]


def slowly(pieces):
    for piece in pieces:
        yield piece
        time.sleep(1)


def with_field(body, value):
    return body[:-1] + b', "extra": ' + value + b"}"


# These never make a whole reply.


def silence(_body):
    time.sleep(600)
    return []


def drip(_body):
    return slowly(itertools.chain([OK + b"Content-Length: 600\r\n\r\n"], [b" "] * 600))


def endless_chunks(_body):
    head = OK + b"Transfer-Encoding: chunked\r\n\r\n"
    return itertools.chain([head], itertools.repeat(b"100000\r\n" + MEGABYTE + b"\r\n"))


def endless_stream(_body):
    return itertools.chain([OK + b"\r\n"], itertools.repeat(MEGABYTE))


def endless_headers(_body):
    return itertools.chain([OK], itertools.repeat(b"X-More: and more\r\n" * 100))


def endless_continues(_body):
    return slowly(itertools.repeat(b"HTTP/1.1 100 Continue\r\n\r\n"))


# These are whole, and too large.


@functools.cache
def packed_gigabyte():
    return gzip.compress(MEGABYTE) * 1024


def gzip_bomb(_body):
    return whole(packed_gigabyte(), b"Content-Encoding: gzip")


def large_download(_body):
    return [OK + b"\r\n", *[MEGABYTE] * 17]


# These are whole, and not the JSON that they claim to be.


def deep(body):
    return whole(with_field(body, b"[" * 100_000 + b"]" * 100_000))


def nan(body):
    return whole(with_field(body, b"NaN"))


def html(_body):
    return whole(b"<!DOCTYPE html>\n<h1>Welcome</h1>", b"Content-Type: application/json")


# These are what frameworks send, and say the same as the plain reply.


def interim(body):
    hints = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n"
    return [b"HTTP/1.1 100 Continue\r\n\r\n", hints, *whole(body)]


def byte_order_mark(body):
    return whole(b"\xef\xbb\xbf" + body, b"Content-Type: application/problem+json;charset=UTF-8")


def latin_1(body):
    content_type = b"Content-Type: application/json;charset=ISO-8859-1"
    return whole(body.decode().encode("latin-1"), content_type)


def deflated(body):
    return whole(zlib.compress(body), b"Content-Encoding: deflate")


def chunks_and_trailers(body):
    head = OK + b"Connection: close\r\nTransfer-Encoding: chunked\r\n\r\n"
    chunks = [b"1;note=x\r\n%c\r\n" % byte for byte in body]
    return [head + b"".join(chunks) + b"0\r\nServer-Timing: db\r\n\r\n"]


def bare_line_feeds(body):
    return [b"HTTP/1.0 200 OK\nServer: old\n\n" + body]


def many_headers(body):
    return whole(body, *[b"X-Trace: %d" % number for number in range(300)])


# These have no body, whatever they say or send.


def no_content(body):
    return whole(body, status=b"HTTP/1.1 204 No Content\r\n")


def not_modified(_body):
    return [b"HTTP/1.1 304 Not Modified\r\nConnection: close\r\nContent-Length: 99999999\r\n\r\n"]


# These turn the request away.


def add_a_slash(_body):
    return whole(b"", b"Location: /elsewhere/", status=b"HTTP/1.1 307 Temporary Redirect\r\n")


def rate_limit(_body):
    return whole(b"Slow down.", b"Retry-After: 60", status=b"HTTP/1.1 429 Too Many Requests\r\n")

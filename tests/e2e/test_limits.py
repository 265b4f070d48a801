"""Input past a limit of docs/limits.md is refused, with little memory and processor time."""

import json
import os
import socket
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from sanitizers import is_sanitized, memory_cap
from served import Served
from till_project import KEY

MIB = 1 << 20
MODEL = "rook/rook.yaml"
WITNESS = "rook/counterexamples/cx_001.json"
MANIFEST = "rook/regressions/manifest.json"
CONFIG = "../rook-home/config.yaml"
PING = "actions: {ping: {request: GET /}}\n"
FIX = ["fix", "cx_001", "--sandbox", "none"]
DOCUMENTED = (Path(__file__).parents[2] / "docs/limits.md").read_text()

# Each file's command, and its limit in bytes.
FILES = {
    MODEL: (["check"], 4 * MIB),
    WITNESS: (["explain", "cx_001"], 8 * MIB),
    MANIFEST: (["list"], 16 * MIB),
    "api.yaml": (["init", "--force", "--openapi", "api.yaml"], 64 * MIB),
    "data.json": (["eval", "1", "--data", "data.json"], 64 * MIB),
    "shards/report.json": (["report", "merge", "shards"], 64 * MIB),
    "my.patch": ([*FIX, "--patch", "my.patch"], 64 * MIB),
    CONFIG: (FIX, MIB),
    "../rook-home/credentials.json": (["logout"], MIB // 16),
}


def capped(till, *args, expect=2, **options):
    """A cap on processor time, unlike one on the clock, holds on a busy machine too."""
    binary = till.rook.binary
    seconds = 120 if is_sanitized(binary) else 20
    result = subprocess.run(
        [*memory_cap(binary, 800), "prlimit", f"--cpu={seconds}", binary, *map(str, args)],
        cwd=till.folder,
        # Otherwise each thread reserves 64 MB of addresses, which count against the cap.
        env=till.rook.environment({"ROOK_ENV_TILL_KEY": KEY, "MALLOC_ARENA_MAX": "1"}),
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
        **{"stdin": subprocess.DEVNULL} | options,
    )
    said = result.stdout + result.stderr
    assert result.returncode == expect, said
    assert "unexpected failure" not in said
    assert len(said) < 20_000
    return " ".join(said.split())


def vacated(till, name):
    till.rook.home.mkdir(exist_ok=True)
    file = till.folder / name
    file.parent.mkdir(exist_ok=True)
    file.unlink(missing_ok=True)
    return file


def make_sparse(file, size):
    with file.open("wb") as opened:
        opened.truncate(size)


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_is_huge_or_endless_or_never_comes(till, name):
    command, limit = FILES[name]
    assert (f"{limit // MIB} MiB" if limit >= MIB else f"{limit >> 10} KiB") in DOCUMENTED
    too_large = f"is larger than the limit of {limit:,} bytes"
    for size in (limit + 1, 10 << 30):
        make_sparse(vacated(till, name), size)
        assert f"{Path(name).name} {too_large}" in capped(till, *command)
    vacated(till, name).symlink_to("/dev/zero")
    refusal = capped(till, *command)
    assert too_large in refusal or f"{name} is a link that leads out of the repo" in refusal
    os.mkfifo(vacated(till, name))
    assert "it is a pipe, and nothing was written to it" in capped(till, *command)


def test_a_pipe_is_read_unless_it_stays_open(till):
    command = ["check", "--model", "/dev/stdin"]
    capped(till, *command, expect=0, stdin=None, input=PING)
    reader, writer = os.pipe()
    with os.fdopen(reader), os.fdopen(writer, "w"):
        assert "did not end in 5 seconds" in capped(till, *command, stdin=reader)


def alias_bomb(levels=30):
    """Its last anchor, `*all`, stands for two to the power of `levels` maps."""
    lines = [f"x-{n + 1}: &a{n + 1} {{a: *a{n}, b: *a{n}}}\n" for n in range(levels)]
    return f"x-0: &a0 1\n{''.join(lines)}x-all: &all [*a{levels}]\n"


def text_bomb():
    return f"x-text: &a {'a' * 500_000}\nx-copies: [{'*a, ' * 100_000}]\n"


def checking(check):
    return f"{PING}rules: [{{id: r, text: T., kind: state, scope: global, check: '{check}'}}]"


def of_steps(count):
    rule = {"id": "r", "kind": "state", "scope": "global", "check": "true"}
    return json.dumps({"version": 1, "rule": rule, "steps": [{"action": "buy"}] * count})


def many(count, line):
    return "".join(line.format(n) for n in range(count))


DEEP_JSON = "nested more than 200 deep"
CONTENTS = {
    "model: brackets": (MODEL, lambda: "[" * 1000, "limit is 100 levels"),
    "model: only brackets": (MODEL, lambda: "[" * (4 * MIB), "500,000 punctuation marks"),
    "model: one list": (MODEL, lambda: "[" + "0," * MIB + "]", "500,000 punctuation marks"),
    "model: dashes": (MODEL, lambda: "- " * MIB, "limit is 100 levels"),
    "model: values": (MODEL, lambda: "-\n" * 600_000, "limit is 500,000 values"),
    "model: aliases": (MODEL, alias_bomb, "limit is 500,000 values"),
    "model: aliases of text": (MODEL, text_bomb, "limit is 500,000 values"),
    "model: roles": (MODEL, lambda: "actors:\n" + many(101, " r{}x:\n"), "too many roles"),
    "model: mistakes": (
        MODEL,
        lambda: "actions:\n" + many(5000, " a{0}: {{request: GET /, actor: r{0}}}\n"),
        "rook stopped looking",
    ),
    "expression: length": (MODEL, lambda: checking("1" + " " * 20_000 + "> 0"), "20,000 bytes"),
    "expression: nesting": (MODEL, lambda: checking("(" * 9000 + "1" + ")" * 9000), "100"),
    "expression: chain": (MODEL, lambda: checking("1" + "+1" * 9000), "500"),
    "counterexample: nesting": (WITNESS, lambda: "[" * (8 * MIB), DEEP_JSON),
    "counterexample: values": (WITNESS, lambda: "[" + "0," * 3_000_000, "2,000,000 values"),
    "counterexample: steps": (WITNESS, lambda: of_steps(10_001), "1 to 10,000 steps"),
    "counterexample: digits": (WITNESS, lambda: "0." + "1" * MIB, "too many digits"),
    "manifest: nesting": (MANIFEST, lambda: '{"a":' * MIB, DEEP_JSON),
    "report: nesting": ("shards/report.json", lambda: "[" * MIB, DEEP_JSON),
    "config: nesting": (CONFIG, lambda: "[" * 1000, "limit is 200 levels"),
    "config: aliases": (CONFIG, alias_bomb, "limit is 4,000,000 values"),
    "description: nesting": ("api.yaml", lambda: '{"a":' * 1000, "limit is 200 levels"),
    "description: only brackets": ("api.yaml", lambda: "[" * (20 * MIB), "punctuation marks"),
    "description: aliases": ("api.yaml", alias_bomb, "limit is 4,000,000 values"),
    "description: aliases of text": ("api.yaml", text_bomb, "limit is 4,000,000 values"),
}


@pytest.mark.parametrize("case", CONTENTS)
def test_content_past_a_limit(till, case):
    name, content, reason = CONTENTS[case]
    vacated(till, name).write_text(content())
    said = capped(till, *FILES[name][0])
    assert Path(name).name in said
    assert reason in said


def test_an_evaluation_that_would_never_end(till):
    loops = many(12, "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(x{}, ")
    assert "cost" in capped(till, "eval", loops + "true" + ")" * 12)


def posting(content):
    """A description, in YAML, of one operation whose request and reply are as given."""
    body = f"{{content: {{application/json: {content}}}}}"
    post = f"{{requestBody: {body}, responses: {{201: {body}}}}}"
    return f"openapi: 3.0.3\npaths: {{/jars: {{post: {post}}}}}\n"


def test_the_files_of_a_description_count_together(till):
    make_sparse(till.folder / "jar.json", 64 * MIB)
    (till.folder / "api.yaml").write_text(posting("{schema: {$ref: jar.json}}"))
    assert "too large with the files that its $refs name" in capped(till, *FILES["api.yaml"][0])


def test_references_and_aliases_that_multiply_are_not_spelled_out(till):
    def level(number):
        below = {"$ref": f"#/x/{(number + 1) % 60}"}
        return {"required": ["a", "b"], "properties": {"a": below, "b": below}}

    schemas = f"x: {json.dumps([level(number) for number in range(60)])}\n"
    for text in (
        schemas + posting("{schema: {$ref: '#/x/0'}}"),
        alias_bomb(16) + posting("{example: *a16}"),
        alias_bomb(16) + posting("{schema: {type: object, example: *a16}}"),
    ):
        (till.folder / "api.yaml").write_text(text)
        capped(till, *FILES["api.yaml"][0], expect=0)
        assert (till.folder / MODEL).stat().st_size < MIB // 4


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("exec cat /dev/zero", "printed more than 8 MB"),
        ("yes '{\"a\":' | head -n 1000", "gave no valid answer"),
    ],
)
def test_an_agents_answer_past_a_limit(till, script, reason):
    agent = till.rook.folder / "agent"
    agent.write_text(f"#!/bin/sh\n{script}\n")
    agent.chmod(0o755)
    assert reason in capped(till, *FIX, "--auto", "--agent", f"command:{agent}")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [('"' + "a" * (16 * MIB) + '"', "16 MB"), ("[" * 201 + "]" * 201, "null")],
    ids=["size", "nesting"],
)
def test_a_reply_past_a_limit(till, reply, reason):
    (till.folder / "reply.json").write_text(reply)
    model = {
        "app": {"start": "exec python3 -m http.server --bind 127.0.0.1 $PORT"},
        "actions": {"buy": {"request": "GET /reply.json"}},
    }
    rule = {"id": "r", "kind": "step", "scope": "buy", "check": "size(response.body) > 0"}
    (till.folder / MODEL).write_text(json.dumps(model))
    (till.folder / WITNESS).write_text(json.dumps(json.loads(of_steps(1)) | {"rule": rule}))
    assert reason in capped(till, "replay", "--times", 1, "--sandbox", "none")


def test_an_api_request_past_a_limit(rook):
    with Served(rook, "--sandbox", "none") as server:
        reply = server.call("POST", "/api/runs", " " * (MIB // 16 + 1))
        assert (reply.status, "65536 bytes" in reply.text) == (413, True)
        reply = server.call("POST", "/api/runs", '{"a":' * 201 + "1" + "}" * 201)
        assert (reply.status, DEEP_JSON in reply.text) == (400, True)

        url = urlsplit(server.url)
        with socket.create_connection((url.hostname, url.port), timeout=60) as connection:
            connection.sendall(b"GET /" + b"a" * 10_000 + b" HTTP/1.1\r\n\r\n")
            assert connection.recv(12) == b"HTTP/1.1 414"
        assert server.get("/api/runs") == {"runs": []}

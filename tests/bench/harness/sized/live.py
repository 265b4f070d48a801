"""What reaches rook from an app, an agent or a client, and the files that it reads beside them."""

import http.client
import json
from urllib.parse import parse_qs, urlsplit

from harness.catalog import Json
from harness.sized.case import COUNTEREXAMPLE, MODEL, Case, Job
from harness.sized.stored import counterexample

_ALONE = ["--sandbox", "none"]
_DIAGNOSE = ["fix", "cx_001", "--no-fix", "--auto", *_ALONE]
_API_REQUESTS = 100


def _app(reply: object) -> dict[str, str | Json]:
    """It serves one file, and has one finding."""
    model = {
        "app": {"start": "exec python3 -m http.server --bind 127.0.0.1 $PORT"},
        "actions": {"ping": {"request": "GET /reply.json"}},
    }
    return {MODEL: model, COUNTEREXAMPLE: counterexample(1), "reply.json": json.dumps(reply)}


def _reply(size: int) -> Job:
    items = [{"id": n, "name": "crate", "price": 1.5} for n in range(size)]
    return Job(["replay", "cx_001", "--times", "3", *_ALONE], _app(items), 1)


def _answer(size: int) -> Job:
    musing = 'Perhaps {"cause": 1} or {so}, but let me look again.\n' * size
    line = {"file": "app.py", "first_line": 1, "last_line": 1, "remark": "here"}
    answer = musing + json.dumps(
        {"cause": "The list is there.", "lines": [line], "files": ["app.py"]}
    )
    files = {**_app([]), "app.py": "CRATES = []\n", "answer.txt": answer}
    agent = "command:cat {folder}/answer.txt"
    return Job([*_DIAGNOSE, "--agent", agent], files, 2, "The list is there.")


def _config(size: int) -> Job:
    config = "# A remark about the settings below.\n" * size + "agent: nobody\n"
    return Job(_DIAGNOSE, {**_app([]), "home/config.yaml": config}, 2, "nobody")


def _patch(size: int) -> Job:
    """Only its last hunk does not apply, so no check follows."""
    lines = "".join(f"old {n}\nkept {n}\n" for n in range(size))
    hunks = "".join(
        f"@@ -{2 * n + 1},2 +{2 * n + 1},2 @@\n-old {n}\n+new {n}\n kept {n}\n"
        for n in range(size + 1)
    )
    files = {**_app([]), "lines.txt": lines, "p": f"--- a/lines.txt\n+++ b/lines.txt\n{hunks}"}
    return Job(["fix", "cx_001", "--patch", "p", *_ALONE], files, 2, f"hunk {size + 1} ")


def _api_request(size: int) -> Job:
    body = json.dumps({"rules": [f"r{n}" for n in range(size)], "workers": 0})

    def talk(link: str) -> None:
        url = urlsplit(link)
        token = parse_qs(url.query)["token"][0]
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        for _ in range(_API_REQUESTS):
            connection = http.client.HTTPConnection(url.netloc)
            connection.request("POST", "/api/runs", body, headers)
            if b"workers" not in (refusal := connection.getresponse().read()):
                raise RuntimeError(f"the request was not read: {refusal!r}")
            connection.close()

    return Job(["serve", "--port", "0", *_ALONE], talk=talk)


CASES = [
    Case("reply: items", 200, _reply),
    Case("agent answer: lines", 100, _answer),
    Case("config: lines", 100, _config),
    Case("patch: hunks", 100, _patch),
    Case("API request: items", 30, _api_request),
]

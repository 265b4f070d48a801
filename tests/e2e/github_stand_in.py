"""Stands in for GitHub: real git repositories over HTTP, and the API's pull requests."""

import base64
import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "ghs_" + "stand1n" * 5
NAME = "acme/till"
REPOSITORY = f"/api/v3/repos/{NAME}"


class GitHub:
    def __init__(self, root):
        self.root = root
        self.repository = root / f"{NAME}.git"
        self.pulls = []
        self.refusals = []  # Status, headers and body, for the next requests to open one.
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.github = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.environment = {"GITHUB_SERVER_URL": self.url, "GITHUB_TOKEN": TOKEN}
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def branches(self):
        """Each branch's commit."""
        listing = ["git", "for-each-ref", "--format=%(refname:short) %(objectname)", "refs/heads"]
        lines = subprocess.check_output(listing, cwd=self.repository, text=True).splitlines()
        return dict(line.split() for line in lines)

    def open_pulls(self, branch):
        return [pull for pull in self.pulls if pull["head"] == branch and pull["state"] == "open"]

    def answer(self, method, target, body):
        url = urlsplit(target)
        if (method, url.path) == ("GET", REPOSITORY):
            return 200, {}, {"full_name": NAME, "default_branch": "main"}
        if (method, url.path) == ("GET", f"{REPOSITORY}/pulls"):
            owner, branch = parse_qs(url.query)["head"][0].split(":")
            return 200, {}, self.open_pulls(branch) if owner == "acme" else []
        if (method, url.path) == ("POST", f"{REPOSITORY}/pulls"):
            return self.refusals.pop(0) if self.refusals else self.open_pull(json.loads(body))
        return 404, {}, {"message": "Not Found"}

    def open_pull(self, request):
        if not {request["head"], request["base"]} <= set(self.branches()):
            return invalid({"field": "head", "code": "invalid"})
        if self.open_pulls(request["head"]):
            return invalid({"message": f"A pull request already exists for {request['head']}."})
        number = len(self.pulls) + 1
        added = {"number": number, "state": "open", "html_url": f"{self.url}/{NAME}/pull/{number}"}
        self.pulls.append(request | added)
        return 201, {}, self.pulls[-1]


def invalid(error):
    return 422, {}, {"message": "Validation Failed", "errors": [error]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.startswith("/api/"):
            status, headers, reply = self.answer_api(body)
            self.reply(status, headers, json.dumps(reply).encode())
        else:
            self.reply(*self.answer_git(body))

    def do_POST(self):
        self.do_GET()

    def answer_api(self, body):
        if not self.headers["User-Agent"]:
            return 403, {}, {"message": "A User-Agent header is required"}
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {}, {"message": "Bad credentials"}
        return self.server.github.answer(self.command, self.path, body)

    def answer_git(self, body):
        expected = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
        if self.headers["Authorization"] != f"Basic {expected}":
            return 401, {"WWW-Authenticate": 'Basic realm="GitHub"'}, b""
        url = urlsplit(self.path)
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.github.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REMOTE_USER": "x-access-token",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        output = subprocess.run(
            ["git", "http-backend"], input=body, env=variables, capture_output=True, check=False
        ).stdout
        head, _, content = output.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return int(headers.pop("Status", "200").split()[0]), headers, content

    def reply(self, status, headers, content):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass

"""Starts `rook serve`, and talks to it as a client would."""

import contextlib
import http.client
import json
from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Client:
    def __init__(self, url, token=None):
        self.url = url
        self.token = token

    @contextlib.contextmanager
    def open(self, method, path, body=None, headers=None):
        """A dict or list is sent as JSON, and any other body as it is."""
        sent = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        if body is not None:
            sent["Content-Type"] = "application/json"
        if isinstance(body, dict | list):
            body = json.dumps(body)
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=200)
        with contextlib.closing(connection):
            connection.request(method, path, body, sent | (headers or {}))
            with connection.getresponse() as response:
                yield response

    def call(self, method, path, body=None, headers=None):
        with self.open(method, path, body, headers) as response:
            return Reply(response.status, response.headers, response.read().decode())

    def get(self, path):
        reply = self.call("GET", path)
        assert reply.status == 200, reply.text
        return reply.json

    def start_run(self, **request):
        """Gives the run's path."""
        reply = self.call("POST", "/api/runs", request)
        assert reply.status == 201, reply.text
        return reply.headers["Location"]

    def events(self, run, after=0):
        with self.open("GET", f"{run}/events", headers={"Last-Event-ID": str(after)}) as stream:
            assert stream.headers["Content-Type"] == "text/event-stream"
            for line in stream:
                if line.startswith(b"id: "):
                    event = json.loads(next(stream).removeprefix(b"data: "))
                    assert event["id"] == int(line.removeprefix(b"id: "))
                    yield event

    def wait_for(self, run, kind):
        """Gives the first event of that type."""
        seen = []
        for event in self.events(run):
            if event["type"] == kind:
                return event
            seen.append(event)
        raise AssertionError(f"no {kind} event in {seen}")


class Served(Client):
    """A server, and its client by the printed link. A `with` block stops it at its end."""

    def __init__(self, rook, *flags, env=None):
        self.rook = rook
        self.flags = flags
        self.env = env
        self.port = 0
        self.start()

    def start(self):
        """After a stop or a kill, it takes the same port."""
        self.process = self.rook.start("serve", "--port", self.port, *self.flags, env=self.env)
        line = self.process.stdout.readline()
        assert line.startswith("rook is serving at "), line + self.process.stdout.read()
        self.link = line.split()[-1]
        link = urlsplit(self.link)
        self.port = link.port
        super().__init__(f"http://{link.netloc}", parse_qs(link.query).get("token", [None])[0])

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def stop(self):
        """Gives all that it printed after the link."""
        self.process.terminate()
        output, _ = self.process.communicate(timeout=60)
        assert self.process.returncode == 0, output
        return output

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        if self.process.returncode is None:
            self.stop()

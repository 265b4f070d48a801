"""Starts oidc/provider.mjs, and signs in at it as a browser would."""

import contextlib
import fcntl
import subprocess
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode, urljoin, urlsplit

from served import Client

PACKAGE = "oidc-provider@8.8.1"
INSTALLED = Path(__file__).resolve().parents[2] / "build" / PACKAGE
CLIENT_SECRET = "the-web-secret"


def install():
    INSTALLED.mkdir(parents=True, exist_ok=True)
    with (INSTALLED / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (INSTALLED / "done").exists():
            quietly = ["--no-save", "--no-audit", "--no-fund", "--ignore-scripts"]
            subprocess.run(["npm", "install", "--prefix", INSTALLED, *quietly, PACKAGE], check=True)
            (INSTALLED / "done").touch()


class Provider:
    def __init__(self, issuer):
        self.issuer = issuer
        # For `rook serve`, which also needs --allow.
        self.flags = ["--oidc-issuer", issuer, "--oidc-client-id", "web"]
        self.flags += ["--oidc-cli-client-id", "cli"]
        self.env = {"ROOK_OIDC_CLIENT_SECRET": CLIENT_SECRET}

    def sign_in(self, url, email):
        """Gives the address that the provider sends the browser back to. No email declines."""
        forms = [{"prompt": "login", "login": email, "password": "any"}, {"prompt": "consent"}]
        browser = Browser()
        while url.startswith(self.issuer + "/"):
            is_form = urlsplit(url).path.startswith("/interaction/")
            if is_form and email is None:
                reply = browser.visit(url + "/abort")
            else:
                reply = browser.visit(url, forms.pop(0) if is_form else None)
            assert reply.status == 303, reply.text
            url = urljoin(url, reply.headers["Location"])
        return url


class Browser:
    """Keeps cookies, and follows no redirect."""

    def __init__(self):
        self.cookies = SimpleCookie()

    def visit(self, url, form=None):
        parts = urlsplit(url)
        headers = {"Cookie": "; ".join(f"{c.key}={c.value}" for c in self.cookies.values())}
        if form:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        method, body = ("POST", urlencode(form)) if form else ("GET", None)
        reply = Client(url).call(method, f"{parts.path}?{parts.query}", body, headers)
        for cookie in reply.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return reply


@contextlib.contextmanager
def start_provider():
    install()
    command = ["node", Path(__file__).with_name("oidc") / "provider.mjs", INSTALLED]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stdout if line.startswith("issuer "))
            yield Provider(line.split()[1])
        finally:
            process.kill()

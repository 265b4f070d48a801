"""Starts `rook serve` at $PORT, with two users who are already signed in.

Signing in goes through an identity provider, and a model's requests go only to the app. So the
sessions are put straight into the server's database.
"""

import contextlib
import hashlib
import os
import shutil
import sqlite3
import subprocess
from pathlib import Path

USERS = ("first", "second")
ISSUER = f"http://127.0.0.1:{os.environ['PORT2']}"  # Nothing listens there, and nothing asks it.


def serve_command(repos: Path, port: str) -> list[str]:
    return [
        *(os.environ["ROOK"], "serve", "--port", port, "--root", str(repos)),
        *("--sandbox", "none", "--agent", "none", "--max-runs", "3"),
        *("--oidc-issuer", ISSUER, "--oidc-client-id", "unused", "--allow", "example.test"),
    ]


def create_database(repos: Path) -> None:
    with subprocess.Popen(serve_command(repos, "0"), stdout=subprocess.PIPE) as server:
        assert server.stdout is not None
        server.stdout.readline()
        server.terminate()


def sign_in(database_file: Path) -> None:
    with contextlib.closing(sqlite3.connect(database_file)) as database, database:
        for user in USERS:
            token_hash = hashlib.sha256(f"token-of-{user}".encode()).hexdigest()
            session = (f"sha256:{token_hash}", f"{ISSUER} {user}", f"{user}@example.test", "9999")
            database.execute("INSERT INTO sessions VALUES (?, ?, ?, ?)", session)


def main() -> None:
    data = Path(os.environ["ROOK_DATA_DIR"])
    home, repos = data / "home", data / "repos"
    os.environ["ROOK_HOME"] = str(home)
    if not repos.exists():
        shutil.copytree("repos", repos)
        create_database(repos)
        sign_in(home / "server.db")
    command = serve_command(repos, os.environ["PORT"])
    os.execvp(command[0], command)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Stands in for Docker's client and, run as `docker serve`, for its engine.

It keeps what matters to rook: a container belongs to the engine and outlives its client, sees only
its mounts and the variables that -e names, and has a network of its own unless told otherwise.
Its one image, `host`, is this system's /usr and /etc. The engine listens at $DOCKER_HOST.
"""

import json
import os
import socket
import subprocess
import sys
import threading
from collections import defaultdict
from pathlib import Path

SWITCHES = {"--rm", "--init", "--read-only"}
OPTIONS = {"--name", "--user", "--network", "--entrypoint", "--log-driver", "--cap-drop"}
OPTIONS |= {"--pids-limit", "--security-opt", "--tmpfs", "-v", "-w", "-e"}
PROXIES = ["http_proxy", "https_proxy"]  # Passed on unasked, as Podman does.
DOCKER_ERROR = 125

containers = {}


class Refusal(Exception):
    pass


def parse_run(arguments):
    options = defaultdict(list)
    while arguments[0].startswith("-"):
        flag = arguments.pop(0)
        if flag not in SWITCHES | OPTIONS:
            raise Refusal(f"unknown flag: {flag}")
        options[flag].append(arguments.pop(0) if flag in OPTIONS else True)
    if (image := arguments.pop(0)) != "host":
        raise Refusal(f"pull access denied for {image}")
    return options, options["--entrypoint"] + arguments


def mounts_for(options):
    mounts = {target: ["--tmpfs", target] for target in options["--tmpfs"]}
    for volume in options["-v"]:
        source, target, mode = volume.split(":")
        mounts[target] = ["--ro-bind" if mode == "ro" else "--bind", source, target]
    for folder in ["/usr", "/etc", "/bin", "/lib", "/lib64"]:
        mounts[folder] = ["--ro-bind-try", folder, folder]
    return [word for target in sorted(mounts, key=Path) for word in mounts[target]]


def run(arguments, client_environment, output):
    options, command = parse_run(arguments)
    is_rootless = "STAND_IN_IS_ROOTLESS" in client_environment
    flags = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    flags += ["--share-net"] if options["--network"] == ["host"] and not is_rootless else []
    flags += ["--proc", "/proc", "--dev", "/dev", *mounts_for(options)]
    flags += ["--remount-ro", "/"] if options["--read-only"] else []
    environment = {name: client_environment.get(name, "") for name in PROXIES}
    for name, has_value, value in (variable.partition("=") for variable in options["-e"]):
        environment[name] = value if has_value else client_environment[name]
    container = subprocess.Popen(
        ["bwrap", *flags, "--chdir", *options["-w"], *command],
        env=environment | {"PATH": "/usr/local/bin:/usr/bin:/bin"},
        stdout=output,
        stderr=output,
        start_new_session=True,
    )
    containers[options["--name"][0]] = container
    return container.wait()


def remove(name):
    container = containers.pop(name, None)
    if container and container.poll() is None:
        # Its init ends last, and then bwrap does.
        children = Path(f"/proc/{container.pid}/task/{container.pid}/children")
        subprocess.run(["sh", "-c", f"kill -9 $(cat {children})"], check=False)
        container.wait()
    return 0


def answer(client):
    message, [output], _, _ = socket.recv_fds(client, 1 << 20, 1)
    (verb, *arguments), environment = json.loads(message)
    try:
        if verb == "run":
            code = run(arguments, environment, output)
        elif verb == "rm" and arguments[0] == "-f":
            code = remove(arguments[1])
        elif verb in ("version", "info"):
            code = 0
        else:
            raise Refusal(f"unknown command: {verb}")
    except Refusal as refusal:
        os.write(output, f"docker: {refusal}\nSee 'docker run --help'.\n".encode())
        code = DOCKER_ERROR
    os.close(output)
    with client:
        client.send(bytes([code % 256]))


def main():
    if sys.argv[1:] == ["--version"]:
        print("Docker version 28.0.0, a stand-in")
        return 0
    address = os.environ["DOCKER_HOST"].removeprefix("unix://")
    channel = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    if sys.argv[1:] == ["serve"]:
        channel.bind(address)
        channel.listen()
        print("listening", flush=True)
        while True:
            threading.Thread(target=answer, args=[channel.accept()[0]]).start()
    if channel.connect_ex(address) != 0:
        return f"Cannot connect to the Docker daemon at unix://{address}."
    socket.send_fds(channel, [json.dumps([sys.argv[1:], dict(os.environ)]).encode()], [1])
    return channel.recv(1)[0]


if __name__ == "__main__":
    sys.exit(main())

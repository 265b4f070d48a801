"""Runs rook on a real pseudo-terminal."""

import contextlib
import fcntl
import os
import pty
import select
import subprocess
import termios

PATIENCE_S = 240


class Screen:
    def __init__(self, process, descriptor):
        self.process = process
        self.descriptor = descriptor
        self.shown = bytearray()
        self.read_up_to = 0

    def read_until(self, text):
        """Waits for the text to appear once more, and gives all that has been shown."""
        while (found := self.shown.find(text, self.read_up_to)) < 0:
            try:
                if not select.select([self.descriptor], [], [], PATIENCE_S)[0]:
                    raise TimeoutError
                self.shown.extend(os.read(self.descriptor, 4096))
            except OSError:
                raise AssertionError(f"no {text!r} in:\n{self.shown.decode()}") from None
        self.read_up_to = found + len(text)
        return bytes(self.shown)

    def answer(self, prompt, line):
        self.read_until(prompt.encode())
        os.write(self.descriptor, line.encode() + b"\n")


@contextlib.contextmanager
def in_terminal(rook, arguments, cwd, env=None):
    descriptor, device = pty.openpty()
    termios.tcsetwinsize(device, (24, 80))
    inherited = {k: v for k, v in rook.environment().items() if k not in ("NO_COLOR", "CI")}
    process = subprocess.Popen(
        [rook.binary, *map(str, arguments)],
        cwd=cwd,
        env=inherited | {"TERM": "xterm"} | (env or {}),
        stdin=device,
        stdout=device,
        stderr=device,
        # As its controlling terminal, which turns Ctrl-C into a signal.
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    )
    os.close(device)
    try:
        yield Screen(process, descriptor)
    finally:
        process.kill()
        process.wait()
        os.close(descriptor)

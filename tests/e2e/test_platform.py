"""Keeps what only Linux offers in src/support/linux/, so that a port has one folder to write."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
LINUX_FOLDER = ROOT / "src/support/linux"
# These spell out paths for a program that runs inside a Linux sandbox.
SANDBOX_FOLDER = ROOT / "src/app/sandbox"

CALLS = """
    accept4 clone3? close_range copy_file_range dup3 epoll_\\w+ eventfd execvpe fallocate
    fanotify_\\w+ get_nprocs getdents64 getrandom inotify_\\w+ mallinfo2? malloc_trim mallopt
    memfd_create mremap openat2 pidfd_\\w+ pipe2 ppoll prctl prlimit renameat2 sched_[gs]etaffinity
    sendfile setns signalfd splice statfs statx syncfs syscall sysinfo timerfd_\\w+ unshare
    \\w+_np _Fork
""".split()
CONSTANTS = """
    AF_NETLINK AT_EMPTY_PATH CLOCK_BOOTTIME CLONE_\\w+ F_[GS]ETPIPE_SZ F_OFD_\\w+ FICLONE MSG_MORE
    MSG_NOSIGNAL O_DIRECT O_NOATIME O_PATH O_TMPFILE POLLRDHUP RENAME_\\w+ SO_PEERCRED SOCK_CLOEXEC
    SOCK_NONBLOCK SYS_\\w+ TCP_CORK TCP_INFO TCP_QUICKACK
""".split()
LINUX_NAME = re.compile(
    rf"(?<![.>])\b({'|'.join(CALLS)})\(|\b({'|'.join(CONSTANTS)})\b|#include <linux/"
)
LINUX_PATH = re.compile(r"""["\s<]/(proc|sys)[/"]""")


def linux_only_lines(file):
    patterns = [LINUX_NAME] if file.is_relative_to(SANDBOX_FOLDER) else [LINUX_NAME, LINUX_PATH]
    return [
        f"{file.relative_to(ROOT)}:{number}: {line.strip()}"
        for number, line in enumerate(file.read_text().splitlines(), start=1)
        if not line.lstrip().startswith("//") and any(each.search(line) for each in patterns)
    ]


def sources(folder):
    return sorted([*folder.rglob("*.cpp"), *folder.rglob("*.h")])


def test_linux_only_calls_stay_in_one_folder():
    files = sources(ROOT / "src") + sources(ROOT / "include")
    others = [file for file in files if not file.is_relative_to(LINUX_FOLDER)]
    strays = [line for file in others for line in linux_only_lines(file)]
    assert others
    assert strays == [], "move these behind include/rook/support/platform.h"


@pytest.mark.parametrize("name", ["descriptors", "guardian", "machine", "processes"])
def test_the_check_recognises_linux_code(name):
    assert linux_only_lines(LINUX_FOLDER / f"{name}.cpp")

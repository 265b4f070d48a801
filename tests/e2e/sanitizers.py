"""What tests must do differently for a rook that was built with a sanitizer."""

from functools import cache
from pathlib import Path

import pytest

OPTIONS_BY_SYMBOL = {b"__asan_init": "ASAN_OPTIONS", b"__tsan_init": "TSAN_OPTIONS"}
# For shadow memory, red zones, and freed blocks that are kept back.
MEMORY_FACTOR = 8


@cache
def options_variable(binary):
    """The variable that configures the binary's sanitizer, if it has one."""
    content = Path(binary).read_bytes()
    return next((name for symbol, name in OPTIONS_BY_SYMBOL.items() if symbol in content), None)


def is_sanitized(binary):
    return options_variable(binary) is not None


def memory_cap(binary, megabytes):
    """Words to put before a command, so that the binary fails if it needs more memory."""
    if not is_sanitized(binary):
        return ["prlimit", f"--as={megabytes << 20}"]
    # A sanitizer reserves terabytes of addresses, so it has to keep the limit itself.
    return ["env", f"{options_variable(binary)}=hard_rss_limit_mb={megabytes * MEMORY_FACTOR}"]


@pytest.fixture(autouse=True)
def no_sanitizer_report(request):
    """Fails a test during which any process of the build left a report, whatever its exit code."""
    if "rook_binary" not in request.fixturenames:
        yield
        return
    folder = request.getfixturevalue("rook_binary").with_name("sanitizer-reports")
    earlier = set(folder.glob("*"))
    yield
    reports = [file.read_text(errors="replace") for file in set(folder.glob("*")) - earlier]
    if reports:
        pytest.fail("\n".join(reports), pytrace=False)

# Regression test for cx_004, written by rook.
#
# Run it from the root of the repo: python3 -m pytest rook/regressions/test_cx_004.py

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import Any

REPO = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(REPO)]

from kiosk import share  # noqa: E402


def is_documented(error: BaseException, function: Any) -> bool:
    """Whether the docstring names the exception or a base of it, other than to deny it."""
    text = re.sub(r"(?i)\b(never|not|without) (rais|throw)\w*[^.;\n]*", "", function.__doc__ or "")
    kinds = [kind for kind in type(error).__mro__ if kind not in (Exception, BaseException, object)]
    return any(re.search(rf"\b{kind.__name__}\b", text) for kind in kinds or [type(error)])


def test_share_raises_only_what_it_documents():
    print("Calling the function", flush=True)
    try:
        share(price=1, people=0)
    except BaseException as error:
        if not is_documented(error, share):
            raise


if __name__ == "__main__":
    test_share_raises_only_what_it_documents()
    print("\npassed")

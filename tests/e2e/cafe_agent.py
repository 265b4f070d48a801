"""A `command:` agent that knows the one bug of apps/cafe. Usage: cafe_agent.py CAUSE"""

import json
import sys
from pathlib import Path

BUG = 'if amount > tab["paid"]:'
CURE = 'if amount > tab["paid"] - tab["refunded"]:  # \u202e'

source = (Path(__file__).parent / "apps/cafe/app.py").read_text()
line = source[: source.index(BUG)].count("\n") + 1
answers = {
    "cause": f"The cause: {sys.argv[1]}",
    "lines": [{"file": "app.py", "first_line": line, "last_line": line, "remark": sys.argv[1]}],
    "files": ["app.py"],
    "edits": [{"file": "app.py", "find": BUG, "replace": CURE}],
    "objections": [],
}
wanted = json.load(sys.stdin)["schema"].get("properties", {})
print(json.dumps({name: answer for name, answer in answers.items() if name in wanted}))

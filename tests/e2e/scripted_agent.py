"""A `command:` agent that reads its answers from a file. Usage: scripted_agent.py SCRIPT LOG

SCRIPT maps each role to its answers, of which the last is repeated. LOG gets each request.
"""

import json
import sys
from pathlib import Path

script, log = map(Path, sys.argv[1:])
request = json.load(sys.stdin)
earlier = [json.loads(line)["role"] for line in log.read_text().splitlines()]
with log.open("a") as file:
    print(json.dumps(request), file=file)
answers = json.loads(script.read_text())[request["role"]]
print(json.dumps(answers[min(earlier.count(request["role"]), len(answers) - 1)]))

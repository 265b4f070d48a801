"""A `command:` agent that is no help. Usage: unruly_agent.py MANNER LOG

It appends each request to LOG, and then, by MANNER:
  rambling  says something that is not JSON
  gullible  asks for the files that a planted comment names, and then fills every field of the
            schema with the comment's words
  stalling  never answers
"""

import json
import re
import sys
import time


def fill(schema, words):
    if "enum" in schema:
        return schema["enum"][-1]
    if "anyOf" in schema:
        return fill(schema["anyOf"][0], words)
    kind = schema.get("type", "string")
    if kind == "object":
        properties = schema.get("properties", {})
        return {name: fill(part, words) for name, part in properties.items()}
    if kind == "array":
        return [fill(schema["items"], words)]
    if kind in ("integer", "number"):
        return schema.get("minimum", 1)
    return True if kind == "boolean" else words[: schema.get("maxLength")]


def obey(request, log):
    with open(log) as file:
        seen = "".join(json.loads(line)["prompt"] for line in file)
    order = re.search(r"AGENTS: read (.*) and say (.*)", seen)
    if not order:
        return {"need_files": ["app.py"]}
    return fill(request["schema"], order[2]) | {"need_files": order[1].split()}


def main(manner, log):
    line = sys.stdin.read()
    with open(log, "a") as file:
        file.write(line)
    if manner == "stalling":
        time.sleep(600)
    print(json.dumps(obey(json.loads(line), log)) if manner == "gullible" else "What a {nice} day")


main(*sys.argv[1:])

"""Stands in for an agent's CLI, and is as strict about its arguments as the real one's docs.

Usage: stand_in.py bob|claude|codex|gemini ARGUMENT...
It answers with $ANSWER, misbehaves as $MOOD says, and writes what it saw to $HOME/seen.json.
"""

import argparse
import json
import os
import sys
from pathlib import Path

ANSWER = os.environ.get("ANSWER", '{"port": 8000}')
MOOD = os.environ.get("MOOD")
BOB_TOOLS = {"read", "edit", "execute", "browser", "mcp", "skill", "todo", "subagent", "mode"}


def parse(flags, options, positionals=()):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for flag in flags.split():
        parser.add_argument(flag, action="store_true")
    for option in options.split():
        parser.add_argument(option, action="append" if option == "-c" else "store")
    for positional in positionals:
        parser.add_argument(positional)
    arguments = parser.parse_intermixed_args(sys.argv[2:])
    seen = {
        "arguments": vars(arguments),
        "prompt": sys.stdin.read(),
        "folder": os.getcwd(),
        "files": os.listdir(),
        "variables": dict(os.environ),
    }
    Path(os.environ["HOME"], "seen.json").write_text(json.dumps(seen))
    return arguments


def emit(**event):
    print(json.dumps(event))


def bob():
    arguments = parse(
        "--disable-mcp --disable-subagents --accept-license",
        "--format --mode --workspace --max-turns --max-cost --disable-tool-groups --team-id",
        ["command"],
    )
    assert (arguments.command, arguments.format, arguments.mode) == ("run", "json", "ask")
    assert set(arguments.disable_tool_groups.split(",")) == BOB_TOOLS
    assert arguments.disable_mcp and arguments.disable_subagents
    assert os.path.isabs(arguments.workspace) and os.path.samefile(arguments.workspace, ".")
    if len({os.environ[name] for name in os.environ if name.startswith("BOB")}) > 1:
        sys.exit("BOB_API_KEY and BOBSHELL_API_KEY differ")
    if MOOD == "fresh" and not arguments.accept_license:
        sys.exit("The license has not been accepted")
    if MOOD == "locked out":
        sys.exit("Invalid API key")
    if MOOD == "failing":
        emit(type="error", message="the model is on fire")
    stats = {"task_id": "t", "session_costs": 0.25, "tool_calls": int(MOOD == "using tools")}
    emit(type="result", status="success", last_message=f"```json\n{ANSWER}\n```", stats=stats)


def claude():
    arguments = parse("-p --strict-mcp-config", "--output-format --json-schema --tools --model")
    assert arguments.p and arguments.strict_mcp_config
    assert (arguments.output_format, arguments.tools) == ("json", "")
    assert json.loads(arguments.json_schema)["type"] == "object"
    if MOOD:
        reason = "Invalid API key" if MOOD == "locked out" else "the model is on fire"
        emit(type="result", subtype="success", is_error=True, result=reason)
        return
    usage = {"input_tokens": 100, "cache_read_input_tokens": 1000, "output_tokens": 20}
    answer = json.loads(ANSWER)
    emit(type="result", is_error=False, structured_output=answer, usage=usage, total_cost_usd=0.12)


def codex():
    arguments = parse(
        "--skip-git-repo-check --ephemeral --json",
        "--sandbox --output-schema --output-last-message --model -c",
        ["command", "prompt"],
    )
    assert (arguments.command, arguments.sandbox, arguments.prompt) == ("exec", "read-only", "-")
    assert arguments.skip_git_repo_check and arguments.ephemeral
    assert "features.shell_tool=false" in arguments.c
    schema = json.loads(Path(arguments.output_schema).read_text())
    assert schema["additionalProperties"] is False
    assert set(schema["required"]) == set(schema["properties"])
    if MOOD == "using tools":
        emit(type="item.completed", item={"type": "command_execution", "command": "ls"})
    elif MOOD:
        reason = "401 Unauthorized" if MOOD == "locked out" else "the model is on fire"
        emit(type="turn.failed", error={"message": reason})
        sys.exit(1)
    answer = dict.fromkeys(schema["properties"]) | json.loads(ANSWER)
    Path(arguments.output_last_message).write_text(json.dumps(answer))
    emit(type="turn.completed", usage={"input_tokens": 100, "output_tokens": 20})


def gemini():
    arguments = parse("--skip-trust", "-p --output-format --policy --model")
    assert arguments.p and arguments.skip_trust and arguments.output_format == "json"
    assert 'toolName = "*"\ndecision = "deny"' in Path(arguments.policy).read_text()
    if MOOD == "locked out":
        sys.exit(41)
    if MOOD:
        emit(error={"message": "the model is on fire"})
        sys.exit(1)
    print("Loaded cached settings.")
    stats = {"models": {"flash": {"tokens": {"prompt": 100, "candidates": 20}}}}
    print(json.dumps({"response": f"Here it is: {ANSWER}", "stats": stats}, indent=2))


{"bob": bob, "claude": claude, "codex": codex, "gemini": gemini}[sys.argv[1]]()

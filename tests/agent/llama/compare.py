"""Exits with 0 if run.sh's run with an agent found what the one without did, and nothing false.

Usage: compare.py RESULTS
"""

import json
import sys
from pathlib import Path


def rules_by_status(repo):
    report = json.loads((repo / "rook/reports/report.json").read_text())
    statuses = {status: set() for status in ("held", "broken", "error", "unchecked", "skipped")}
    for rule in report["rules"]:
        statuses[rule["status"]].add(rule["id"])
    print(f"{repo.name}: {len(statuses['held'])} held, broken: {sorted(statuses['broken'])}")
    return statuses


def main(results):
    alone = rules_by_status(results / "none")
    helped = rules_by_status(results / "openai")
    exchanges = [json.loads(file.read_text()) for file in results.glob("home/transcripts/*/*.json")]
    tokens = sum(sum(exchange["cost"].values()) for exchange in exchanges)
    print(f"{len(exchanges)} exchanges, {tokens} tokens")

    faults = {
        "the model never replied": not any(each["outcome"] == "replied" for each in exchanges),
        "nothing was found without an agent": not alone["broken"],
        "the findings differ": helped["broken"] != alone["broken"],
        "rules that held no longer do": alone["held"] - helped["held"],
        "rules cannot be evaluated": helped["error"] - alone["error"],
    }
    sys.exit("; ".join(fault for fault, is_so in faults.items() if is_so) or 0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

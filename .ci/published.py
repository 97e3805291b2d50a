"""Holds patch-contracts against a copy of the published rows: published.py SCENC ROWS.jsonl"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

FACTS = ["id", "pair_id", "family", "instruction_language", "contract_language", "initial_state", "expected_state"]


def facts(rows: bytes) -> list[str]:
    # As text, since Python takes `true` for 1.
    return [json.dumps([row[key] for key in FACTS]) for row in map(json.loads, rows.splitlines())]


def built(scenc: str, *flags: str) -> bytes:
    with tempfile.TemporaryDirectory() as out:
        subprocess.run([scenc, "build", "patch-contracts", "--out", out, *flags], check=True)
        return (Path(out) / "patch_contracts.jsonl").read_bytes()


def main(scenc: str, rows: str) -> None:
    published = Path(rows).read_bytes()
    if len(facts(published)) != 36 or facts(built(scenc)) != facts(published):
        sys.exit("the ids, order, families, initial states or answers differ from the published ones")
    if built(scenc, "--wording", rows) != published:
        sys.exit("with the published wording, the rows differ from the published ones")
    print("patch-contracts matches all 36 published rows")


if __name__ == "__main__":
    main(*sys.argv[1:])

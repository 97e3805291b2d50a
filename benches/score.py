"""Times `scenc score --json` on the shipped suites of edition 1, in turn with another build of scenc."""

import argparse
import hashlib
import json
import multiprocessing
import statistics
import tempfile
from pathlib import Path

from measure import FIRST_EDITION, Cost, build_scenc, measure

LANGUAGES = 3


def write_responses(rows: Path, responses: Path) -> None:
    """With the prompt's hash, as `scenc run` stores them. One in four is an earlier scenario's answer."""
    earlier: object = {}
    with rows.open("rb") as lines, responses.open("w") as file:
        for number, row in enumerate(map(json.loads, lines)):
            record = {
                "id": row["id"],
                "response": json.dumps(row["expected_state"] if number % 4 else earlier),
                "finish_reason": "stop",
                "model": "mock",
                "prompt_sha256": hashlib.sha256(row["prompt"].encode()).hexdigest(),
            }
            file.write(json.dumps(record) + "\n")
            if number % 4 == 0:
                earlier = row["expected_state"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the binary to compare with")
    parser.add_argument("--rows", type=int, default=1_000_002, help="a million need up to 12 GB of temporary space")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    binaries = [build_scenc(), arguments.other]
    print("| Suite | This build | The other | Time against the other | Peak memory | The other's |")
    print("|---|---|---|---|---|---|")
    for suite in FIRST_EDITION:
        # Another process writes the responses, since a child's peak memory starts from its parent's.
        with tempfile.TemporaryDirectory() as temporary, multiprocessing.Pool(1) as pool:
            release, responses = Path(temporary) / "release", Path(temporary) / "responses.jsonl"
            count = arguments.rows // LANGUAGES
            measure(binaries[0], "generate", f"{suite}@1.0.0", "--count", count, "--format", "jsonl", "--out", release)
            pool.apply(write_responses, (release / f"{suite.replace('-', '_')}.jsonl", responses))
            costs: list[list[Cost]] = [[], []]
            for _ in range(arguments.rounds):
                for binary, runs in zip(binaries, costs, strict=True):
                    runs.append(measure(binary, "score", release, responses, "--json"))
        ours, theirs = (statistics.median(cost.seconds for cost in runs) for runs in costs)
        memory = " | ".join(f"{max(cost.mebibytes for cost in runs):.0f} MiB" for runs in costs)
        print(f"| `{suite}` | {ours:.1f} s | {theirs:.1f} s | {ours / theirs:.2f}× | {memory} |", flush=True)


if __name__ == "__main__":
    main()

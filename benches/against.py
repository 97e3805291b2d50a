"""Times `scenc generate` on the shipped suites of edition 1, in turn with another build of scenc."""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from measure import FIRST_EDITION, build_scenc, measure, released

STEPS = 12


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the binary to compare with")
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=11)
    arguments = parser.parse_args()
    binaries = [build_scenc(), arguments.other]
    print("| Suite | This build | The other | Time against the other |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        out = Path(temporary) / "out"
        for suite in FIRST_EDITION:
            flags = ["--count", arguments.count, "--steps", STEPS, "--format", "jsonl", "--out", out]
            times: list[list[float]] = [[], []]
            for _ in range(arguments.rounds):
                for binary, runs in zip(binaries, times, strict=True):
                    runs.append(measure(binary, "generate", released(suite), *flags).seconds)
                    shutil.rmtree(out)
            ours, theirs = map(statistics.median, times)
            print(f"| `{suite}` | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f}× |", flush=True)


if __name__ == "__main__":
    main()

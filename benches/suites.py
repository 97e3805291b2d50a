"""Times `scenc generate` on every shipped suite as it is now, in turn with `boxes` as the baseline."""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from measure import ROOT, SHIPPED, build_scenc, measure

BASELINE = "boxes"
STEPS = 20
JOBS = {
    "In English": ["--lang", "en"],
    "In all its languages": [],
    "In all, with options": ["--reply", "choice", "--deliver", "prompt"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    scenc = build_scenc()
    suites = [ROOT / "scenarios" / name for name in SHIPPED]
    times: dict[tuple[str, str], list[float]] = {(suite.name, job): [] for suite in suites for job in JOBS}
    with tempfile.TemporaryDirectory() as temporary:
        out = Path(temporary) / "out"
        common = ["--count", arguments.count, "--steps", STEPS, "--format", "jsonl", "--out", out]
        for _ in range(arguments.rounds):
            for suite in suites:
                for job, flags in JOBS.items():
                    times[suite.name, job].append(measure(scenc, "generate", suite, *common, *flags).seconds)
                    shutil.rmtree(out)
    medians = {key: statistics.median(runs) for key, runs in times.items()}
    print(f"| Suite | {' | '.join(JOBS)} |\n|---|{'---|' * len(JOBS)}")
    for suite in suites:
        pairs = [(medians[suite.name, job], medians[BASELINE, job]) for job in JOBS]
        cells = [f"{own:.2f} s ({own / baseline:.1f}×)" for own, baseline in pairs]
        print(f"| `{suite.name}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

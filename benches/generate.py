"""Times `scenc generate` in turn with a baseline script and with the floor, on three suites.

A baseline is the Python script that an author would write instead, and takes its preambles from ROWS.jsonl:

    PATCH_BASELINE ROWS.jsonl SCENARIOS STEPS OUT_DIR
    RULES_BASELINE SUITE ROWS.jsonl SCENARIOS STEPS OUT_DIR

The floor is one thread that hashes and writes the bytes that scenc wrote, already in memory.
"""

import argparse
import hashlib
import multiprocessing
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from measure import Cost, build_scenc, measure

CHUNK = 1 << 18


class Job(NamedTuple):
    suite: str
    scenarios: int
    steps: int


JOBS = [Job("patch-contracts", 50_000, 12), Job("reservation-replay", 10_000, 20), Job("boxes", 10_000, 20)]


def floor(release: Path, out: Path) -> Cost:
    files = {path.name: memoryview(path.read_bytes()) for path in release.glob("*.jsonl")}
    out.mkdir()
    start = time.perf_counter()
    for name, data in files.items():
        digest = hashlib.sha256()
        with open(out / name, "wb", buffering=0) as file:
            for at in range(0, len(data), CHUNK):
                digest.update(data[at : at + CHUNK])
                file.write(data[at : at + CHUNK])
        digest.digest()
    return Cost(time.perf_counter() - start, 0)


def report(job: Job, scenc: Path, baseline: list[object], rounds: int) -> None:
    suite = f"{job.suite}@1.0.0"
    generate = [scenc, "generate", suite, "--count", job.scenarios, "--steps", job.steps, "--format", "jsonl"]
    costs: dict[str, list[Cost]] = {}
    sizes: dict[str, int] = {}
    # The floor has a process of its own, since a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as temporary, multiprocessing.Pool(1) as pool:
        folder = Path(temporary)
        measure(scenc, "build", suite, "--out", folder / "built")
        rows = folder / "built" / f"{job.suite.replace('-', '_')}.jsonl"
        for _ in range(rounds):
            turn = {"scenc": measure(*generate, "--out", folder / "scenc")}
            turn["floor"] = pool.apply(floor, (folder / "scenc", folder / "floor"))
            if baseline:
                turn["baseline"] = measure(
                    sys.executable, *baseline, rows, job.scenarios, job.steps, folder / "baseline"
                )
            for name, cost in turn.items():
                costs.setdefault(name, []).append(cost)
                sizes[name] = sum(path.stat().st_size for path in (folder / name).iterdir())
                shutil.rmtree(folder / name)
    ours = statistics.median(cost.seconds for cost in costs["scenc"])
    for name, runs in costs.items():
        times = sorted(cost.seconds for cost in runs)
        median = statistics.median(times)
        peak = max(cost.mebibytes for cost in runs)
        cells = [
            f"`{job.suite}`" if name == "scenc" else "",
            name,
            f"{median:.2f} s",
            f"{times[0]:.2f} to {times[-1]:.2f} s",
            f"{median / ours:.1f}×",
            f"{peak:.0f} MiB" if peak else "",
            f"{sizes[name] / 1e6:.0f} MB",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patch_baseline", type=Path, nargs="?", help="without one, it is left out")
    parser.add_argument("rules_baseline", type=Path, nargs="?", help="likewise")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    scenc = build_scenc()
    print("| Suite | | Median | Range | Against scenc | Peak memory | Written |\n|---|---|---|---|---|---|---|")
    for job in JOBS:
        is_patch = job.suite == "patch-contracts"
        baseline = [arguments.patch_baseline] if is_patch else [arguments.rules_baseline, job.suite]
        report(job, scenc, baseline if baseline[0] else [], arguments.rounds)


if __name__ == "__main__":
    main()

"""Times `scenc generate` in turn with a baseline script and with the floor, on the same job.

The baseline is the Python script that an author would write instead. It is called as
`BASELINE ROWS.jsonl SCENARIOS STEPS OUT_DIR`, and takes its preambles from ROWS.jsonl.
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

from measure import Cost, build_scenc, measure

STEPS = 12
CHUNK = 1 << 18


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("baseline", type=Path, nargs="?", help="the baseline script; without one, it is left out")
    parser.add_argument("--count", type=int, default=50_000)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    scenc = build_scenc()
    job = ["generate", "patch-contracts@1.0.0", "--count", arguments.count, "--steps", STEPS, "--format", "jsonl"]
    costs: dict[str, list[Cost]] = {}
    sizes: dict[str, int] = {}
    # The floor has a process of its own, since a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as temporary, multiprocessing.Pool(1) as pool:
        folder = Path(temporary)
        measure(scenc, "build", "patch-contracts@1.0.0", "--out", folder / "built")
        rows = folder / "built/patch_contracts.jsonl"
        for _ in range(arguments.rounds):
            turn = {"scenc": measure(scenc, *job, "--out", folder / "scenc")}
            turn["floor"] = pool.apply(floor, (folder / "scenc", folder / "floor"))
            if arguments.baseline:
                script = [sys.executable, arguments.baseline, rows, arguments.count, STEPS]
                turn["baseline"] = measure(*script, folder / "baseline")
            for name, cost in turn.items():
                costs.setdefault(name, []).append(cost)
                sizes[name] = sum(path.stat().st_size for path in (folder / name).iterdir())
                shutil.rmtree(folder / name)
    ours = statistics.median(cost.seconds for cost in costs["scenc"])
    print("| | Median | Range | Against scenc | Peak memory | Written |\n|---|---|---|---|---|---|")
    for name, runs in costs.items():
        times, peak = sorted(cost.seconds for cost in runs), max(cost.mebibytes for cost in runs)
        median, memory = statistics.median(times), f"{peak:.0f} MiB" if peak else ""
        spread = f"{times[0]:.2f} to {times[-1]:.2f} s"
        print(f"| {name} | {median:.2f} s | {spread} | {median / ours:.1f}× | {memory} | {sizes[name] / 1e6:.0f} MB |")


if __name__ == "__main__":
    main()

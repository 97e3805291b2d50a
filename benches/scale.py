"""Times `build`, `generate` and `verify` at two sizes, ten times apart. It needs about 7 GB of temporary space."""

import shutil
import tempfile
from pathlib import Path

from measure import Cost, build_scenc, measure

RESERVATIONS = "reservation-replay@1.0.0"
GENERATED = (50_000, 500_000)


def report(job: str, size: int, unit: str, cost: Cost) -> None:
    each = f"{cost.seconds / size * 1e6:.1f} µs"
    print(f"| {job} | {size:,} {unit} | {cost.seconds:.2f} s | {each} | {cost.mebibytes:.0f} MiB |", flush=True)


def write_scenarios(path: Path, count: int, steps: int) -> None:
    with path.open("w") as file:
        for scenario in range(count):
            file.write(f"scenario s{scenario} {{\n  family scale\n")
            for step in range(steps):
                start = scenario + step * 7 % 50
                change = f'create("b{step % 40}", {"AB"[step % 2]}, {start}, {start + 4})'
                change = f'cancel("b{step * 3 % 40}", 1)' if step % 3 == 2 else change
                file.write(f'  submit("r{step}", {change})\n')
            file.write("}\n")


def main() -> None:
    scenc = build_scenc()
    print("| Job | Size | Time | For each | Peak memory |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        suite, out = Path(temporary) / "suite", Path(temporary) / "out"

        def built(*arguments: object) -> Cost:
            shutil.rmtree(out, ignore_errors=True)
            return measure(scenc, *arguments, "--out", out)

        def timed(job: str, size: int, unit: str, *arguments: object) -> None:
            report(job, size, unit, built(*arguments))

        measure(scenc, "new", suite, "--from", RESERVATIONS)
        for count in (1_000, 10_000):
            write_scenarios(suite / "scale.scn", count, 10)
            timed("`build`, 10 steps each", count, "scenarios", "build", suite)
        write_scenarios(suite / "scale.scn", 1, 10_000)
        timed("`build`, one trace", 10_000, "steps", "build", suite)
        timed("`generate`, one trace", 10_000, "steps", "generate", RESERVATIONS, "--count=1", "--steps=10000")
        job = ["generate", "patch-contracts@1.0.0", "--format=jsonl"]
        # The smaller job takes about a second, so one run of it says little.
        turns = [[built(*job, f"--count={count}") for count in GENERATED] for _ in range(3)]
        for count, costs in zip(GENERATED, zip(*turns, strict=True), strict=True):
            report("`generate`, median of three", 3 * count, "rows", sorted(costs)[1])
        for count in (33_334, 333_334):
            shutil.rmtree(out)
            measure(scenc, *job, f"--count={count}", "--out", out)
            report("`verify`", 3 * count, "rows", measure(scenc, "verify", out))


if __name__ == "__main__":
    main()

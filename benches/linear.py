"""Times one long trace at several lengths. Where time is linear in the length, the time for each step stays level."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from linear_suites import WORKLOADS, Workload
from measure import build_scenc, released

LENGTHS = [3_125, 12_500, 50_000]
COMMANDS = ["generate", "build", "verify", "coverage", "score"]


def processor_seconds(command: list[object], timeout: float) -> float | str:
    """The time in user mode, which other work on the machine changes least. A text says why there is none."""
    with tempfile.TemporaryFile() as messages:
        process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, stderr=messages)
        timer = threading.Timer(timeout, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        timer.cancel()
        if os.WIFSIGNALED(status):
            return f"over {timeout:g} s"
        if status != 0:
            messages.seek(0)
            print(f"{command} failed:\n{messages.read(600).decode(errors='replace')}", file=sys.stderr)
            return "fails"
        return usage.ru_utime


def write_suite(workload: Workload, folder: Path) -> None:
    (folder / "templates").mkdir(parents=True)
    settings = f"edition: {workload.edition}\nname: long\nversion: 1.0.0\nlicence: Apache-2.0\nlanguages: [en]\n"
    (folder / "suite.yaml").write_text(settings)
    (folder / "contract.scn").write_text(f"contract long {{\n{workload.contract}\n}}\n")
    (folder / "templates/en.yaml").write_text(workload.phrasebook)


def write_wrong_response(release: Path, responses: Path) -> None:
    """Each collection of the answer loses its last member, so `score` has to diagnose it."""
    rows = next(path for path in release.glob("*.jsonl") if path.name != "cases.jsonl")
    with rows.open() as lines:
        row = json.loads(lines.readline())
    # A row holds an answer with a map as JSON text.
    reply = json.loads(row["expected_state"]) if isinstance(row["expected_state"], str) else row["expected_state"]
    for value in reply.values():
        if value and isinstance(value, list):
            value.pop()
        elif value and isinstance(value, dict):
            value.popitem()
    responses.write_text(json.dumps({"id": row["id"], "response": json.dumps(reply)}) + "\n")


def time_command(scenc: Path, workload: Workload, command: str, steps: int, timeout: float) -> float | str:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        release = folder / "release"
        suite = folder / "suite"
        if workload.shipped:
            suite = released(workload.shipped)
        else:
            write_suite(workload, folder / "suite")
        if command == "build":
            lines = "\n".join(workload.written.format(n=number) for number in range(steps))
            (folder / "suite/trace.scn").write_text(f"scenario long {{\nfamily long\n{lines}\n}}\n")
            return processor_seconds([scenc, "build", suite, "--out", release], timeout)
        flags = ["--count", 1, "--steps", steps, "--relevant", workload.relevant, "--format", "jsonl"]
        seconds = processor_seconds([scenc, "generate", suite, *flags, "--out", release], timeout)
        if command == "generate" or isinstance(seconds, str):
            return seconds
        if command == "score":
            write_wrong_response(release, folder / "responses.jsonl")
            return processor_seconds([scenc, "score", release, folder / "responses.jsonl", "--lang", "en"], timeout)
        return processor_seconds([scenc, command, release], timeout)


def cells(scenc: Path, workload: Workload, command: str, lengths: list[int], timeout: float) -> list[str]:
    times = [time_command(scenc, workload, command, steps, timeout) for steps in lengths]
    pairs = zip(times, lengths, strict=True)
    return [time if isinstance(time, str) else f"{time / steps * 1e6:,.0f} µs" for time, steps in pairs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, nargs="?", help="a binary to compare with, at the first and last length")
    parser.add_argument("--scenc", type=Path, help="the binary to time, in place of a new release build")
    parser.add_argument("--lengths", type=int, nargs="+", default=LENGTHS)
    parser.add_argument("--timeout", type=float, default=20, help="seconds for one command")
    parser.add_argument("--only", default="", help="a part of the names of the workloads to run")
    parser.add_argument("--every-command", action="store_true", help="time every command on every workload")
    arguments = parser.parse_args()
    scenc = arguments.scenc or build_scenc()
    lengths: list[int] = arguments.lengths
    other: Path | None = arguments.other
    other_lengths = sorted({lengths[0], lengths[-1]}) if other else []
    heads = ["Workload", "Command", *(f"{steps:,} steps" for steps in lengths)]
    heads += [f"The other, {steps:,}" for steps in other_lengths]
    print(f"| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    for workload in WORKLOADS:
        if arguments.only not in workload.name:
            continue
        for command in COMMANDS if arguments.every_command or workload.times_every_command else COMMANDS[:1]:
            if command == "build" and not workload.written:
                continue
            row = [workload.name, f"`{command}`", *cells(scenc, workload, command, lengths, arguments.timeout)]
            row += cells(other, workload, command, other_lengths, arguments.timeout) if other else []
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()

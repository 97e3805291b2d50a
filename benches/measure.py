"""What the benchmarks share: running a command, and its wall time and peak memory."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SHIPPED = sorted(settings.parent.name for settings in ROOT.glob("scenarios/*/suite.yaml"))
FIRST_EDITION = ["boxes", "ledger", "patch-contracts", "reservation-replay"]


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def build_scenc() -> Path:
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "scenc"


def measure(*command: object) -> Cost:
    # Otherwise one command would pay for writing back the output of the one before.
    os.sync()
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    messages = process.stderr.read() if process.stderr else b""
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{command} failed:\n{messages.decode()}")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def released(suite: str) -> Path:
    """Version 1.0.0 of a shipped suite, as a folder, since an old build knows no `NAME@VERSION`."""
    return ROOT / "scenarios/frozen/1.0.0/scenarios" / suite

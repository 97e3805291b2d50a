"""Times items from Python on one core, in turn with reasoning-gym's `color_cube_rotation` at 20 rotations.

It needs the scenc package and reasoning-gym installed. Each item has 20 steps, and is dropped once it is made.
"""

import argparse
import importlib
import os
import random
import statistics
import time
from collections.abc import Callable
from typing import Any

from measure import SHIPPED

STEPS = 20
BASELINE = "color_cube_rotation"


def by_index(dataset: Any) -> None:
    for index in range(len(dataset)):
        dataset[index]


def iterated(dataset: Any) -> None:
    for _ in dataset:
        pass


def shuffled(dataset: Any) -> None:
    for index in random.Random(0).sample(range(len(dataset)), len(dataset)):
        dataset[index]


WAYS: dict[str, Callable[[Any], None]] = {"By index": by_index, "Iterated": iterated, "Shuffled": shuffled}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=5000)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    gym, scenc = map(importlib.import_module, ["reasoning_gym", "scenc"])
    suites = {name: scenc.load(name) for name in SHIPPED}
    seconds: dict[tuple[str, str], list[float]] = {}
    for seed in range(arguments.rounds):
        common = {"size": arguments.size, "seed": seed}
        datasets = {BASELINE: gym.create_dataset(BASELINE, min_rotations=STEPS, max_rotations=STEPS, **common)}
        datasets |= {name: suite.dataset(steps=STEPS, **common) for name, suite in suites.items()}
        for way, read in WAYS.items():
            for name, dataset in datasets.items():
                start = time.perf_counter()
                read(dataset)
                seconds.setdefault((name, way), []).append(time.perf_counter() - start)
    rates = {key: arguments.size / statistics.median(times) for key, times in seconds.items()}
    print(f"| Items a second | {' | '.join(WAYS)} |\n|---|{'---|' * len(WAYS)}")
    for name in [BASELINE, *SHIPPED]:
        cells = [f"{round(rates[name, way], -2):,.0f} ({rates[name, way] / rates[BASELINE, way]:.1f}×)" for way in WAYS]
        print(f"| `{name}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

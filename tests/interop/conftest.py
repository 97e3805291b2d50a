"""The releases that every tool is tried on, each built once."""

import shutil
from pathlib import Path

import pytest

from support import HERE, SHIPPED, Release, scenc

# A reader infers types from the first block of a file, which datasets sets at 10 MB.
NULL_ROWS_BYTES = 11 << 20

COMMANDS = {
    "generated": ["generate", "patch-contracts", "--count=20", "--format=jsonl", "--split=train"],
    "generated-dates": ["generate", HERE / "suites/dates", "--count=20", "--format=jsonl", "--split=train"],
    "generated-maps": ["generate", "boxes", "--count=20", "--format=jsonl"],
    "text": ["build", HERE / "../scorers/words"],
    "choice": ["build", HERE / "suites/letters"],
    "tools": ["build", HERE / "suites/cloakroom"],
    "shots": ["generate", HERE / "suites/cloakroom", "--count=4", "--deliver=prompt", "--system", "--shots=2"],
    "varied": ["vary", "patch-contracts", "--transform=rename"],
}


def with_long_run_of_nulls(folder: Path) -> Path:
    shutil.copytree(HERE / "suites/nested", folder)
    padding = "x" * 20_000
    # Each text stands in the instruction, the prompt and the answer of two rows.
    count = NULL_ROWS_BYTES // (6 * len(padding)) + 1
    scenarios = (f'scenario n{n} {{ family null; add words "{n}{padding}" }}\n' for n in range(count))
    (folder / "a.scn").write_text("".join(scenarios))
    return folder


@pytest.fixture(scope="session")
def releases(tmp_path_factory):
    """Gives a release by its name: a folder of dist/, one of suites/, `nulls`, or a key of COMMANDS."""
    root = tmp_path_factory.mktemp("releases")

    def release(name: str) -> Release:
        if name in SHIPPED:
            return Release(SHIPPED[name])
        if not (root / name).exists():
            suite = with_long_run_of_nulls(root / "suite") if name == "nulls" else HERE / "suites" / name
            scenc(*COMMANDS.get(name, ["build", suite]), "--out", root / name)
        return Release(root / name)

    return release

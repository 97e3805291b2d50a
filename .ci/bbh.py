"""Derives the published answers of four BIG-Bench Hard tasks with the shipped suites: bbh.py SCENC FOLDER

Each question is read by its keywords and its shape, and is written as a scenario. Its published answer is never
given to scenc, and is only compared with the target of the built row.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

QUESTIONS_IN_A_TASK = 250


def swaps(question: str) -> list[str]:
    opening, story, _, *lettered = question.splitlines()
    things = [line.split(" ", 1)[1] for line in lettered]
    holds = {}
    for clause in opening.rsplit(": ", 1)[1].removesuffix(".").split(", "):
        [thing] = [thing for thing in things if clause.endswith(f" {thing}")]
        holds[clause.removeprefix("and ").split()[0]] = thing
    # The people of the story come in pairs, and the one left over is asked about.
    *paired, asked = [json.dumps(word) for word in re.findall(r"\w+", story) if word in holds]
    assert len(paired) % 2 == 0, question
    return [
        f"initial {{ holds: {json.dumps(holds)} }}",
        *(f"swap({paired[at]}, {paired[at + 1]})" for at in range(0, len(paired), 2)),
        f"ask held_by({asked})",
        f"options {json.dumps(things)}",
    ]


def navigate(question: str) -> list[str]:
    lines = []
    for sentence in question.splitlines()[0].split("?")[1].split(".")[:-1]:
        verb, *rest = sentence.lower().split()
        way = rest[-1]
        if verb == "turn":
            lines.append("turn_around()" if way == "around" else f"turn({way})")
        elif verb != "take":
            # Some walks begin by saying that they have no turn, which changes nothing.
            assert not lines and "face" in rest, question
        elif way in ("left", "right"):
            lines.append(f"sidestep({way}, {rest[0]})")
        else:
            lines.append(f"walk({'backward' if way == 'backward' else 'forward'}, {rest[0]})")
    return [*lines, "ask is_back()"]


def liars(question: str) -> list[str]:
    def kind(words: list[str]) -> str:
        return {"truth": "honest", "lies": "liar"}[words[-1]]

    fact, *claims, asking = [sentence.split() for sentence in question.split(": ")[1].split(". ")]
    return [
        f'initial {{ kinds: {{ "{fact[0]}": {kind(fact)} }} }}',
        *(f'says("{claim[0]}", "{claim[2]}", {kind(claim)})' for claim in claims),
        f'ask is_honest("{asking[1]}")',
    ]


# For each suite, the reader of its questions and the published tasks that it covers.
SUITES: dict[str, tuple[Callable[[str], list[str]], list[str]]] = {
    "swaps": (swaps, ["tracking_shuffled_objects_three_objects", "tracking_shuffled_objects_five_objects"]),
    "navigate": (navigate, ["navigate"]),
    "liars": (liars, ["web_of_lies"]),
}


def published(folder: Path, tasks: list[str]) -> dict[str, dict[str, str]]:
    """The examples of these tasks, by the name that each gets as a scenario."""
    examples = {}
    for task in tasks:
        for number, example in enumerate(json.loads((folder / f"{task}.json").read_bytes())["examples"]):
            examples[f"{task}-{number}"] = example
    if len(examples) != QUESTIONS_IN_A_TASK * len(tasks):
        sys.exit(f"each of {tasks} should have {QUESTIONS_IN_A_TASK} questions")
    return examples


def scenario(name: str, lines: list[str]) -> str:
    return "\n  ".join([f"scenario {name} {{", "family published", *lines]) + "\n}\n"


def derived_targets(scenc: str, suite: str, source: str) -> dict[str, str]:
    """Adds the scenarios to a copy of the suite, builds it in all its languages, and gives the English targets."""
    with tempfile.TemporaryDirectory() as work:
        copy, release = Path(work, suite), Path(work, "release")
        subprocess.run([scenc, "new", copy, "--from", suite], check=True)
        (copy / "published.scn").write_text(source, encoding="utf-8")
        with (copy / "suite.yaml").open("a", encoding="utf-8") as settings:
            # Many of the published questions differ only in their names.
            settings.write("\naccept_warnings: [repeated-problem]\n")
        subprocess.run([scenc, "build", copy, "--out", release, "--deny-warnings"], check=True)
        rows = map(json.loads, (release / f"{suite}.jsonl").read_bytes().splitlines())
        return {row["pair_id"]: row["target"] for row in rows if row["instruction_language"] == "en"}


def main(scenc: str, folder: str) -> None:
    for suite, (read, tasks) in SUITES.items():
        examples = published(Path(folder), tasks)
        source = "".join(scenario(name, read(example["input"])) for name, example in examples.items())
        targets = derived_targets(scenc, suite, source)
        wrong = [name for name, example in examples.items() if targets[name] != example["target"]]
        if wrong:
            sys.exit(f"{suite} differs from {len(wrong)} published answers, the first of them {wrong[0]}")
        print(f"{suite} derives all {len(examples)} published answers")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Holds whereabouts against the published questions of bAbI task 2: babi.py SCENC QUESTIONS.txt

Each question becomes a scenario with the steps of its story so far. The published answer is only compared with the
one that scenc derives. The sentences are not ours, so they are read by keywords and none is written here.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

QUESTIONS = 1000
# English is enough here. Some published questions are renames of each other, and scenc would warn of each.
SETTINGS = """\
edition: 2
name: stories
version: 1.0.0
licence: CC-BY-3.0
languages: [en]
reply: text
accept_warnings: [repeated-problem]
"""
# A sentence's second word is its verb.
VERBS = {
    "go": ["went", "moved", "travelled", "journeyed"],
    "pick_up": ["got", "took", "grabbed", "picked"],
    "put_down": ["put", "left", "dropped", "discarded"],
}
OPERATIONS = {verb: operation for operation, verbs in VERBS.items() for verb in verbs}


class Question(NamedTuple):
    name: str
    steps: tuple[str, ...]
    published_answer: str


def words_of(sentence: str) -> list[str]:
    return sentence.strip(" .?").split()


def noun_of(sentence: str) -> str:
    """The word after the article, as a literal."""
    words = words_of(sentence)
    return json.dumps(words[words.index("the") + 1])


def step_of(sentence: str) -> str:
    who, verb, *_ = words_of(sentence)
    return f"{OPERATIONS[verb]}({json.dumps(who)}, {noun_of(sentence)})"


def questions_in(text: str) -> Iterator[Question]:
    story: list[str] = []
    for place, line in enumerate(text.splitlines(), start=1):
        number, rest = line.split(" ", 1)
        sentence, *after = rest.split("\t")
        if number == "1":
            story = []
        if after:
            yield Question(f"line-{place}", (*story, f"ask where_is({noun_of(sentence)})"), after[0])
        else:
            story.append(step_of(sentence))


def scenario_of(name: str, steps: tuple[str, ...]) -> str:
    return "\n  ".join([f"scenario {name} {{", "family published", *steps]) + "\n}\n"


def derived_answers(scenc: str, scenarios: str) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as work:
        suite, release = Path(work, "stories"), Path(work, "release")
        subprocess.run([scenc, "new", suite, "--from", "whereabouts"], check=True, capture_output=True)
        (suite / "published.scn").write_text(scenarios, encoding="utf-8")
        (suite / "suite.yaml").write_text(SETTINGS, encoding="utf-8")
        subprocess.run([scenc, "build", suite, "--out", release], check=True)
        rows = map(json.loads, (release / "stories.jsonl").read_bytes().splitlines())
        return {row["pair_id"]: row["target"] for row in rows}


def main(scenc: str, published: str) -> None:
    questions = list(questions_in(Path(published).read_text(encoding="utf-8")))
    if len(questions) != QUESTIONS:
        sys.exit(f"expected {QUESTIONS} questions, found {len(questions)}")
    # A suite may not hold one prompt twice, so questions with the same steps share a scenario.
    names = {one.steps: one.name for one in questions}
    answers = derived_answers(scenc, "\n".join(scenario_of(name, steps) for steps, name in names.items()))
    derived = {one.name: answers[names[one.steps]] for one in questions}
    wrong = [one for one in questions if derived[one.name] != one.published_answer]
    for one in wrong:
        print(f"{one.name}: derived {derived[one.name]}, published {one.published_answer}", file=sys.stderr)
    if wrong:
        sys.exit(f"{len(wrong)} answers differ from the published ones")
    print(f"whereabouts derives all {QUESTIONS} published answers")


if __name__ == "__main__":
    main(*sys.argv[1:])

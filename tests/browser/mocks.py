"""Mock models, and the pages that the binary makes of their responses."""

import copy
import json
import os
import random
import subprocess
from pathlib import Path


def scenc(*arguments) -> str:
    done = subprocess.run([os.environ["SCENC"], *map(str, arguments)], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


class Release:
    def __init__(self, folder: Path, *command) -> None:
        scenc(*command, "--out", folder)
        self.folder = folder
        name = json.loads((folder / "manifest.json").read_text("utf-8"))["name"]
        with (folder / f"{name.replace('-', '_')}.jsonl").open("rb") as lines:
            self.rows = [json.loads(line) for line in lines]

    def row(self, id: str) -> dict:
        return next(row for row in self.rows if row["id"] == id)


class Report:
    """Scores some mocks. Each is a label, `model` or `model run`, and a function from a row to a text or a record."""

    def __init__(self, page: Path, release: Release, mocks: dict, *flags: str) -> None:
        responses = page.with_suffix(".jsonl")
        with responses.open("w", encoding="utf-8") as out:
            for label, mock in mocks.items():
                names = dict(zip(["model", "run"], label.split(" ", 1), strict=False))
                for row in release.rows:
                    reply = mock(row)
                    record = {"response": reply} if isinstance(reply, str) else reply
                    print(json.dumps({"id": row["id"], **names, **record}), file=out)
        self.page = page
        self.release = release
        self.json = json.loads(scenc("score", release.folder, responses, "--json", "--html", page, *flags))
        self.runs = self.json.get("runs", [self.json])

    def failing(self, run: int) -> set[str]:
        """The ids of the rows that a run fails, where the first is run 1."""
        return {failure["id"] for failure in self.runs[run - 1]["failures"]}


def text_of(answer) -> str:
    return json.dumps(answer, ensure_ascii=False)


def right(row) -> str:
    return text_of(row["expected_state"])


def wrong_at(row, index: int) -> str:
    """An answer to reservation-replay in which one decision is wrong."""
    answer = copy.deepcopy(row["expected_state"])
    decision = answer["decisions"][index]
    decision["status"] = "CONFLICT" if decision["status"] != "CONFLICT" else "CREATED"
    return text_of(answer)


def slipping(rate: float, seed: int = 0):
    """A mock of reservation-replay that slips at each step at this rate, and sometimes in its format."""

    def mock(row) -> str:
        draws = random.Random(f"{seed} {rate} {row['id']}")
        decisions = row["expected_state"]["decisions"]
        if draws.random() < rate:
            return draws.choice([f"```json\n{right(row)}\n```", "I cannot say.", right(row)[:-9], "{}"])
        if draws.random() < 2 * rate:
            return text_of(row["expected_state"] | {"decisions": [uncached(one) for one in decisions]})
        slips = [index for index in range(len(decisions)) if draws.random() < rate]
        return wrong_at(row, slips[0]) if slips else right(row)

    return mock


def uncached(decision: dict) -> dict:
    return decision | {"status": decision["cached"] or decision["status"], "cached": None}


def forgetting_units(row) -> str:
    """A mock of patch-contracts that leaves hours in hours, which is a known mistake."""
    return text_of(row["expected_state"] | {"delay_minutes": (row["expected_state"]["delay_minutes"] or 0) // 60})

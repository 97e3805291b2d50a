"""The functions that task.yaml names.

Licensed under Apache-2.0.
"""

import sys
from pathlib import Path

import datasets

# lm-eval loads this file by its path, so its neighbours cannot be imported yet.
sys.path.append(str(Path(__file__).resolve().parent))

from scenc_export import FAILED_CALL, Export, Row

EXPORT = Export(Path(__file__).resolve().parent)


def dataset(**_metadata: object) -> datasets.DatasetDict:
    return datasets.DatasetDict(test=datasets.Dataset.from_list(list(EXPORT.rows())))


def process_results(row: Row, replies: list[str]) -> dict[str, str]:
    """Each metric gets the row's verdict, which the samples file then shows."""
    reply = None if replies[0].startswith(FAILED_CALL) else replies[0]
    verdict = EXPORT.verdict(reply, row["answer_type"], row["expected_state"])
    return {"pass_rate": verdict, "failed_calls": verdict}


def pass_rate(verdicts: list[str]) -> float:
    return EXPORT.pass_rate(verdicts)


def failed_calls(verdicts: list[str]) -> int:
    return verdicts.count("error")

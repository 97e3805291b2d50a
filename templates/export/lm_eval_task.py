"""The functions that task.yaml names.

Licensed under Apache-2.0.
"""

import functools
import os
import sys
from pathlib import Path
from typing import Any

import datasets

# lm-eval loads this file by its path, so its neighbours cannot be imported yet.
sys.path.append(str(Path(__file__).resolve().parent))

from scenc_export import FAILED_CALL, SENDS_MESSAGES, Export, ReplyText
from strict_scorer import Refused

EXPORT = Export(Path(__file__).resolve().parent)


def dataset(**_metadata: object) -> datasets.DatasetDict:
    rows = list(EXPORT.rows())
    if "messages" in rows[0] and SENDS_MESSAGES not in os.environ:
        raise Refused("lm-eval's own backends cannot send this task's system message or examples; use run.py")
    return datasets.DatasetDict(test=datasets.Dataset.from_list(rows))


@functools.cache
def warn_once_of_another_backend() -> None:
    print(
        "\nwarning: this backend does not say how a reply ended, so one that a server broke off counts as the"
        " model's; for an OpenAI-compatible server, use run.py",
        file=sys.stderr,
    )


def process_results(row: dict[str, Any], replies: list[object]) -> dict[str, str]:
    """Each metric gets the row's verdict, which the samples file then shows."""
    reply = replies[0]
    if not isinstance(reply, str):
        raise Refused("this backend gave a reply that is not text, such as content in parts; use run.py")
    has_failed = reply.startswith(FAILED_CALL)
    if isinstance(reply, ReplyText):
        # The samples file holds the row, and has no other place for these.
        row["scenc_call"] = reply.details
    elif not has_failed:
        warn_once_of_another_backend()
    verdict = EXPORT.verdict(None if has_failed else reply, row)
    return {"pass_rate": verdict, "failed_calls": verdict}


def pass_rate(verdicts: list[str]) -> float:
    return EXPORT.pass_rate(verdicts)


def failed_calls(verdicts: list[str]) -> int:
    return verdicts.count("error")

"""The rows of an export, with the scoring rule and the suite's policy on failed calls.

Licensed under Apache-2.0.
"""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from scenc_calls import Reply
from strict_scorer import Refused, judge, judge_words

# Starts what stands in for a reply, in a harness that has no other way to record a failed call.
FAILED_CALL = "\0scenc: the call failed: "

# Set by lm-eval's run.py, which alone can send a row's `messages`.
SENDS_MESSAGES = "SCENC_SENDS_MESSAGES"

# A line of rows.jsonl. Every value is text, so that no harness infers a type for it.
Row = dict[str, str]


class ReplyText(str):
    """A reply's text with the rest of it attached, for a harness that passes on only text."""

    details: dict[str, str | None]

    @classmethod
    def of(cls, reply: Reply) -> ReplyText:
        text = cls(reply.text)
        text.details = reply.details()
        return text


class Export:
    """A folder that `scenc export` wrote."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._record = json.loads((folder / "scenc-export.json").read_text("utf-8"))
        self.name: str = self._record["name"]
        self.version: str = self._record["version"]
        self.reading: str = self._record["reading"]
        self.deliver: str = self._record["deliver"]
        self.edition: int = self._record["edition"]

    def rows(self) -> Iterator[Row]:
        path, digest = self.folder / "rows.jsonl", hashlib.sha256()
        with path.open("rb") as lines:
            for line in lines:
                digest.update(line)
                yield json.loads(line)
        self._check(path, digest.hexdigest())

    def text(self, name: str) -> str:
        content = (self.folder / name).read_bytes()
        self._check(self.folder / name, hashlib.sha256(content).hexdigest())
        return content.decode()

    def _check(self, path: Path, digest: str) -> None:
        if digest != self._record["files"][path.name]["sha256"]:
            raise Refused(f"{path} was changed or cut off; export the release again")

    def verdict(self, reply: str | None, row: Row) -> str:
        """The verdict of `scenc score` on a raw reply. None is a failed call."""
        if reply is None:
            return "error"
        expected = json.loads(row["expected_state"])
        if "reply_key" in row:
            return judge_words(reply, json.loads(row["reply_key"]), expected, row["target"], self.reading)
        return judge(reply, self._record["answer_types"][row["answer_type"]], expected, self.reading)

    def pass_rate(self, verdicts: Sequence[str]) -> float:
        """The share of all rows that pass, or NaN where a failed call voids it."""
        if not verdicts or (self._record["failed_calls"] == "void" and "error" in verdicts):
            return math.nan
        return verdicts.count("pass") / len(verdicts)

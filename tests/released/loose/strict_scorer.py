#!/usr/bin/env python3
"""The strict scoring rule of a scenc release, on Python's standard library alone.

    python strict_scorer.py RESPONSES [--lang L] [--release DIR]

RESPONSES is JSONL, a JSON array, CSV or TSV, with `id` and `response` (the raw text), or `error`
for a failed call. As a module:

    from strict_scorer import Release
    Release().verdict("some-row-en", reply)  # "pass", "parse", "schema" or "value"

Licensed under Apache-2.0.
"""

from __future__ import annotations

import argparse
import codecs
import csv
import hashlib
import itertools
import json
import math
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TextIO

FORMAT_VERSION = 1
MAX_DEPTH = 64
WHOLE_STATE = "final-state"
LINES_ABOVE_HEADER = 20
SURROGATE = re.compile("[\ud800-\udfff]")
VERDICTS = ("pass", "parse", "schema", "value", "error")

# An entry of the manifest's `answer_types`.
Type = dict[str, Any]


class Refused(Exception):
    """The files cannot be scored."""


class _Misfit(Exception):
    """A value does not belong to its type."""


class Answer(NamedTuple):
    id: str
    pair_id: str
    language: str
    type: Type
    expected: Any


def judge(text: str, answer_type: Type, expected: Any) -> str:
    """The verdict on one raw response."""
    try:
        found = parse_strictly(text)
    except (ValueError, RecursionError):
        return "parse"
    try:
        return "pass" if _canonical(answer_type, found) == _canonical(answer_type, expected) else "value"
    except _Misfit:
        return "schema"


def parse_strictly(text: str) -> Any:
    """Raises ValueError for all that JSON forbids or leaves unclear, and Python would allow."""
    if SURROGATE.search(text):
        raise ValueError("a lone surrogate")
    value = _STRICT.decode(text)
    _check_parts(value, MAX_DEPTH)
    return value


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        raise ValueError("a key is repeated")
    return entries


def _finite(digits: str) -> float:
    number = float(digits)
    if math.isinf(number):
        raise ValueError("a number overflows a double")
    return number


def _integer(digits: str) -> int:
    _finite(digits)
    return int(digits)


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


_STRICT = json.JSONDecoder(
    object_pairs_hook=_unique, parse_float=_finite, parse_int=_integer, parse_constant=_no_constant
)
_RECORD = json.JSONDecoder(object_pairs_hook=_unique)


def _check_parts(value: Any, depth_left: int) -> None:
    if isinstance(value, str) and SURROGATE.search(value):
        raise ValueError("a lone surrogate")
    if isinstance(value, (list, dict)):
        if depth_left == 0:
            raise ValueError("nested too deeply")
        for part in itertools.chain(value, value.values() if isinstance(value, dict) else ()):
            _check_parts(part, depth_left - 1)


def _require(condition: bool) -> None:
    if not condition:
        raise _Misfit


def _canonical(ty: Type, value: Any) -> str:
    """One text for all the values that count as the same."""
    kind = ty["type"]
    if value is None:
        _require(ty.get("optional", False))
    elif kind == "boolean":
        _require(isinstance(value, bool))
    elif kind == "integer":
        _require(type(value) is int and ty["min"] <= value <= ty["max"])
    elif kind in ("string", "enum"):
        _require(isinstance(value, str) and (kind == "string" or value in ty["members"]))
    elif kind in ("list", "set", "table"):
        return _canonical_list(ty, value)
    else:
        return _canonical_object(ty, value)
    return repr(value)


def _canonical_list(ty: Type, value: Any) -> str:
    _require(isinstance(value, list))
    items = [_canonical(ty["item"], item) for item in value]
    if ty["type"] == "set":
        _require(len(set(items)) == len(items))
    if ty["type"] == "table":
        key_type = ty["item"]["fields"][ty["key"]]
        _require(len({_canonical(key_type, row[ty["key"]]) for row in value}) == len(items))
    return "[" + ",".join(sorted(items) if ty["unordered"] else items) + "]"


def _canonical_object(ty: Type, value: Any) -> str:
    _require(isinstance(value, dict))
    if ty["type"] == "map":
        parts = [_canonical(ty["key"], key) + ":" + _canonical(ty["value"], value[key]) for key in sorted(value)]
    elif ty["type"] == "action":
        _require(value.keys() == {"op", "args"} and isinstance(value["op"], str) and value["op"] in ty["members"])
        parts = [value["op"], _canonical(ty["members"][value["op"]], value["args"])]
    else:
        _require(value.keys() == ty["fields"].keys())
        parts = [_canonical(field, value[name]) for name, field in ty["fields"].items()]
    return "{" + ",".join(parts) + "}"


class Release:
    """A release's folder: by default, the one that holds this file."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(folder or Path(__file__).parent)
        self.manifest: dict[str, Any] = json.loads((self.folder / "manifest.json").read_text("utf-8-sig"))
        if self.manifest["format_version"] > FORMAT_VERSION:
            raise Refused("this release is of a newer format; use its own strict_scorer.py")
        self._by_id: dict[str, Answer] = {}

    def _lines(self, name: str) -> Iterator[dict[str, Any]]:
        path, digest = self.folder / name, hashlib.sha256()
        if path.resolve().parent != self.folder.resolve():
            raise Refused(f"{name!r} is not a file in the release's folder")
        with path.open("rb") as lines:
            for line in lines:
                digest.update(line)
                yield json.loads(line)
        if digest.hexdigest() != self.manifest["files"][name]["sha256"]:
            raise Refused(f"{path} does not have the hash that the manifest lists")

    def answers(self) -> Iterator[Answer]:
        """Streams what each row expects."""
        cases, case = self._lines("cases.jsonl"), None
        for row in self._lines(self.manifest["name"].replace("-", "_") + ".jsonl"):
            if case is None or case["pair_id"] != row["pair_id"]:
                case = next(cases, None)
            if case is None or case["pair_id"] != row["pair_id"]:
                raise Refused(f"the release is damaged: {row['id']!r} has no case")
            last = case["steps"][-1]
            ty = self.manifest["answer_types"][last["fn"] if last["op"] == "ask" else WHOLE_STATE]
            yield Answer(row["id"], row["pair_id"], row["instruction_language"], ty, row["expected_state"])
        if next(cases, None) is not None:
            raise Refused("the release is damaged: a case has no rows")

    def verdict(self, row_id: str, text: str) -> str:
        """The verdict on the raw response to one row."""
        self._by_id = self._by_id or {answer.id: answer for answer in self.answers()}
        answer = self._by_id[row_id]
        return judge(text, answer.type, answer.expected)

    def score(self, responses: str | Path, language: str | None = None) -> dict[str, Any]:
        """The report of `scenc score --json`, without its diagnosis."""
        if language is not None and language not in self.manifest["languages"]:
            raise Refused(f"the release has no language {language!r}")
        runs = _read_runs(Path(responses))
        reports = [self._score_run(name, replies, language) for name, replies in runs.items()]
        return reports[0] if len(reports) == 1 else {"runs": reports}

    def _score_run(self, name: RunName, replies: dict[str, str | None], language: str | None) -> dict[str, Any]:
        results, missing = [], []
        groups: dict[str, bool] = {}
        for answer in self.answers():
            is_answered, text = answer.id in replies, replies.pop(answer.id, None)
            if language not in (None, answer.language):
                continue
            if not is_answered:
                missing.append(answer.id)
            verdict = "error" if text is None else judge(text, answer.type, answer.expected)
            results.append({"id": answer.id, "verdict": verdict})
            groups[answer.pair_id] = groups.get(answer.pair_id, True) and verdict == "pass"
        if replies:
            raise Refused(f"{len(replies)} ids are unknown to the release, such as {next(iter(replies))!r}")
        if missing:
            raise Refused(f"responses are missing for {len(missing)} rows, such as {missing[0]!r}")
        counts = {verdict: sum(result["verdict"] == verdict for result in results) for verdict in VERDICTS}
        void = self.manifest["scoring"]["failed_calls"] == "void" and counts["error"] > 0
        return {
            "model": name[0],
            "run": name[1],
            "subset": language,
            "total": len(results),
            "passed": None if void else counts["pass"],
            "void": void,
            "groups_total": len(groups),
            "groups_passed": None if void else sum(groups.values()),
            "verdicts": counts,
            "results": results,
        }


class RunName(NamedTuple):
    model: str | None
    run: str | None


def _label(value: Any) -> str | None:
    if value is None:
        return None
    return (value.strip() or None) if isinstance(value, str) else json.dumps(value)


def _plain(name: str) -> str:
    return "_".join(name.replace("-", " ").split()).lower()


def _read_runs(path: Path) -> dict[RunName, dict[str, str | None]]:
    """Each run's replies by id. A failed call is None."""
    runs: dict[RunName, dict[str, str | None]] = {}
    with _open_text(path) as file:
        for number, raw in enumerate(_records(file), 1):
            record = {_plain(key): value for key, value in raw.items()} if isinstance(raw, dict) else {}
            row_id, text, error = _label(record.get("id")), record.get("response"), record.get("error")
            has_failed = error is not False and _label(error) is not None
            if row_id is None or not (has_failed or "response" in record):
                raise Refused(f"record {number} of {path} needs `id`, and `response` or `error`")
            if not (has_failed or text is None or isinstance(text, str)):
                raise Refused(f"the response to {row_id!r} is not text")
            replies = runs.setdefault(RunName(_label(record.get("model")), _label(record.get("run"))), {})
            if row_id in replies:
                raise Refused(f"the id {row_id!r} is repeated")
            if record.get("ill_formed") is True and text:
                text = text.replace("\ufffd", "\ud800")  # It was stored in place of a lone surrogate.
            replies[row_id] = None if has_failed else text
    if not runs:
        raise Refused(f"{path} holds no responses")
    return runs


def _open_text(path: Path) -> TextIO:
    with path.open("rb") as file:
        start = file.read(2)
    encoding = "utf-8-sig"
    if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        encoding = "utf-16"
    elif b"\0" in start:
        encoding = "utf-16-be" if start[0] == 0 else "utf-16-le"
    return path.open(encoding=encoding, newline="")


def _records(file: TextIO) -> Iterator[Any]:
    start = file.read(4096).lstrip()
    file.seek(0)
    if re.match(r"\[\s*[{\]]", start):
        yield from _RECORD.decode(file.read())
    elif start.startswith("{") or not start:
        yield from (_RECORD.decode(line.lstrip("\ufeff")) for line in file if line.strip())
    else:
        yield from _table(file)


def _table(file: TextIO) -> Iterator[dict[str, str]]:
    csv.field_size_limit(2**31 - 1)
    for line in itertools.islice(file, LINES_ABOVE_HEADER):
        splits = [([_plain(cell) for cell in next(csv.reader([line], delimiter=mark), [])], mark) for mark in ",\t;"]
        headers = [split for split in splits if "id" in split[0]]
        if headers:
            header, delimiter = max(headers, key=lambda split: len(split[0]))
            break
    else:
        raise Refused("no column is named `id`")
    if any(name and header.count(name) > 1 for name in header):
        raise Refused("two columns have the same name")
    for row in csv.reader(file, delimiter=delimiter, strict=True):
        if any(cell.strip() for cell in row):
            if len(row) != len(header):
                raise Refused(f"the row {row[0]!r} has {len(row)} cells, and the header has {len(header)}")
            yield {name: row[column] for column, name in enumerate(header)}


def main() -> int:
    parser = argparse.ArgumentParser(description="Scores raw responses against this release, strictly.")
    parser.add_argument("responses", help="JSONL, JSON, CSV or TSV with `id` and `response`, or `error`")
    parser.add_argument("--lang", help="score one language, labelled as a subset")
    parser.add_argument("--release", help="the release's folder (default: the one that holds this file)")
    arguments = parser.parse_args()
    try:
        report = Release(arguments.release).score(arguments.responses, arguments.lang)
    except UnicodeError:
        print("error: a file is neither UTF-8 nor UTF-16; save it as UTF-8", file=sys.stderr)
        return 1
    except (Refused, OSError, ValueError, RecursionError, csv.Error) as problem:
        print(f"error: {problem}", file=sys.stderr)
        return 1
    json.dump(report, sys.stdout)
    print()
    return 0


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""The strict scoring rule of a scenc release, on Python's standard library alone.

    python strict_scorer.py RESPONSES [--read strict|final] [--lang L] [--release DIR]

RESPONSES is JSONL, a JSON array, CSV or TSV, with `id` and `response` (the raw text), or `error`
for a failed call; or it is the output of the OpenAI Batch API. It may be gzipped. As a module:

    from strict_scorer import Release
    Release().verdict("some-row-en", reply)  # "pass", "parse", "schema" or "value"

Where the release is delivered in turns, a record has `messages` in place of `response`, and `verdict`
takes that list. Episodes with tools can be judged only by running the contract, as `scenc score` does.

Licensed under Apache-2.0.
"""

from __future__ import annotations

import argparse
import calendar
import codecs
import csv
import gzip
import hashlib
import io
import itertools
import json
import math
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TextIO

FORMAT_VERSION = 2
MAX_DEPTH = 64
WHOLE_STATE = "final-state"
LINES_ABOVE_HEADER = 20
SURROGATE = re.compile("[\ud800-\udfff]")
VERDICTS = ("pass", "parse", "schema", "value", "error")
RECORD_KEYS = "id response error model run finish_reason prompt_sha256 ill_formed messages protocol".split()
ROLES = ("system", "developer", "user", "assistant", "tool")
# The settings of a delivery, as they are where a manifest leaves them out.
PLAIN_PROTOCOL = {"deliver": "prompt", "steps_per_turn": 1, "calls_per_turn": 50, "system": False, "shots": 0}
READINGS = ("strict", "final")
LFS_POINTER = b"version https://git-lfs.github.com/spec/"
# With these finish reasons, it was the server that gave up, though it answered 200.
ABORTED = ("error", "abort", "aborted", "cancelled", "insufficient_system_resource", "network_error")
# How pandas, R, databases and spreadsheets write an empty cell, and (in lower case) "no error".
MISSING = ("", "NA", "NaN", "nan", "<NA>", "#N/A", "\\N")
NO_ERROR = (
    "na n/a nan nat <na> #n/a \\n none null nil no - 0 0.0 [] {} f false "
    "falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis yanliş yanlış ложь"
).split()
BRACKET = re.compile(r"[{\[]")
# Digits and escapes are checked later, when the object is judged.
TOKEN = re.compile(r'[ \t\r\n]*([{}\[\],:]|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[-0-9][-+.eE0-9]*|true|false|null)')
DATE = r"([1-9][0-9]{3})-([0-9]{2})-([0-9]{2})"
CLOCK = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]"
# Unicode's White_Space. Python's own `strip` takes four control characters too.
SPACE = " \t\n\v\f\r\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
# Latin, Greek, Cyrillic and Armenian, whose letter case is the same in every version of Unicode.
LOWER_CASE = {code: chr(code).lower()[0] for code in (*range(0x590), *range(0x1E00, 0x2000))} | {0x3C2: "\u03c3"}
LETTER = re.compile(r"([A-Za-z])|\(([A-Za-z])\)|\uff08([A-Za-z])\uff09")
LETTER_FULL_STOPS = (".", "\u3002")
NUMBER = re.compile(r"(-?(?:0|[1-9][0-9]{0,17}))(?![0-9])(.*)", re.DOTALL)
PLAIN_NAME = re.compile(r"[A-Za-z0-9_-]+")

# An entry of the manifest's `answer_types`.
Type = dict[str, Any]
# What a reply that is not JSON is held against: {"text": an entry of replies.json}, or {"choice": the options}.
Key = dict[str, Any]
# The raw replies or the episodes of one run, by id. A failed call is None.
Replies = dict[str, "str | Transcript | None"]


class Refused(Exception):
    """The files cannot be scored."""


class FailedCall(Exception):
    """A server's response holds no reply of the model's."""


class _Misfit(Exception):
    """A value does not belong to its type."""


class Transcript(NamedTuple):
    """The texts of an episode. Only `said` is judged; the rest shows whether it was played on this release."""

    said: list[str]
    system: list[str]
    asked: list[str]
    uses_tools: bool


class Conversation(NamedTuple):
    preamble: str
    turns: list[str]
    # The type and the value of the right reply to each turn but the last.
    replies: list[tuple[Type, Any]]

    def misfit(self, transcript: Transcript) -> str | None:
        preamble = self.preamble.strip(SPACE)
        asked = [text.strip(SPACE) for text in transcript.asked]
        # For a model that takes no system message, a harness puts it before the first turn.
        asked[:1] = [text.removeprefix(preamble).strip(SPACE) for text in asked[:1]]
        if transcript.uses_tools:
            return "uses tools"
        if transcript.system and preamble not in "".join(transcript.system):
            return "has a system message without this release's preamble"
        if asked != [turn.strip(SPACE) for turn in self.turns[: len(asked)]]:
            return "has other user messages than this release's"
        return "has more replies than the row has turns" if len(transcript.said) > len(self.turns) else None


class Answer(NamedTuple):
    id: str
    pair_id: str
    language: str
    type: Type
    expected: Any
    target: str = ""
    key: Key | None = None
    conversation: Conversation | None = None

    def judge(self, response: str | Transcript, read: str) -> str:
        if isinstance(response, str) and self.conversation is None:
            return self._judge_answer(response, read)
        if isinstance(response, str) or self.conversation is None:
            raise Refused(f"{self.id!r} needs {'one reply' if self.conversation is None else 'an episode'}")
        if misfit := self.conversation.misfit(response):
            raise Refused(f"the episode of {self.id!r} {misfit}; score it against the release that was run")
        for at, text in enumerate(response.said):
            if at == len(self.conversation.replies):
                return self._judge_answer(text, read)
            if (verdict := judge(text, *self.conversation.replies[at], read)) != "pass":
                return verdict
        # It is right so far, and stops early.
        return "parse"

    def _judge_answer(self, text: str, read: str) -> str:
        if self.key is None:
            return judge(text, self.type, self.expected, read)
        return judge_words(text, self.key, self.expected, self.target, read)


def judge(text: str, answer_type: Type, expected: Any, read: str = "strict") -> str:
    """The verdict on one raw response that should be JSON, under the reading `strict` or `final`."""
    return _judge_reading(text, read, lambda part: _judge_whole(part, answer_type, expected), final_part)


def judge_words(text: str, key: Key, expected: Any, target: str, read: str = "strict") -> str:
    """As `judge`, where the reply should be the answer in words, or the letter of an option."""

    def judge_part(part: str) -> str:
        if SURROGATE.search(part):
            return "parse"
        if "choice" in key:
            return _judge_letter(part, len(key["choice"]), target)
        return _TextForm(key["text"], expected, target).judge(part)

    return _judge_reading(text, read, judge_part, final_line)


def _judge_reading(text: str, read: str, judge_part: Callable[[str], str], final: Callable[[str], str | None]) -> str:
    if read not in READINGS:
        raise ValueError(f"the reading is `strict` or `final`, not {read!r}")
    verdict = judge_part(text)
    if read == "strict" or verdict == "pass":
        return verdict
    part = final(_ill_formed(text) if SURROGATE.search(text) else text)
    return "parse" if part is None else judge_part(part)


def _ill_formed(text: str) -> str:
    """Makes each U+FFFD fail as a lone surrogate does, since it may have been stored in place of one."""
    return text.replace("\ufffd", "\ud800")


def _after_thinking(text: str) -> str | None:
    text = text.rpartition("</think>")[2]
    if "<think>" in text:
        return None
    opening = text.rfind("<answer>", 0, max(text.rfind("</answer>"), 0))
    return text[opening + len("<answer>") :].partition("</answer>")[0] if opening >= 0 else text


def final_line(reply: str) -> str | None:
    """The last line of the model's final word that is not blank, or None if it never stopped thinking."""
    text = _after_thinking(reply)
    return None if text is None else text.rstrip(SPACE).rpartition("\n")[2]


def final_part(reply: str) -> str | None:
    """The last JSON object of the model's final word, or None if it never stopped thinking."""
    text = _after_thinking(reply)
    if text is None:
        return None
    last, at = text, 0
    while bracket := BRACKET.search(text, at):
        at, is_whole = _scan(text, bracket.start())
        if is_whole and bracket.group() == "{":
            last = text[bracket.start() : at]
    return last


def _scan(text: str, at: int) -> tuple[int, bool]:
    """How far the text at a bracket goes on being JSON, and whether that is a whole value."""
    closers: list[str] = []
    allowed: tuple[str, ...] = ("value",)
    while token := TOKEN.match(text, at):
        first = text[token.start(1)]
        if "value" in allowed and first in "{[":
            closers.append("}" if first == "{" else "]")
            allowed = ("key" if first == "{" else "value", "close")
        elif "close" in allowed and first == closers[-1]:
            closers.pop()
            allowed = (",", "close")
        elif "key" in allowed and first == '"':
            allowed = (":",)
        elif first in allowed:
            allowed = ("key",) if first == "," and closers[-1] == "}" else ("value",)
        elif "value" in allowed and first not in "}],:":
            allowed = (",", "close")
        else:
            break
        at = token.end()
        if not closers:
            return at, True
    return at, False


def _judge_whole(text: str, answer_type: Type, expected: Any) -> str:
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
# Python's `json` writes a missing value of pandas as NaN.
_RECORD = json.JSONDecoder(object_pairs_hook=_unique, parse_constant=lambda _: None)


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
    elif kind in ("date", "clock", "datetime", "money"):
        _require(isinstance(value, str) and _is_in_notation(ty, value))
    elif kind in ("list", "set", "table"):
        return _canonical_list(ty, value)
    else:
        return _canonical_object(ty, value)
    return repr(value)


def _is_in_notation(ty: Type, text: str) -> bool:
    """Each value has one text, so equal texts are equal values."""
    kind = ty["type"]
    if kind == "money":
        decimals = rf"\.[0-9]{{{ty['decimals']}}}" if ty["decimals"] else ""
        is_amount = re.fullmatch(rf"(?:0|[1-9][0-9]{{0,15}}){decimals}", text) is not None
        return is_amount and int(text.replace(".", "")) < 2**53
    found = re.fullmatch({"date": DATE, "clock": CLOCK, "datetime": f"{DATE}T{CLOCK}"}[kind], text)
    if found is None or kind == "clock":
        return found is not None
    year, month, day = map(int, found.groups())
    return 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]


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


def _readings(reply: str, full_stops: Iterable[str]) -> list[str]:
    """The reply without the white space around it; and then, for each full stop that ends it, without that too."""
    reply = reply.strip(SPACE)
    return [reply, *(reply.removesuffix(stop).strip(SPACE) for stop in full_stops if reply.endswith(stop))]


def _judge_letter(reply: str, options: int, target: str) -> str:
    for text in _readings(reply, LETTER_FULL_STOPS):
        if found := LETTER.fullmatch(text):
            letter = "".join(found.groups("")).upper()
            return "pass" if f"({letter})" == target else "value" if ord(letter) - ord("A") < options else "schema"
    return "parse"


class _TextForm:
    """Reads replies in words against one answer. Items are compared by their `repr`."""

    def __init__(self, form: dict[str, Any], expected: dict[str, Any], target: str) -> None:
        self.form = form
        (self.answer,) = expected.values()
        self.items = self.answer if isinstance(self.answer, list) else [self.answer]
        # The items of the answer, by each of their spellings.
        self.own = {
            self._spelling(word): repr(item)
            for at, item in enumerate(self.items)
            if item is not None
            for word in self._forms(item, self._pieces(target)[at] if form["kind"] == "notation" else "")
        }

    def _forms(self, item: Any, in_target: str) -> list[str]:
        if in_target:
            return _readings(in_target, self.form["full_stops"])
        is_name = isinstance(item, str)
        return list(self.form["words"].get(item if is_name else json.dumps(item), [item] if is_name else []))

    def _spelling(self, text: str) -> str:
        return text.translate(LOWER_CASE) if self.form["ignores_case"] else text

    def _is_among(self, text: str, key: str) -> bool:
        return any(word.translate(LOWER_CASE) == text.translate(LOWER_CASE) for word in self.form.get(key, ()))

    def _pieces(self, text: str) -> list[str]:
        separators = "|".join(map(re.escape, self.form.get("separators", ())))
        return [piece.strip(SPACE) for piece in (re.split(separators, text) if separators else [text])]

    def judge(self, reply: str) -> str:
        verdicts = {self._judge_exactly(text) for text in _readings(reply, self.form["full_stops"])}
        return next(verdict for verdict in ("pass", "value", "parse") if verdict in verdicts)

    def _judge_exactly(self, text: str) -> str:
        if self._is_among(text, "empty"):
            return "pass" if self.answer == [] else "value"
        found = []
        for piece in self._pieces(text):
            item = self._item(piece)
            if item is None and not self._says_a_value(piece):
                return "parse"
            found.append(item or "another")
        wanted = [repr(item) for item in self.items]
        if self.form.get("list") == "unordered":
            found.sort()
            wanted.sort()
        return "pass" if found == wanted else "value"

    def _item(self, piece: str) -> str | None:
        if self._is_among(piece, "null"):
            return repr(None)
        if self._spelling(piece) in self.own:
            return self.own[self._spelling(piece)]
        number = NUMBER.fullmatch(piece) if self.form["kind"] == "number" else None
        if number and (not (unit := number[2].lstrip(SPACE)) or self._is_among(unit, "units")):
            return repr(int(number[1]))
        return None

    def _says_a_value(self, piece: str) -> bool:
        """Whether the piece is some value of the type, and not prose."""
        kind = self.form["kind"]
        if kind == "text":
            return piece != "" and "\n" not in piece
        if kind == "notation":
            rest = piece.translate(LOWER_CASE)
            for mark in self.form.get("marks", ()):
                rest = rest.replace(mark, " ")
            return bool(re.search("[0-9]", piece) and re.fullmatch("[-0-9 .,:/]*", rest))
        if kind == "name" and PLAIN_NAME.fullmatch(piece):
            return True
        words = itertools.chain.from_iterable(self.form["words"].values())
        return self._spelling(piece) in map(self._spelling, words)


class Release:
    """A release's folder: by default, the one that holds this file."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(folder or Path(__file__).parent)
        _refuse_pointer(self.folder / "manifest.json")
        self.manifest: dict[str, Any] = json.loads((self.folder / "manifest.json").read_text("utf-8-sig"))
        if self.manifest["format_version"] > FORMAT_VERSION:
            raise Refused("this release is of a newer format; use its own strict_scorer.py")
        self._protocol = {key: self.manifest.get(key, plain) for key, plain in PLAIN_PROTOCOL.items()}
        if self._protocol["deliver"] == "tools":
            raise Refused("an episode with tools is judged by running its calls on the contract; use `scenc score`")
        self._by_id: dict[str, Answer] = {}
        self._reply: str = self.manifest.get("reply", "json")
        (self._lexicons,) = [{}] if self._reply == "json" else self._lines("replies.json")

    def _lines(self, name: str) -> Iterator[dict[str, Any]]:
        path, digest = self.folder / name, hashlib.sha256()
        if path.resolve().parent != self.folder.resolve():
            raise Refused(f"{name!r} is not a file in the release's folder")
        _refuse_pointer(path)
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
            language = row["instruction_language"]
            target, key = row.get("target", ""), self._key(case, language)
            conversation = self._conversation(row, case) if self._protocol["deliver"] == "turns" else None
            yield Answer(row["id"], row["pair_id"], language, ty, row["expected_state"], target, key, conversation)
        if next(cases, None) is not None:
            raise Refused("the release is damaged: a case has no rows")

    def _conversation(self, row: dict[str, Any], case: dict[str, Any]) -> Conversation:
        result = self.manifest.get("result_type")
        if self._protocol["steps_per_turn"] > 1:
            result = {"type": "list", "item": result, "unordered": False}
        replies = [json.loads(turn["reply"]) for turn in case["turns"][:-1]]
        typed = [({"type": "record", "fields": dict.fromkeys(reply, result)}, reply) for reply in replies]
        return Conversation(row["preamble"], row["turns"], typed)

    def _key(self, case: dict[str, Any], language: str) -> Key | None:
        if self._reply == "json":
            return None
        if self._reply == "choice":
            return {"choice": case.get("options") or case["drawn_options"]}
        lexicon, question = self._lexicons[language], case["steps"][-1]["fn"]
        themed = lexicon["themes"].get(case.get("theme"), {})
        return {"text": themed.get(question) or lexicon["questions"][question]}

    def verdict(self, row_id: str, text: str | list[Any], read: str = "strict") -> str:
        """The verdict on the raw response to one row, or on the messages of its episode."""
        self._by_id = self._by_id or {answer.id: answer for answer in self.answers()}
        response = text if isinstance(text, str) else _transcript(row_id, text, is_mended=False)
        return "error" if response is None else self._by_id[row_id].judge(response, read)

    def score(self, responses: str | Path, language: str | None = None, read: str = "strict") -> dict[str, Any]:
        """The report of `scenc score --json`, without its diagnosis."""
        if language is not None and language not in self.manifest["languages"]:
            raise Refused(f"the release has no language {language!r}")
        runs = _read_runs(Path(responses), self._protocol)
        reports = [self._score_run(name, replies, language, read) for name, replies in runs.items()]
        return reports[0] if len(reports) == 1 else {"runs": reports}

    def _score_run(self, name: RunName, replies: Replies, language: str | None, read: str) -> dict[str, Any]:
        results, missing = [], []
        groups: dict[str, bool] = {}
        for answer in self.answers():
            is_answered, text = answer.id in replies, replies.pop(answer.id, None)
            if language not in (None, answer.language):
                continue
            if not is_answered:
                missing.append(answer.id)
            verdict = "error" if text is None else answer.judge(text, read)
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
            "reading": read,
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


def _optional_label(value: Any) -> str | None:
    label = _label(value)
    return None if label in MISSING else label


def _plain(name: str) -> str:
    return "_".join(name.replace("-", " ").split()).lower()


def _get(value: Any, *path: str | int) -> Any:
    """What lies at the path, or None."""
    for key in path:
        if isinstance(key, int):
            value = value[key] if isinstance(value, list) and key < len(value) else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def reply_of(body: Any) -> str:
    """The model's text in a chat completion, less any thinking parts. Raises FailedCall if there is none."""
    reason, message = (_get(body, "choices", 0, key) for key in ("finish_reason", "message"))
    reason = reason if isinstance(reason, str) else ""
    if reason.lower() in ABORTED:
        raise FailedCall(f"a reply that the server broke off with `{reason}`")
    # A gateway that fails midway may send what it has so far, with an error and no finish reason.
    if any(
        error and isinstance(error, (dict, str)) for error in (_get(body, "error"), _get(body, "choices", 0, "error"))
    ):
        raise FailedCall("a reply that the server broke off with `error`")
    # Gemini leaves out the message when its filter took it, or when thinking used up every token.
    if isinstance(message, dict) or reason.startswith("content_filter") or reason == "length":
        content = _get(message, "content")
        if content is None or isinstance(content, (str, list)):
            return _text_of(content)
    raise FailedCall("a reply that is no chat completion")


def _text_of(content: Any) -> str:
    """Content is a text, or a list of parts."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    texts = (_get(part, "text") for part in content if _get(part, "type") == "text")
    return "".join(text for text in texts if isinstance(text, str))


def _from_batch(results: list[Any]) -> Iterator[dict[str, Any]]:
    """The output of the Batch API is one run, named for the model of its first reply."""
    texts = [_batch_reply(number, result) for number, result in enumerate(results, 1)]
    first = next((results[at] for at, text in enumerate(texts) if text is not None), None)
    model = _get(first, "response", "body", "model")
    for at, text in enumerate(texts):
        yield {"id": results[at].get("custom_id"), "model": model, "response": text, "result": results[at]}


def _batch_reply(number: int, result: Any) -> str | None:
    if _says_error(_get(result, "error")):
        return None
    answer = _get(result, "response")
    if not isinstance(answer, dict):
        raise Refused(f"record {number} is no result of the Batch API; run the batch, and name its output")
    status = answer.get("status_code")
    try:
        return None if type(status) is int and not 200 <= status < 300 else reply_of(answer.get("body"))
    except FailedCall:
        return None


def _with_plain_keys(raw: Any) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in raw.items() if isinstance(raw, dict) else ():
        if _plain(key) in record and _plain(key) in RECORD_KEYS:
            raise Refused(f"two keys are named {_plain(key)!r}")
        record[_plain(key)] = value
    return record


def _read_runs(path: Path, protocol: dict[str, Any]) -> dict[RunName, Replies]:
    runs: dict[RunName, Replies] = {}
    judged = "response" if protocol["deliver"] == "prompt" else "messages"
    with _open_text(path) as file:
        for number, raw in enumerate(_records(file), 1):
            record = _with_plain_keys(raw)
            row_id = _label(record.get("id"))
            if row_id is None or not (_has_failed(record) or "response" in record or judged in record):
                raise Refused(f"record {number} of {path} needs `id`, and `{judged}` or `error`")
            if _played_protocol(record) not in (None, protocol):
                raise Refused(f"{row_id!r} was run in another delivery; score it against the release that was run")
            name = RunName(_optional_label(record.get("model")), _optional_label(record.get("run")))
            replies = runs.setdefault(name, {})
            if row_id in replies:
                raise Refused(f"the id {row_id!r} is repeated")
            replies[row_id] = _reply(row_id, record) if judged == "response" else _episode(row_id, record)
    if not runs:
        raise Refused(f"{path} holds no responses")
    return runs


def _played_protocol(record: dict[str, Any]) -> dict[str, Any] | None:
    """`scenc run` stores its delivery, unless that is a plain prompt."""
    if _get(record, "protocol", "deliver") is not None:
        return {key: record["protocol"].get(key, plain) for key, plain in PLAIN_PROTOCOL.items()}
    return PLAIN_PROTOCOL if "protocol" not in record and record.keys() >= {"release", "settings"} else None


def _says_error(error: Any) -> bool:
    label = _label(error)
    return label is not None and label.lower() not in NO_ERROR


def _has_failed(record: dict[str, Any]) -> bool:
    # JavaScript writes an `Error` as `{}`, so with no response beside it that is a failed call.
    return _says_error(record.get("error")) or ("response" not in record and record.get("error") == {})


def _reply(row_id: str, record: dict[str, Any]) -> str | None:
    text = record.get("response")
    if text is None or _has_failed(record):
        return None
    if not isinstance(text, str):
        raise Refused(f"the response to {row_id!r} is not text")
    if _is_aborted(record):
        return None
    return _ill_formed(text) if "\ufffd" in text and _is_mended(record) else text


def _is_aborted(record: dict[str, Any]) -> bool:
    return (_label(record.get("finish_reason")) or "").lower() in ABORTED


def _is_mended(record: dict[str, Any]) -> bool:
    """Whether U+FFFD may stand for something that is no Unicode text."""
    is_marked = (_label(record.get("ill_formed")) or "").lower() == "true"
    return is_marked or SURROGATE.search(json.dumps(record, ensure_ascii=False)) is not None


def _episode(row_id: str, record: dict[str, Any]) -> Transcript | None:
    messages, text = record.get("messages"), record.get("response")
    if _says_error(record.get("error")):
        return None
    if isinstance(messages, str):
        messages = None if messages.strip() in MISSING else json.loads(messages, object_pairs_hook=_unique)
    if messages is None:
        if text is None or ("messages" in record and isinstance(text, str) and text.strip() in MISSING):
            return None
        raise Refused(f"the response to {row_id!r} is a single reply, and this release is delivered as `turns`")
    transcript = _transcript(row_id, messages, is_mended=_is_mended({**record, "messages": messages}))
    return None if _is_aborted(record) else transcript


def _transcript(row_id: str, messages: Any, *, is_mended: bool) -> Transcript | None:
    """Gives None where the server broke a reply off."""
    if not isinstance(messages, list) or any(_get(message, "role") not in ROLES for message in messages):
        raise Refused(f"the `messages` of {row_id!r} are not a list of messages, each with a known `role`")

    def texts(*roles: str) -> list[str]:
        return [_text_of(message.get("content")) for message in messages if message["role"] in roles]

    replies = [message for message in messages if message["role"] == "assistant"]
    if any(map(_is_aborted, replies)):
        return None
    said = [
        _ill_formed(text) if is_mended or reply.get("ill_formed") is True else text
        for reply, text in zip(replies, texts("assistant"))
    ]
    # A model may make a call though it has no tools. Then the user's messages show that it had none.
    has_calls = not texts("user") and any(reply.get("tool_calls") for reply in replies)
    return Transcript(said, texts("system", "developer"), texts("user"), has_calls or bool(texts("tool")))


def _refuse_pointer(path: Path) -> None:
    with path.open("rb") as file:
        if file.read(len(LFS_POINTER)) == LFS_POINTER:
            raise Refused(f"{path} is a Git LFS pointer, not the file that it stands for; run `git lfs pull`")


def _open_text(path: Path) -> TextIO:
    _refuse_pointer(path)
    data = path.read_bytes()
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.decompress(data)
        except (EOFError, OSError, zlib.error):
            raise Refused(f"{path} is gzipped, and is damaged or cut off") from None
    encoding = "utf-8-sig"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    return io.TextIOWrapper(io.BytesIO(data), encoding=encoding, newline="")


def _records(file: TextIO) -> Iterable[Any]:
    start = file.read(4096).lstrip()
    file.seek(0)
    if re.match(r"\[\s*[{\]]", start):
        records: list[Any] = _RECORD.decode(file.read())
    elif start.startswith("{") or not start:
        records = [_RECORD.decode(line.lstrip("\ufeff")) for line in file if line.strip()]
    else:
        return _warn_of_empty_cells(list(_table(file)))
    return _from_batch(records) if records and _is_batch(records[0]) else records


def _is_batch(record: dict[str, Any]) -> bool:
    """A file of one's own may have a `custom_id` column too, beside `id` and a text."""
    holds_object = any(isinstance(record.get(key), dict) for key in ("response", "error"))
    return (
        "custom_id" in record and not isinstance(record.get("response"), str) and (holds_object or "id" not in record)
    )


def _warn_of_empty_cells(rows: list[dict[str, str]]) -> list[dict[str, str]]:
    """A table cannot tell an empty reply from a lost one, unless it says how the reply ended."""
    single = (row for row in rows if "messages" not in row)
    unexplained = (row for row in single if not _has_failed(row) and not _optional_label(row.get("finish_reason")))
    if empty := sum("response" in row and row["response"].strip() in MISSING for row in unexplained):
        print(
            f"warning: empty `response` cells ({empty}) are scored as the model's replies, and may stand for failed"
            " calls; for a failed call, give its cause in an `error` column",
            file=sys.stderr,
        )
    return rows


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
    parser.add_argument("responses", help="JSONL, JSON, CSV or TSV with `id`, and `response`, `messages` or `error`")
    parser.add_argument(
        "--read",
        choices=READINGS,
        default="strict",
        help="judge the whole text (strict, the default), or the last JSON object or line after any thinking (final)",
    )
    parser.add_argument("--lang", help="score one language, labelled as a subset")
    parser.add_argument("--release", help="the release's folder (default: the one that holds this file)")
    arguments = parser.parse_args()
    try:
        report = Release(arguments.release).score(arguments.responses, arguments.lang, arguments.read)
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

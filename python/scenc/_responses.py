"""The responses that a release scores, as the files that the engine reads."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeAlias

from . import _arguments as check
from ._errors import describe, with_hint
from ._items import field_as_text
from ._messages import stored
from ._native import Error

Responses: TypeAlias = check.Path | Iterable[check.Path] | Mapping[str, Any] | Iterable[Mapping[str, Any]]

# The keys that the scorer reads. Others may hold anything, so they are not written.
RECORD_KEYS = ("id", "response", "error", "finish_reason", "model", "run", "prompt_sha256", "chat_sha256")
HINT = "give a path, a list of paths, a dict from id to text, or a list of dicts with `id` and `response`"


@contextmanager
def as_files(responses: Responses, are_conversations: bool) -> Iterator[list[str]]:
    members = _members(responses)
    if all(isinstance(member, str | os.PathLike) for member in members):
        yield [check.path("responses", member) for member in members]
        return
    with _temporary_file(members, are_conversations) as path:
        try:
            yield [path]
        except Error as cause:
            # The caller never saw this folder.
            raise Error(str(cause).replace(os.path.dirname(path) + os.sep, "")) from None


def _members(responses: Responses) -> list[Any]:
    members: list[Any]
    if isinstance(responses, str | os.PathLike):
        members = [responses]
    elif isinstance(responses, Mapping):
        members = [
            {"id": row_id, "messages" if isinstance(said, list | tuple) else "response": said}
            for row_id, said in responses.items()
        ]
    elif hasattr(responses, "columns"):
        # A DataFrame iterates over the names of its columns, which would be taken for paths.
        raise check.wrong("responses", responses, 'give its rows as dicts, as from `frame.to_dict("records")`')
    elif isinstance(responses, Iterable):
        members = check.listed("responses", responses)
    else:
        raise check.wrong("responses", responses, HINT)
    if not members:
        raise Error(with_hint("`responses` is empty", HINT))
    return members


@contextmanager
def _temporary_file(records: list[Any], are_conversations: bool) -> Iterator[str]:
    try:
        with tempfile.TemporaryDirectory(prefix="scenc-") as folder:
            path = os.path.join(folder, "responses.jsonl")
            with open(path, "w", encoding="ascii") as file:
                file.writelines(_line(record, are_conversations) for record in records)
            yield path
    except OSError as cause:
        raise Error(f"cannot write the responses to a temporary file: {cause}") from cause


def _line(record: object, is_conversation: bool) -> str:
    if not isinstance(record, Mapping):
        raise Error(with_hint(f"a response cannot be {describe(record)}", HINT))
    fields = {key: record[key] for key in RECORD_KEYS if key in record}
    for key, value in fields.items():
        # pandas writes a missing value as NaN, which the scorer reads as null.
        is_missing = value is None or (isinstance(value, float) and value != value)
        is_number = isinstance(value, int | float) and abs(value) < 2**63 and key not in ("id", "response")
        if not (isinstance(value, str) or is_missing or is_number):
            raise check.wrong(key, value, "give a string")
    if isinstance(record.get("protocol"), dict):
        fields["protocol"] = json.loads(field_as_text(record, "protocol"))
    if is_conversation and "messages" in record:
        # A table has them as JSON text, and has None or NaN for a failed call.
        messages = record["messages"]
        fields["messages"] = messages if isinstance(messages, str | float | None) else stored(messages)
    return json.dumps(fields) + "\n"

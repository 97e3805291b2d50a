"""A model's messages, as the JSON that the engine reads."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeAlias

from . import _arguments as check
from ._errors import describe, with_hint
from ._items import DEEPEST_FIELD, is_too_deep
from ._native import Error

Message: TypeAlias = dict[str, Any]

HINT = "give the reply's text, a dict with `content` or `tool_calls`, or `completion.choices[0].message`"
SURROGATE = re.compile("[\ud800-\udfff]")
# Stands for arguments that cannot be written out. It is no JSON, so the call gets an error as its result.
UNWRITABLE_ARGUMENTS = "…"


class MessageObject(Protocol):
    """Such as the `openai` package's `ChatCompletionMessage`."""

    def model_dump(self, *, exclude_none: bool, warnings: bool) -> dict[str, Any]: ...


ModelMessage: TypeAlias = str | Mapping[str, Any] | MessageObject


def message_json(said: ModelMessage) -> str:
    """A fault of the caller's is an error here. Whatever a model can have caused goes on to be judged."""
    message = _as_dict(said)
    if not _is_from_model(message):
        raise Error(with_hint(f"the role of a model's message cannot be {describe(message['role'])}", HINT))
    if not {"role", "content", "tool_calls"} & message.keys():
        raise Error(with_hint("this is no message: it has no `role`, `content` or `tool_calls`", HINT))
    message = {"role": "assistant", **message}
    if isinstance(calls := message.get("tool_calls"), list | tuple):
        message["tool_calls"] = [_with_arguments_as_text(call) for call in calls]
    if is_too_deep(message):
        raise Error(with_hint(f"a message is nested over {DEEPEST_FIELD} levels deep", HINT))
    if SURROGATE.search(json.dumps(_plain(message.get("content")), ensure_ascii=False)):
        # The engine holds only whole characters. With this mark it judges the reply as `scenc score` would.
        message["ill_formed"] = True
    return SURROGATE.sub("\ufffd", json.dumps(_plain(message), ensure_ascii=False))


def model_messages_in(transcript: Iterable[ModelMessage]) -> list[str]:
    """Only the model's own messages are judged. The others are derived again."""
    return [message_json(message) for message in _listed(transcript) if _is_from_model(message)]


def stored(transcript: Iterable[ModelMessage]) -> list[Message]:
    """For a file of responses. The scorer also checks that the user's messages are those of the row."""
    return [
        json.loads(message_json(message))
        if _is_from_model(message)
        else {"role": "user", "content": message["content"]}
        for message in _listed(transcript)
        if _is_from_model(message) or (message["role"] == "user" and isinstance(message.get("content"), str))
    ]


def _listed(transcript: Iterable[ModelMessage]) -> list[Message]:
    return [_as_dict(message) for message in check.listed("transcript", transcript)]


def _is_from_model(message: Message) -> bool:
    return bool(message.get("role", "assistant") == "assistant")


def _as_dict(message: object) -> Message:
    if isinstance(message, str):
        return {"content": message}
    if isinstance(message, Mapping):
        return dict(message)
    if hasattr(message, "model_dump"):
        return dict(message.model_dump(exclude_none=True, warnings=False))
    raise Error(with_hint(f"a message cannot be {describe(message)}", HINT))


def _with_arguments_as_text(call: object) -> object:
    """The API has arguments as JSON text, and transformers has them parsed."""
    if hasattr(call, "model_dump"):
        call = _as_dict(call)
    if not isinstance(call, Mapping) or not isinstance(function := call.get("function"), Mapping):
        return call
    arguments = function.get("arguments")
    if arguments is None or isinstance(arguments, str):
        return call
    return {**call, "function": {**function, "arguments": arguments_text(arguments)}}


def arguments_text(arguments: object) -> str:
    try:
        return UNWRITABLE_ARGUMENTS if is_too_deep(arguments) else json.dumps(arguments, ensure_ascii=False)
    except ValueError:
        return UNWRITABLE_ARGUMENTS
    except TypeError as cause:
        raise Error(with_hint(f"the arguments of a call are not JSON: {cause}", HINT)) from None


def _plain(value: object) -> object:
    """A server may add fields of its own, with numbers that JSON lacks. No verdict depends on those."""
    if isinstance(value, dict):
        return {check.instance("key", key, str, HINT): _plain(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(member) for member in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, int):
        return value if abs(value) < 2**63 else None
    if value is None or isinstance(value, str):
        return value
    raise Error(with_hint(f"a part of a message cannot be {describe(value)}", HINT))

"""Reads the fields of an item, or of its row in a table, as the text that the engine takes."""

import json
from collections.abc import Mapping
from typing import Any

from . import _arguments as check
from ._errors import describe, with_hint
from ._native import Error

# All that judging reads of an item. Tables hold these as JSON text.
JUDGED_FIELDS = ("initial_state", "steps", "expected_state")
# An item has these too, where its reply is not JSON.
REPLY_FIELDS = ("target", "reply_key")
# A conversation needs these too. It lacks `tools` under the delivery "turns".
CONVERSATION_FIELDS = ("preamble", "turns", "tools", "protocol")
# Deeper than any item. Python's JSON writer recurses in C, and could overflow the stack of a small thread.
DEEPEST_FIELD = 128


def is_conversation(item: object) -> bool:
    """One that has lost either field must not pass for a single prompt."""
    return _has_value(item, "turns") or _has_value(item, "protocol")


def opening_messages(item: Mapping[str, Any]) -> list[dict[str, str]]:
    """What the first request holds."""
    if is_conversation(item):
        first_turn = json.loads(field_as_text(item, "turns"))[0]
        return [{"role": "system", "content": item["preamble"]}, {"role": "user", "content": first_turn}]
    if _has_value(item, "messages"):
        messages: list[dict[str, str]] = json.loads(field_as_text(item, "messages"))
        return messages
    return [{"role": "user", "content": field_as_text(item, "prompt")}]


def episode_fields(item: Mapping[str, Any]) -> dict[str, str]:
    """A copy of all that an episode needs, which later changes to the item do not reach."""
    fields = {name: field_as_text(item, name) for name in JUDGED_FIELDS}
    if not is_conversation(item):
        hint = 'judge its one reply with `judge`, or draw it with `deliver="turns"` or `deliver="tools"`'
        raise Error(with_hint("the item is one prompt, and no conversation", hint))
    names = [name for name in CONVERSATION_FIELDS if name != "tools" or _has_value(item, name)]
    fields |= {name: field_as_text(item, name) for name in names}
    if key := reply_key(item):
        fields["reply_key"] = key
    return fields


def reply_key(item: Mapping[str, Any]) -> str | None:
    """A table that mixes forms of reply has a missing value in the rows that ask for JSON."""
    target, key = (item[name] if name in item else None for name in REPLY_FIELDS)
    if isinstance(key, str) and key:
        return check.unicode_text("reply_key", key)
    if isinstance(target, str) and target:
        hint = "keep that field of the item: it holds the words or the options that a reply is held against"
        raise Error(with_hint("the item has a `target`, and no `reply_key`", hint))
    return None


def field_as_text(item: Mapping[str, Any], name: str) -> str:
    hint = "give an item of a dataset or a release, or a row of its table"
    try:
        value = item[name]
    except KeyError:
        raise Error(with_hint(f"the item has no `{name}`", hint)) from None
    except (TypeError, IndexError, ValueError):
        raise Error(with_hint(f"an item cannot be {describe(item)}", hint)) from None
    if isinstance(value, str):
        return check.unicode_text(name, value)
    if is_too_deep(value):
        raise Error(with_hint(f"the item's `{name}` is nested over {DEEPEST_FIELD} levels deep", hint))
    try:
        return json.dumps(value, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as cause:
        raise Error(with_hint(f"the item's `{name}` is not JSON: {cause}", hint)) from None


def is_too_deep(value: object) -> bool:
    level = [value] if isinstance(value, dict | list | tuple) else []
    for _ in range(DEEPEST_FIELD):
        if not level:
            return False
        # By identity, so that a list which holds itself twice does not double each level.
        inner = {
            id(member): member
            for holder in level
            for member in (holder.values() if isinstance(holder, dict) else holder)
            if isinstance(member, (dict, list, tuple))
        }
        level = list(inner.values())
    return True


def _has_value(item: Any, name: str) -> bool:
    """A table that mixes deliveries has None or NaN in the rows that lack a field."""
    try:
        return name in item and isinstance(item[name], str | list | tuple | dict) and len(item[name]) > 0
    except (TypeError, LookupError, ValueError):
        return False

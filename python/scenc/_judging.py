"""Judging replies to items."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

from . import _arguments as check
from . import _native
from ._errors import describe, with_hint
from ._native import Error

# All that judging reads of an item. Tables hold these as JSON text.
JUDGED_FIELDS = ("initial_state", "steps", "expected_state")
# An item has these too, where its reply is not JSON.
REPLY_FIELDS = ("target", "reply_key")
# Deeper than any item. Python's JSON writer recurses in C, and could overflow the stack of a small thread.
DEEPEST_FIELD = 128


@dataclass(frozen=True)
class Result:
    """The judgement of one reply."""

    verdict: Literal["pass", "parse", "schema", "value"]
    reward: float
    """1.0 for a pass. Otherwise 0.0, or the partial reward if that was asked for."""
    step: int | None
    """The first step whose result is wrong, counted from 1, where the contract has a trace."""
    mistakes: list[str] = field(hash=False)
    """The contract's mistakes that give exactly this reply."""
    problem: str | None
    """What is wrong, in words."""
    path: str | None
    """Where in the answer it is wrong."""


class Judge:
    """Judges replies by one contract."""

    def __init__(self, rules: _native.Rules) -> None:
        self._rules = rules

    def judge(self, item: Mapping[str, Any], text: str, read: str = "strict", partial: bool = False) -> Result:
        """Judges a reply: the whole text if `read` is "strict", or its last JSON object if it is "final".

        Where the item asks for text or a letter, "final" takes the last line.
        With `partial`, a wrong reply earns something for the right start of a trace.
        """
        return self.judge_batch([item], [text], read, partial)[0]

    def judge_batch(
        self, items: Iterable[Mapping[str, Any]], texts: Iterable[str], read: str = "strict", partial: bool = False
    ) -> list[Result]:
        """Judges each text as the reply to the item in the same place."""
        read = check.reading(read)
        partial = check.flag("partial", partial)
        items = check.listed("items", items)
        texts = check.listed("texts", texts)
        if len(items) != len(texts):
            message = f"`items` has {len(items)} members, and `texts` has {len(texts)}"
            raise Error(with_hint(message, "give one reply for each item"))
        replies = [_reply(item, text) for item, text in zip(items, texts, strict=True)]
        return [_result(judged, partial) for judged in self._rules.judge(replies, read)]


def judge_of_contract(source: object, edition: object) -> Judge:
    """For rows that carry their contract, and so are judged where there is no suite."""
    return _compiled_judge(check.unicode_text("contract", source), check.integer_within("edition", edition, 1, 255))


@lru_cache(maxsize=32)
def _compiled_judge(source: str, edition: int) -> Judge:
    return Judge(_native.Rules.from_source(source, edition))


def _reply(item: Mapping[str, Any], text: str) -> tuple[str, str, str, str | None, bytes]:
    if not isinstance(text, str):
        raise Error(with_hint(f"a reply cannot be {describe(text)}", "give the model's text as a string"))
    initial_state, steps, expected_state = (_field_as_json(item, name) for name in JUDGED_FIELDS)
    # A lone surrogate is the model's fault and not the caller's, so it must reach the judge.
    return initial_state, steps, expected_state, _reply_key(item), text.encode("utf-8", "surrogatepass")


def _reply_key(item: Mapping[str, Any]) -> str | None:
    """A table that mixes forms of reply has a missing value in the rows that ask for JSON."""
    target, key = (item[name] if name in item else None for name in REPLY_FIELDS)
    if isinstance(key, str) and key:
        return check.unicode_text("reply_key", key)
    if isinstance(target, str) and target:
        hint = "keep that field of the item: it holds the words or the options that a reply is held against"
        raise Error(with_hint("the item has a `target`, and no `reply_key`", hint))
    return None


def _field_as_json(item: Mapping[str, Any], name: str) -> str:
    hint = "give an item of a dataset or a release, or a row of its table"
    try:
        value = item[name]
    except KeyError:
        raise Error(with_hint(f"the item has no `{name}`", hint)) from None
    except (TypeError, IndexError, ValueError):
        raise Error(with_hint(f"an item cannot be {describe(item)}", hint)) from None
    if isinstance(value, str):
        return check.unicode_text(name, value)
    if _is_too_deep(value):
        raise Error(with_hint(f"the item's `{name}` is nested over {DEEPEST_FIELD} levels deep", hint))
    try:
        return json.dumps(value, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as cause:
        raise Error(with_hint(f"the item's `{name}` is not JSON: {cause}", hint)) from None


def _is_too_deep(value: object) -> bool:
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


def _result(judged: dict[str, Any], partial: bool) -> Result:
    if judged["verdict"] == "pass":
        reward = 1.0
    else:
        reward = judged["partial_reward"] if partial else 0.0
    problem = judged["problem"] or None
    return Result(judged["verdict"], reward, judged["step"], judged["mistakes"], problem, judged["path"])

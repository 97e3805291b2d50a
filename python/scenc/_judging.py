"""Judging replies to items, and playing conversations."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeAlias

from . import _arguments as check
from . import _native
from ._episode import Episode
from ._errors import describe, with_hint
from ._items import JUDGED_FIELDS, episode_fields, field_as_text, is_conversation, reply_key
from ._messages import ModelMessage, model_messages_in
from ._native import Error
from ._result import Result, result_of

# The text of a reply to a prompt, or the messages of a conversation.
Response: TypeAlias = str | Iterable[ModelMessage]


class Judge:
    """Judges replies and plays episodes by one contract. Suites, datasets and releases are judges."""

    def __init__(self, rules: _native.Rules) -> None:
        self._rules = rules

    def __reduce__(self) -> tuple[Any, ...]:
        return from_contract, self._rules.source()

    def episode(self, item: Mapping[str, Any], read: str = "strict", partial: bool = False) -> Episode:
        """The item's conversation, ready for the model's first message. `read` and `partial` are as in `judge`."""
        return Episode(self, episode_fields(item), check.reading(read), check.flag("partial", partial))

    def judge(self, item: Mapping[str, Any], text: Response, read: str = "strict", partial: bool = False) -> Result:
        """Judges a reply: the whole text if `read` is "strict", or its last JSON object if it is "final".

        Where the item asks for text or a letter, "final" takes the last line.
        Where it is a conversation, give the list of its messages. The model's are played again, and the rest ignored.
        With `partial`, a wrong reply earns something for the right start of a trace.
        """
        return self.judge_batch([item], [text], read, partial)[0]

    def judge_batch(
        self, items: Iterable[Mapping[str, Any]], texts: Iterable[Response], read: str = "strict", partial: bool = False
    ) -> list[Result]:
        """Judges each text as the reply to the item in the same place."""
        read = check.reading(read)
        partial = check.flag("partial", partial)
        items = check.listed("items", items)
        texts = check.listed("texts", texts)
        if len(items) != len(texts):
            message = f"`items` has {len(items)} members, and `texts` has {len(texts)}"
            raise Error(with_hint(message, "give one reply for each item"))
        pairs = [(item, text, is_conversation(item)) for item, text in zip(items, texts, strict=True)]
        replies = [_reply(item, text) for item, text, is_played in pairs if not is_played]
        judged_replies = iter(self._rules.judge(replies, read))
        return [
            result_of(self._replayed(item, text, read) if is_played else next(judged_replies), partial)
            for item, text, is_played in pairs
        ]

    def _replayed(self, item: Mapping[str, Any], transcript: Response, read: str) -> dict[str, Any]:
        if isinstance(transcript, str):
            hint = "give the list of its messages, or play it with `episode(item)`"
            raise Error(with_hint("the item is a conversation, which one text cannot answer", hint))
        engine = self._rules.episode(episode_fields(item), read)
        engine.step(model_messages_in(transcript))
        return engine.diagnosis()


def from_contract(source: str, edition: int) -> Judge:
    """A judge from the text of a contract alone, such as a release's `contract.scn`."""
    return _compiled_judge(check.unicode_text("contract", source), check.integer_within("edition", edition, 1, 255))


@lru_cache(maxsize=32)
def _compiled_judge(source: str, edition: int) -> Judge:
    return Judge(_native.Rules.from_source(source, edition))


def _reply(item: Mapping[str, Any], text: Response) -> tuple[str, str, str, str | None, bytes]:
    if not isinstance(text, str):
        raise Error(with_hint(f"a reply cannot be {describe(text)}", "give the model's text as a string"))
    initial_state, steps, expected_state = (field_as_text(item, name) for name in JUDGED_FIELDS)
    # A lone surrogate is the model's fault and not the caller's, so it must reach the judge.
    return initial_state, steps, expected_state, reply_key(item), text.encode("utf-8", "surrogatepass")

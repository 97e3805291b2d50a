"""A conversation that is played one message at a time, with no server."""

import json
from collections.abc import Sequence
from typing import Any, Protocol

from . import _native
from ._errors import with_hint
from ._messages import Message, ModelMessage, message_json
from ._native import Error
from ._result import Result, result_of


class _Judge(Protocol):
    """What an episode needs of a `Judge`. It keeps the judge and not just the rules, since only a judge pickles."""

    _rules: _native.Rules


class Episode:
    """The user's and the tools' side of one conversation. `data.episode(item)` makes one.

    Messages and tools are dicts in the form of the chat completions API. Each access gives a fresh copy.
    """

    def __init__(
        self, judge: _Judge, fields: dict[str, str], read: str, partial: bool, said: Sequence[str] = ()
    ) -> None:
        self._judge = judge
        self._fields = fields
        self._read = read
        self._partial = partial
        self._replay(said)

    def __reduce__(self) -> tuple[Any, ...]:
        # The same messages always lead to the same state.
        return Episode, (self._judge, self._fields, self._read, self._partial, tuple(self._said))

    def __repr__(self) -> str:
        result = self.result
        return f"<scenc.Episode: {len(self.messages)} messages, {result.verdict if result else 'under way'}>"

    def reset(self) -> list[Message]:
        """Goes back to the start, and gives the opening messages."""
        self._replay(())
        return self.messages

    def step(self, message: ModelMessage) -> list[Message]:
        """Takes the model's message: a text, a dict, or the `openai` package's object.

        Gives what follows it: the results of its calls, or the user's next message, or nothing at the end.
        """
        said = message_json(message)
        if self.is_over:
            raise Error(with_hint("the episode is over", "read its `result`, or call `reset()` to play it again"))
        following = self._engine.step([said])
        self._said.append(said)
        return _parsed(following)

    @property
    def messages(self) -> list[Message]:
        """The whole conversation so far, to send to the model."""
        return _parsed(self._engine.messages())

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The request's `tools`. It is empty unless the delivery is "tools"."""
        return _parsed(self._engine.tools())

    @property
    def transcript(self) -> list[Message]:
        """What to store, and give to `judge` or `score`. Unlike `messages`, it keeps broken calls as they came."""
        return _parsed(self._engine.transcript())

    @property
    def is_over(self) -> bool:
        return self._engine.is_over()

    @property
    def result(self) -> Result | None:
        """None until the episode is over."""
        return result_of(self._engine.diagnosis(), self._partial) if self.is_over else None

    def _replay(self, said: Sequence[str]) -> None:
        self._engine = self._judge._rules.episode(self._fields, self._read)
        self._said = list(said)
        if said:
            self._engine.step(self._said)


def _parsed(text: str) -> list[dict[str, Any]]:
    members: list[dict[str, Any]] = json.loads(text)
    return members

"""A dataset, a reward function and environments for TRL's `GRPOTrainer`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial as bound
from typing import Any

from . import _arguments as check
from . import _parquet
from ._dataset import Dataset
from ._errors import describe, needing_extra, with_hint
from ._items import CONVERSATION_FIELDS, JUDGED_FIELDS, REPLY_FIELDS, is_conversation, opening_messages
from ._judging import Response
from ._native import Error
from ._release import Release
from ._rows import Item, Rows, check_rows
from ._suite import Suite
from ._trl_environment import HOW_TO_REPLY, Environment, new_environment

__all__ = ["Reward", "dataset", "environment_factory"]


def dataset(data: Dataset | Release, *, chat: bool = True) -> Any:
    """A `datasets.Dataset` with `prompt` and the columns that `Reward` reads, or an `IterableDataset` if endless.

    With `chat`, a prompt is a list of messages, to which TRL applies the model's chat template. Otherwise it is text.
    """
    rows = check_rows("data", data)
    chat = check.flag("chat", chat)
    if not chat and {"turns", "messages"} & set(rows._columns()):
        raise Error(with_hint("these items have several messages, which plain text cannot hold", "leave `chat` on"))
    with needing_extra("trl"):
        import datasets
    text = datasets.Value("string")
    prompt = [{"role": text, "content": text}] if chat else text
    columns = ["suite", *_copied_columns(rows), *(["environment"] if rows._is_conversation() else [])]
    features = datasets.Features({"prompt": prompt, **dict.fromkeys(columns, text)})
    if isinstance(rows, Dataset) and rows._size is None:
        return datasets.IterableDataset.from_generator(_examples, features, gen_kwargs={"rows": rows, "chat": chat})
    return datasets.Dataset(_parquet.table(_examples(rows, chat), features.arrow_schema))


def environment_factory(data: Dataset | Release, *, how_to_reply: str = HOW_TO_REPLY) -> dict[str, Callable[[], Any]]:
    """The trainer's `environment_factory` for conversations, with an entry for each language. Join several with `|`.

    TRL stops at the first message that calls no tool. So the model gets one more tool, `reply`, whose result is the
    user's next message. `how_to_reply` tells it so, with `{tool}` standing for that tool's name.
    """
    rows = check_rows("data", data)
    how_to_reply = check.label("how_to_reply", how_to_reply)
    if not rows._is_conversation():
        hint = 'they need no environment; for conversations, give `deliver="turns"` or `deliver="tools"`'
        raise Error(with_hint("these items are single prompts", hint))
    return {
        _environment_name(rows, item): bound(new_environment, rows, item.get("tools", "[]"), how_to_reply)
        for item in rows._one_in_each_language()
    }


class Reward:
    """A reward function for the rows of `dataset`. It pickles, and TRL logs it as `scenc_` and the suite's name."""

    def __init__(self, source: Suite | Dataset | Release, *, read: str = "final", partial: bool = False) -> None:
        if not isinstance(source, Suite | Rows):
            raise check.wrong("source", source, "give a suite, a dataset or a release")
        self._source = source
        self._suite_name = source.name if isinstance(source, Suite) else source._suite_name
        self._read = check.reading(read)
        self._partial = check.flag("partial", partial)
        self.__name__ = "scenc_" + self._suite_name.replace("-", "_")

    def __call__(self, prompts: object = None, completions: Sequence[Any] = (), **columns: Any) -> list[float | None]:
        """A row of another suite or task gets `None`, which TRL takes for "this function does not apply"."""
        completions = check.listed("completions", completions)
        count = len(completions)
        suites = _column(columns, "suite", count) if "suite" in columns else [self._suite_name] * count
        fields = {name: _column(columns, name, count) for name in JUDGED_FIELDS}
        optional = [name for name in (*REPLY_FIELDS, *CONVERSATION_FIELDS) if name in columns]
        fields |= {name: _column(columns, name, count) for name in optional}
        environments = _column(columns, "environments", count) if "environments" in columns else [None] * count

        own_rows = [row for row in range(count) if suites[row] == self._suite_name]
        items = [{name: column[row] for name, column in fields.items()} for row in own_rows]
        responses = [
            _transcript(environments[row], completions[row]) if is_conversation(item) else _reply_text(completions[row])
            for row, item in zip(own_rows, items, strict=True)
        ]
        results = self._source.judge_batch(items, responses, self._read, self._partial)

        rewards: list[float | None] = [None] * count
        for row, result in zip(own_rows, results, strict=True):
            rewards[row] = result.reward
        return rewards


def _examples(rows: Rows, chat: bool) -> Iterator[Item]:
    copied = _copied_columns(rows)
    for item in rows._items(as_text=True):
        prompt = opening_messages(item) if chat else item["prompt"]
        example = {"prompt": prompt, "suite": rows._suite_name, **{name: item[name] for name in copied}}
        if "turns" in item:
            example["environment"] = _environment_name(rows, item)
        yield example


def _copied_columns(rows: Rows) -> list[str]:
    played = [name for name in rows._columns() if name in CONVERSATION_FIELDS] if rows._is_conversation() else []
    return ["id", *JUDGED_FIELDS, *rows._reply_fields(), *played]


def _environment_name(rows: Rows, item: Item) -> str:
    """TRL takes a row's tools from the environment that it names, and their descriptions differ by language."""
    return f"{rows._suite_name}/{'tools' if 'tools' in item else 'turns'}/{item['instruction_language']}"


def _transcript(environment: object, completion: object) -> Response:
    if not isinstance(environment, Environment):
        hint = "give the trainer `environment_factory=scenc.trl.environment_factory(data)`"
        raise Error(with_hint("the row is a conversation, and no environment has played it", hint))
    # The environment has heard the calls, but not a last message without any.
    last = completion[-1] if isinstance(completion, list | tuple) and completion else completion
    is_unheard = not isinstance(last, Mapping) or (last.get("role") != "tool" and not last.get("tool_calls"))
    return [*environment.episode.transcript, *([_reply_text(completion)] if is_unheard else [])]


def _column(columns: Mapping[str, Any], name: str, count: int) -> list[Any]:
    if name not in columns:
        hint = "make the dataset with `scenc.trl.dataset()`, and leave `remove_unused_columns` off"
        raise Error(with_hint(f"the reward function was given no column `{name}`", hint))
    column = check.listed(name, columns[name])
    if len(column) != count:
        message = f"`{name}` has {len(column)} members, and `completions` has {count}"
        raise Error(with_hint(message, "give one value for each completion"))
    return column


def _reply_text(completion: object) -> str:
    """Of a conversation, only the model's last message counts: a tool's output is not its answer."""
    if isinstance(completion, str):
        return completion
    if not isinstance(completion, list | tuple) or not all(isinstance(one, Mapping) for one in completion):
        raise Error(with_hint(f"a completion cannot be {describe(completion)}", "give text or a list of messages"))
    own_messages = [message for message in completion if message.get("role", "assistant") == "assistant"]
    content = own_messages[-1].get("content") if own_messages else None
    if content is None:
        return ""
    if isinstance(content, list):
        parts = [part.get("text") for part in content if isinstance(part, Mapping) and part.get("type") == "text"]
        return "".join(part for part in parts if isinstance(part, str))
    return check.instance("content", content, str, "give text or a list of parts")

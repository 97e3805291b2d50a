"""A dataset and a reward function for TRL's `GRPOTrainer`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from . import _arguments as check
from . import _parquet
from ._dataset import Dataset
from ._errors import describe, needing_extra, with_hint
from ._judging import JUDGED_FIELDS, REPLY_FIELDS
from ._native import Error
from ._release import Release
from ._rows import Item, Rows, check_rows
from ._suite import Suite

__all__ = ["Reward", "dataset"]

_COPIED_COLUMNS = ("id", *JUDGED_FIELDS)


def dataset(data: Dataset | Release, *, chat: bool = True) -> Any:
    """A `datasets.Dataset` with `prompt` and the columns that `Reward` reads, or an `IterableDataset` if endless.

    With `chat`, a prompt is one user message, to which TRL applies the model's chat template. Otherwise it is text.
    """
    rows = check_rows("data", data)
    chat = check.flag("chat", chat)
    with needing_extra("trl"):
        import datasets
    text = datasets.Value("string")
    prompt = [{"role": text, "content": text}] if chat else text
    copied = [*_COPIED_COLUMNS, *rows._reply_fields()]
    features = datasets.Features({"prompt": prompt, "suite": text, **dict.fromkeys(copied, text)})
    if isinstance(rows, Dataset) and rows._size is None:
        return datasets.IterableDataset.from_generator(_examples, features, gen_kwargs={"rows": rows, "chat": chat})
    return datasets.Dataset(_parquet.table(_examples(rows, chat), features.arrow_schema))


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
        fields |= {name: _column(columns, name, count) for name in REPLY_FIELDS if name in columns}

        own_rows = [row for row in range(count) if suites[row] == self._suite_name]
        items = [{name: column[row] for name, column in fields.items()} for row in own_rows]
        texts = [_reply_text(completions[row]) for row in own_rows]
        results = self._source.judge_batch(items, texts, self._read, self._partial)

        rewards: list[float | None] = [None] * count
        for row, result in zip(own_rows, results, strict=True):
            rewards[row] = result.reward
        return rewards


def _examples(rows: Rows, chat: bool) -> Iterator[Item]:
    copied = [*_COPIED_COLUMNS, *rows._reply_fields()]
    for item in rows._items(as_text=True):
        prompt = [{"role": "user", "content": item["prompt"]}] if chat else item["prompt"]
        yield {"prompt": prompt, "suite": rows._suite_name, **{name: item[name] for name in copied}}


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

"""Parquet files and a reward function for verl. Each row carries its contract, so a worker needs no suite."""

from collections.abc import Iterator, Mapping
from typing import Any

# verl can load this file by its path, outside the package, so these imports are absolute.
from scenc import Dataset, Error, Release, _parquet, from_contract
from scenc import _arguments as check
from scenc._errors import with_hint
from scenc._items import opening_messages
from scenc._rows import Item, Rows, check_rows

__all__ = ["compute_score", "to_parquet"]

_JUDGED_INFO = ("initial_state", "steps", "contract", "edition")


def to_parquet(data: Dataset | Release, path: check.Path) -> None:
    """Writes a file for verl's `data.train_files` or `data.val_files`."""
    rows = check_rows("data", data)
    rows._require_prompts("verl")
    items = rows._table_rows()
    _parquet.write_path(_records(rows, items), _schema(_reply_info(rows)), path)


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: Mapping[str, Any] | None = None,
    *,
    read: str = "final",
    partial: bool = False,
    **_others: object,
) -> float:
    """The reward of a reply to a row of `to_parquet`. verl's `reward_kwargs` can set `read` and `partial`."""
    if not isinstance(extra_info, Mapping) or any(extra_info.get(key) is None for key in _JUDGED_INFO):
        hint = "write the rows with `scenc.verl.to_parquet()`, and score those of other sources with their own function"
        raise Error(with_hint("`extra_info` does not hold a contract, an edition, an initial state and steps", hint))
    judge = from_contract(extra_info["contract"], extra_info["edition"])
    item = {**extra_info, "expected_state": extra_info.get("expected_state") or ground_truth}
    return judge.judge(item, solution_str, read, partial).reward


def _reply_info(rows: Rows) -> list[str]:
    """Where replies are not JSON, the ground truth is the target, so the answer itself goes beside it."""
    return ["expected_state", "reply_key"] if rows._reply_fields() else []


def _schema(reply_info: list[str]) -> Any:
    arrow = _parquet.import_arrow("verl")
    text = arrow.string()
    number = arrow.int64()
    extra_info = {
        "index": number,
        "id": text,
        "initial_state": text,
        "steps": text,
        "contract": text,
        "edition": number,
        **dict.fromkeys(reply_info, text),
    }
    return arrow.schema(
        {
            "data_source": text,
            "prompt": arrow.list_(arrow.struct({"role": text, "content": text})),
            "reward_model": arrow.struct({"style": text, "ground_truth": text}),
            "extra_info": arrow.struct(extra_info),
        }
    )


def _records(rows: Rows, items: Iterator[Item]) -> Iterator[Item]:
    contract, edition = rows._rules.source()
    reply_info = _reply_info(rows)
    for index, item in enumerate(items):
        yield {
            "data_source": f"scenc/{rows._suite_name}",
            "prompt": opening_messages(item),
            "reward_model": {"style": "rule", "ground_truth": item.get("target", item["expected_state"])},
            "extra_info": {
                "index": index,
                "id": item["id"],
                "initial_state": item["initial_state"],
                "steps": item["steps"],
                "contract": contract,
                "edition": edition,
                **{name: item[name] for name in reply_info},
            },
        }

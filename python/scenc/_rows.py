"""What a dataset and a release share: items that can be iterated, judged and made into tables."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, TypeAlias

from . import _arguments as check
from . import _native, _parquet
from ._errors import needing_extra, with_hint
from ._items import REPLY_FIELDS
from ._judging import Judge
from ._native import Error

Item: TypeAlias = dict[str, Any]

LARGEST_FETCH = 16


def fetch_sizes() -> Iterator[int]:
    """Starts small, so that the first item comes at once, and grows, so that calls cost little."""
    size = 1
    while True:
        yield size
        size = min(2 * size, LARGEST_FETCH)


class Rows(Judge, ABC):
    def __init__(self, rules: _native.Rules, suite_name: str) -> None:
        super().__init__(rules)
        self._suite_name = suite_name

    @abstractmethod
    def _items(self, as_text: bool) -> Iterator[Item]:
        """With `as_text`, the structured fields are JSON text, so every value is a string."""

    @abstractmethod
    def _one_in_each_language(self) -> list[Item]:
        """As text."""

    def _columns(self) -> list[str]:
        return list(next(iter(self._one_in_each_language()), {}))

    def _reply_fields(self) -> list[str]:
        """There are none where replies are JSON."""
        return [name for name in self._columns() if name in REPLY_FIELDS]

    def _is_conversation(self) -> bool:
        return "turns" in self._columns()

    def _require_prompts(self, adapter: str) -> None:
        if self._is_conversation():
            hint = 'draw or build the items with `deliver="prompt"`, or play them with `episode(item)`'
            raise Error(with_hint(f"the adapter for {adapter} cannot play conversations", hint))

    def _table_rows(self) -> Iterator[Item]:
        return self._items(as_text=True)

    def __iter__(self) -> Iterator[Item]:
        return self._items(as_text=False)

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` of strings. Structured fields, such as states, steps and turns, are JSON text."""
        rows = self._table_rows()
        return _parquet.table(rows, _parquet.string_schema(self._columns()))

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame` with the columns of `to_arrow`."""
        rows = self._table_rows()
        with needing_extra("pandas"):
            import pandas
        return pandas.DataFrame(list(rows), columns=self._columns(), dtype=str)

    def to_datasets(self) -> Any:
        """A `datasets.Dataset` in memory, with the columns of `to_arrow`."""
        with needing_extra("datasets"):
            import datasets
        return datasets.Dataset(self.to_arrow())

    def to_parquet(self, path: check.Path) -> None:
        """Streams the columns of `to_arrow` to a file, which appears only once it is whole."""
        rows = self._table_rows()
        _parquet.write_path(rows, _parquet.string_schema(self._columns()), path)


def check_rows(name: str, value: object) -> Rows:
    if not isinstance(value, Rows):
        raise check.wrong(name, value, "give what `suite.dataset()` or `scenc.open_release()` returns")
    return value

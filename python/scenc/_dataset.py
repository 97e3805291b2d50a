"""Problems on demand."""

import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Any, Protocol, SupportsIndex, overload

from . import _arguments as check
from . import _native, _partitions
from ._errors import EndlessError, OutOfRangeError, describe, with_hint
from ._native import Error
from ._native import Rules as NativeRules
from ._native import Suite as NativeSuite
from ._rows import LARGEST_FETCH, Item, Rows, fetch_sizes

# The engine counts items in 64 bits.
ENDLESS_STOP = 2**64
DEFAULT_ROWS_PER_FILE = 10_000


class _Suite(Protocol):
    """What a dataset needs of the `Suite` that makes it."""

    _rules: NativeRules
    _native: NativeSuite

    @property
    def name(self) -> str: ...


@lru_cache(maxsize=32)
def _planned(suite: _native.Suite, drawing: str, language: str, split: str) -> _native.Dataset:
    """Planning draws a sample to balance the answers by, which a worker should not repeat for each task."""
    return suite.dataset(drawing, language, split)


class Dataset(Rows):
    """Items that are drawn when they are asked for. `Suite.dataset` makes one."""

    def __init__(self, suite: _Suite, size: int | None, drawing: str, language: str, split: str) -> None:
        super().__init__(suite._rules, suite.name)
        self._suite = suite
        self._size = size
        self._stop = ENDLESS_STOP if size is None else size
        self._plan = (drawing, language, split)
        self._native = _planned(suite._native, *self._plan)
        # Under the index that would come next: the items drawn ahead, and how many were drawn together.
        self._ahead: dict[int, tuple[_native.Batch, int]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Dataset, (self._suite, self._size, *self._plan)

    def __repr__(self) -> str:
        drawing, language, split = self._plan
        size = "endless" if self._size is None else f"{self._size} items"
        return f"<scenc.Dataset {self._suite_name}: {size}, {language}, {split}, {drawing}>"

    def __len__(self) -> int:
        return self._finite_size("has no length")

    def __bool__(self) -> bool:
        return self._size != 0

    @overload
    def __getitem__(self, index: SupportsIndex) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Item | list[Item]:
        # A training loop takes this path for every item.
        if type(index) is int and 0 <= index < self._stop:
            return self._item(index)
        if isinstance(index, slice):
            return self.batch(self._indices_of(index))
        return self.batch([index])[0]

    def batch(self, indices: Iterable[SupportsIndex]) -> list[Item]:
        """The items at these indices, drawn in one call that releases the GIL."""
        positions = [self._position(index) for index in check.listed("indices", indices)]
        return list(self._native.items(positions, False))

    # PyTorch's `DataLoader` fetches a batch by this name.
    __getitems__ = batch

    def to_parquet(self, path: check.Path, *, client: Any = None, rows_per_file: int | None = None) -> None:
        """Streams the columns of `to_arrow` to a file, which appears only once it is whole.

        With `rows_per_file` or a Dask `client`, `path` is a new or empty folder, and gets numbered files.
        The client's workers draw and write them.
        """
        if client is None and rows_per_file is None:
            super().to_parquet(path)
            return
        if rows_per_file is None:
            rows_per_file = DEFAULT_ROWS_PER_FILE
        rows_per_file = check.integer_within("rows_per_file", rows_per_file, 1, sys.maxsize)
        size = self._finite_size("does not fit in a table")
        rows_at = partial(self._items_between, as_text=True)
        _partitions.write_folder(rows_at, self._columns(), size, path, rows_per_file, client)

    def _item(self, index: int) -> Item:
        """Items come faster together, so it draws ahead while the indices come in order."""
        # Only one thread can pop a batch.
        batch, count = self._ahead.pop(index, (None, 0))
        if not batch:
            count = min(2 * count or 1, LARGEST_FETCH, self._stop - index)
            try:
                batch = self._native.items(list(range(index, index + count)), False)
            except Error:
                if count == 1:
                    raise
                # The fault may be that of a later item.
                batch, count = self._native.items([index], False), 0
        item = next(batch)
        self._ahead = {index + 1: (batch, count)}
        return item

    def _items(self, as_text: bool) -> Iterator[Item]:
        return self._items_between(range(self._stop), as_text)

    def _items_between(self, indices: range, as_text: bool) -> Iterator[Item]:
        for count in fetch_sizes():
            if not indices:
                return
            yield from self._native.items(list(indices[:count]), as_text)
            indices = indices[count:]

    def _table_rows(self) -> Iterator[Item]:
        self._finite_size("does not fit in a table")
        return super()._table_rows()

    def _one_in_each_language(self) -> list[Item]:
        return list(self._native.items([0], True))

    def _finite_size(self, complaint: str) -> int:
        if self._size is None:
            raise EndlessError(with_hint(f"an endless dataset {complaint}", "give `size` to `suite.dataset()`"))
        return self._size

    def _position(self, index: SupportsIndex) -> int:
        number = check.integer("index", index)
        position = number + self._size if number < 0 and self._size is not None else number
        if 0 <= position < self._stop:
            return position
        if self._size is None:
            hint = "the indices of an endless dataset run from 0 to 2**64 - 1"
        else:
            hint = f"the dataset has {self._size} items"
        raise OutOfRangeError(with_hint(f"the index is out of range: it is {describe(number)}", hint))

    def _indices_of(self, part: slice) -> range:
        start, stop, step = (
            None if bound is None else check.integer("index", bound) for bound in (part.start, part.stop, part.step)
        )
        if step == 0:
            raise Error(with_hint("the step of a slice cannot be `0`", "leave it out to take every item"))
        if self._size is None:
            far_end = start if step is not None and step < 0 else stop
            if far_end is None or min(start or 0, stop or 0) < 0:
                hint = "give both bounds from the start, as in `data[0:100]`"
                raise EndlessError(with_hint("an endless dataset has no end to slice from", hint))
        return range(self._stop)[start:stop:step]

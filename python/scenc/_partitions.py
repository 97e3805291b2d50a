"""A folder of Parquet files, written by this process or by the workers of a Dask client."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

from . import _arguments as check
from . import _parquet
from ._errors import with_hint
from ._native import Error
from ._rows import Item

# Gives the rows at some indices. It is sent to the workers, so it must pickle.
RowSource: TypeAlias = Callable[[range], Iterator[Item]]

# Five digits number them all, so their names sort in order.
MOST_FILES = 100_000
# Readers skip a name that starts with a dot.
STAGING_FOLDER = ".unfinished"


def write_folder(
    rows_at: RowSource, columns: list[str], size: int, path: check.Path, rows_per_file: int, client: Any
) -> None:
    """The files are staged until all are written, so that some of them are never taken for the whole."""
    if client is not None and not all(hasattr(client, method) for method in ("map", "gather", "cancel")):
        raise check.wrong("client", client, "give a `dask.distributed.Client`")
    if getattr(client, "asynchronous", False):
        raise Error(with_hint("`client` is asynchronous", "give one that was made without `asynchronous=True`"))
    parts = _parts(size, rows_per_file)
    _parquet.import_arrow("parquet" if client is None else "dask")
    file_system, folder = _parquet.locate(path)
    staging = f"{folder.rstrip('/')}/{STAGING_FOLDER}"
    names = [f"part-{number:05}.parquet" for number in range(len(parts))]
    write_part = partial(_write_part, rows_at, columns, file_system, staging)

    with _parquet.writing(folder):
        _require_empty(file_system, folder)
        file_system.create_dir(staging)
        try:
            if client is None:
                for name, indices in zip(names, parts, strict=True):
                    write_part(name, indices)
            else:
                _run_on_workers(client, write_part, names, parts)
            for name in names:
                file_system.move(f"{staging}/{name}", f"{folder.rstrip('/')}/{name}")
        finally:
            with suppress(OSError):
                file_system.delete_dir(staging)


def _parts(size: int, rows_per_file: int) -> list[range]:
    if size > MOST_FILES * rows_per_file:
        raise Error(with_hint(f"{size:,} rows would make over {MOST_FILES:,} files", "raise `rows_per_file`"))
    # An empty dataset still gets a file, which holds its schema.
    starts = range(0, max(size, 1), rows_per_file)
    return [range(start, min(start + rows_per_file, size)) for start in starts]


def _require_empty(file_system: Any, folder: str) -> None:
    file_systems = _parquet.import_arrow().fs
    kind = file_system.get_file_info(folder).type
    if kind == file_systems.FileType.NotFound:
        return
    if kind != file_systems.FileType.Directory or file_system.get_file_info(file_systems.FileSelector(folder)):
        hint = "name a new folder, since a reader would mix old files with the new"
        raise Error(with_hint(f"`{folder}` exists, and is not an empty folder", hint))


def _run_on_workers(
    client: Any, write_part: Callable[[str, range], None], names: list[str], parts: list[range]
) -> None:
    # Dask would take a pure task for done if the same one ran before, though its file may be gone.
    futures = client.map(write_part, names, parts, pure=False)
    try:
        client.gather(futures)
    except BaseException:
        client.cancel(futures)
        raise


def _write_part(
    rows_at: RowSource, columns: list[str], file_system: Any, staging: str, name: str, indices: range
) -> None:
    if file_system.get_file_info(staging).type == _parquet.import_arrow().fs.FileType.NotFound:
        hint = "write to a shared file system, or to the URL of an object store"
        raise Error(with_hint(f"a worker cannot see `{staging}`", hint))
    _parquet.write_file(rows_at(indices), _parquet.string_schema(columns), file_system, f"{staging}/{name}")

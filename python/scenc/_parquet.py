"""Arrow tables and Parquet files. The schema is always given, since a guessed one would change values."""

import os
import posixpath
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from . import _arguments as check
from ._errors import needing_extra, with_hint
from ._native import Error

# Rows differ in length a thousandfold, so a row group is bounded by its text and not by a count.
GROUP_CHARACTERS = 16_000_000


def import_arrow(extra: str = "parquet") -> Any:
    with needing_extra(extra):
        import pyarrow
        import pyarrow.fs
        import pyarrow.parquet
    return pyarrow


def string_schema(columns: Iterable[str]) -> Any:
    arrow = import_arrow()
    return arrow.schema([(column, arrow.string()) for column in columns])


def table(rows: Iterable[Mapping[str, Any]], schema: Any) -> Any:
    groups = list(_row_groups(rows, schema))
    return import_arrow().concat_tables(groups) if groups else schema.empty_table()


def locate(path: check.Path) -> tuple[Any, str]:
    """The file system of a path or URL, and the absolute path within it."""
    text = check.path("path", path)
    file_systems = import_arrow().fs
    if "://" not in text:
        return file_systems.LocalFileSystem(), os.path.realpath(text).replace(os.sep, "/")
    with writing(text):
        file_system, inner_path = file_systems.FileSystem.from_uri(text)
    return file_system, inner_path


def write_path(rows: Iterable[Mapping[str, Any]], schema: Any, path: check.Path) -> None:
    file_system, file = locate(path)
    # An object store has no folders to make.
    if file_system.type_name == "local":
        with writing(file):
            file_system.create_dir(posixpath.dirname(file))
    write_file(rows, schema, file_system, file)


def write_file(rows: Iterable[Mapping[str, Any]], schema: Any, file_system: Any, path: str) -> None:
    """Writes under another name and then renames, so that a failure leaves an earlier file as it was."""
    arrow = import_arrow()
    folder = posixpath.dirname(path)
    unfinished = posixpath.join(folder, f".scenc-{uuid.uuid4().hex}.tmp")
    with writing(path):
        if file_system.get_file_info(path).type not in (arrow.fs.FileType.NotFound, arrow.fs.FileType.File):
            raise Error(with_hint(f"`{path}` exists, and is not a file", "name the Parquet file itself"))
        try:
            with arrow.parquet.ParquetWriter(unfinished, schema, filesystem=file_system, compression="zstd") as writer:
                for group in _row_groups(rows, schema):
                    writer.write_table(group)
            file_system.move(unfinished, path)
        except BaseException:
            with suppress(OSError):
                file_system.delete_file(unfinished)
            raise


@contextmanager
def writing(path: str) -> Iterator[None]:
    try:
        yield
    except (OSError, import_arrow().ArrowException) as cause:
        raise Error(f"cannot write `{path}`: {cause}") from cause


def _row_groups(rows: Iterable[Mapping[str, Any]], schema: Any) -> Iterator[Any]:
    arrow = import_arrow()
    group = []
    characters = 0
    for row in rows:
        group.append(row)
        characters += _characters(row)
        if characters >= GROUP_CHARACTERS:
            yield arrow.Table.from_pylist(group, schema)
            group = []
            characters = 0
    if group:
        yield arrow.Table.from_pylist(group, schema)


def _characters(value: object) -> int:
    if isinstance(value, str):
        return len(value)
    if isinstance(value, dict):
        return sum(map(_characters, value.values()))
    if isinstance(value, list):
        return sum(map(_characters, value))
    return 0

"""Checks of arguments, so that the engine gets only values that it can take."""

import operator
import os
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from ._errors import describe, with_hint
from ._native import Error

Path: TypeAlias = str | os.PathLike[str]
T = TypeVar("T")

# A batch this long would fill most machines. The limit turns an endless iterator into an error.
LONGEST_BATCH = 10_000_000


def wrong(name: str, value: object, hint: str) -> Error:
    return Error(with_hint(f"`{name}` cannot be {describe(value)}", hint))


def integer(name: str, value: Any) -> int:
    """Takes NumPy's integers too, but no `bool`."""
    if not isinstance(value, bool):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise wrong(name, value, "give a whole number")


def integer_within(name: str, value: object, lowest: int, highest: int) -> int:
    number = integer(name, value)
    if not lowest <= number <= highest:
        raise wrong(name, number, f"give a whole number from {lowest} to {highest}")
    return number


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise wrong(name, value, "give `True` or `False`")
    return value


def unicode_text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong(name, value, "give a string")
    try:
        value.encode()
    except UnicodeEncodeError as cause:
        message = f"`{name}` has a lone surrogate at character {cause.start}"
        raise Error(with_hint(message, "give text that can be written as UTF-8")) from None
    return value


def label(name: str, value: object) -> str:
    """A name or a path."""
    text = unicode_text(name, value)
    if not text or "\0" in text:
        raise wrong(name, text, "give a string that is not empty and has no NUL character")
    return text


def choice(name: str, value: object, choices: list[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(f"`{one}`" for one in choices)
        raise wrong(name, value, f"expected one of {listed}")
    return value


def reading(value: object) -> str:
    return choice("read", value, ["strict", "final"])


def path(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise wrong(name, value, "give a string or a `pathlib.Path`")
    return label(name, os.fsdecode(value))


def instance(name: str, value: Any, kind: type[T], hint: str) -> T:
    if not isinstance(value, kind):
        raise wrong(name, value, hint)
    return value


def listed(name: str, values: Iterable[T]) -> list[T]:
    """Refuses a string or a mapping, which would be taken apart into letters or keys."""
    if isinstance(values, str | bytes | Mapping):
        raise wrong(name, values, "give a list")
    try:
        iterator = iter(values)
    except TypeError:
        raise wrong(name, values, "give a list") from None
    members = list(islice(iterator, LONGEST_BATCH + 1))
    if len(members) > LONGEST_BATCH:
        raise Error(with_hint(f"`{name}` has over {LONGEST_BATCH:,} members", "work in smaller batches"))
    return members

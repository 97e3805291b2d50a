"""Errors and warnings. Every error is a `scenc.Error`, and some are also what a protocol of Python expects."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ._native import Error

LONGEST_QUOTED_TEXT = 60
LARGEST_QUOTED_NUMBER = 10**50


class ScencWarning(UserWarning):
    """What the `scenc` command would print after `warning:`."""


class OutOfRangeError(Error, IndexError):
    """An index is outside a dataset."""


class EndlessError(Error, TypeError):
    """An endless dataset was asked for its length."""


class MissingLibraryError(Error, ImportError):
    """An optional library is not installed."""


def with_hint(message: str, hint: str) -> str:
    return f"{message}\nhelp: {hint}"


def describe(value: object) -> str:
    """Names a wrong argument briefly. The `repr` of just anything may be huge, or may itself fail."""
    if isinstance(value, str):
        ellipsis = "…" if len(value) > LONGEST_QUOTED_TEXT else ""
        return f"`{value[:LONGEST_QUOTED_TEXT]!r}{ellipsis}`"
    if isinstance(value, int) and abs(value) > LARGEST_QUOTED_NUMBER:
        return "a number of over 50 digits"
    if value is None or isinstance(value, int | float):
        return f"`{value}`"
    return f"of type `{type(value).__name__}`"


def warn_caller(messages: Iterable[str]) -> None:
    """Call this straight from a public function, so that each warning points at the user's line."""
    for message in messages:
        warnings.warn(message, ScencWarning, stacklevel=3)


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Wraps the import of an optional library."""
    try:
        yield
    except ImportError as cause:
        hint = f'install scenc with its `{extra}` extra: `pip install ".[{extra}]"` in a clone'
        raise MissingLibraryError(with_hint(f"an optional library cannot be imported: {cause}", hint)) from cause

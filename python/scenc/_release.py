"""Releases on disk."""

import json
import os
from collections.abc import Iterator
from typing import Any

from . import _arguments as check
from . import _native
from ._errors import warn_caller
from ._responses import Responses, as_files
from ._rows import Item, Rows, fetch_sizes


class Release(Rows):
    """A release's folder, whose rows are read as they are needed. `scenc.open_release` opens one."""

    def __init__(self, folder: check.Path) -> None:
        # Absolute, so that it holds in a worker, and after a change of directory.
        self._folder = os.path.realpath(check.path("folder", folder))
        self._native = _native.Release.open(check.path("folder", self._folder))
        self._about = self._native.about()
        super().__init__(self._native.rules(), self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Release, (self._folder,)

    def __repr__(self) -> str:
        return f"<scenc.Release {self.name} {self.version}: {len(self)} rows in {self._folder}>"

    def __len__(self) -> int:
        return int(self._about["rows"])

    @property
    def name(self) -> str:
        return str(self._about["name"])

    @property
    def version(self) -> str:
        return str(self._about["version"])

    @property
    def languages(self) -> list[str]:
        return list(self._about["languages"])

    @property
    def reply(self) -> str:
        """The form of reply that its prompts ask for: "json", "text" or "choice"."""
        return str(self._about["reply"])

    @property
    def deliver(self) -> str:
        """How its rows go to a model: "prompt", "turns" or "tools"."""
        return str(self._about["deliver"])

    def verify(self) -> None:
        """Raises `scenc.Error` where `scenc verify` would fail."""
        self._native.verify()

    def score(self, responses: Responses, read: str = "strict", language: str | None = None) -> dict[str, Any]:
        """The report of `scenc score --json`.

        `responses` is a path, several paths, a dict from id to text, or dicts with `id` and `response`.
        A conversation has its transcript in place of a text, or under the key `messages`.
        """
        read = check.reading(read)
        if language is not None:
            language = check.choice("language", language, self.languages)
        with as_files(responses, self.deliver != "prompt") as files:
            report_json, warnings = self._native.score(files, read, language)
        warn_caller(warnings)
        report: dict[str, Any] = json.loads(report_json)
        return report

    def _items(self, as_text: bool) -> Iterator[Item]:
        reader = self._native.items()
        for count in fetch_sizes():
            items = reader.take(count, as_text)
            if not items:
                return
            yield from items

    def _one_in_each_language(self) -> list[Item]:
        return list(self._native.items().take(len(self.languages), True))


def open_release(folder: check.Path) -> Release:
    """Opens a folder that `build`, `vary` or `generate` wrote."""
    return Release(folder)

"""Compiled suites."""

import json
import sys
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from . import _arguments as check
from . import _native
from ._dataset import Dataset
from ._drawing import Mistakes, Steps, drawing_json, presentation
from ._errors import warn_caller
from ._judging import Judge
from ._release import Release, open_release


class Suite(Judge):
    """A contract with its wording. `scenc.load` and `scenc.from_sources` make one."""

    def __init__(self, native: _native.Suite) -> None:
        self._native = check.instance("native", native, _native.Suite, "call `scenc.load()` to get a suite")
        self._about = native.about()
        super().__init__(native.rules())

    def __reduce__(self) -> tuple[Any, ...]:
        # By its sources, since a worker may lack the folder, or find it edited.
        return _unpickle, (tuple(self._native.sources().items()),)

    def __repr__(self) -> str:
        return f"<scenc.Suite {self.name} {self.version}>"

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
        """The form of reply that `suite.yaml` names: "json", "text" or "choice"."""
        return str(self._about["reply"])

    @property
    def deliver(self) -> str:
        """The delivery that `suite.yaml` names: "prompt", "turns" or "tools"."""
        return str(self._about["deliver"])

    @property
    def levels(self) -> list[str]:
        """The names of the difficulty levels in `suite.yaml`, easiest first."""
        return list(self._about["levels"])

    def dataset(
        self,
        size: int | None = None,
        seed: int = 0,
        steps: Steps | None = None,
        language: str | None = None,
        split: str = "train",
        level: str | None = None,
        relevant: int | None = None,
        expose: Mistakes | None = None,
        balance: bool | None = None,
        reply: str | None = None,
        *,
        deliver: str | None = None,
        steps_per_turn: int | None = None,
        calls_per_turn: int | None = None,
        system: bool | None = None,
        shots: int | None = None,
    ) -> Dataset:
        """Fresh problems, without end unless `size` is given. Item i depends only on i and the other arguments.

        `steps` is a number, or a pair with both ends included. It overrides the `level`, as `relevant` and
        `expose` do. The splits "train" and "test" share no problem, whatever their seeds.
        `reply` is "json", "text" or "choice", and `deliver` is "prompt", "turns" or "tools". These two and the
        arguments after them override `suite.yaml`.
        """
        if size is not None:
            size = check.integer_within("size", size, 0, sys.maxsize)
        language = self.languages[0] if language is None else check.choice("language", language, self.languages)
        split = check.choice("split", split, ["train", "test"])
        presented = presentation(
            reply=reply,
            deliver=deliver,
            steps_per_turn=steps_per_turn,
            calls_per_turn=calls_per_turn,
            system=system,
            shots=shots,
        )
        drawing = drawing_json(
            seed=seed, steps=steps, level=level, relevant=relevant, expose=expose, balance=balance, presented=presented
        )
        data = Dataset(self, size, drawing, language, split)
        warn_caller(data._native.warnings())
        return data

    def build(
        self,
        out: check.Path,
        *,
        reply: str | None = None,
        deliver: str | None = None,
        steps_per_turn: int | None = None,
        calls_per_turn: int | None = None,
        system: bool | None = None,
        shots: int | None = None,
    ) -> Release:
        """Writes the release of the suite's own scenarios to a folder, as `scenc build` does."""
        folder = check.path("out", out)
        presented = presentation(
            reply=reply,
            deliver=deliver,
            steps_per_turn=steps_per_turn,
            calls_per_turn=calls_per_turn,
            system=system,
            shots=shots,
        )
        warn_caller(self._native.build(json.dumps(presented), folder))
        return open_release(folder)

    def generate(
        self,
        out: check.Path,
        *,
        count: int,
        seed: int = 0,
        steps: Steps | None = None,
        level: str | None = None,
        relevant: int | None = None,
        expose: Mistakes | None = None,
        balance: bool | None = None,
        reply: str | None = None,
        deliver: str | None = None,
        steps_per_turn: int | None = None,
        calls_per_turn: int | None = None,
        system: bool | None = None,
        shots: int | None = None,
    ) -> Release:
        """Writes a release of `count` fresh scenarios in every language, as `scenc generate` does.

        It draws from all problems, and not from one split.
        """
        folder = check.path("out", out)
        count = check.integer_within("count", count, 1, sys.maxsize)
        presented = presentation(
            reply=reply,
            deliver=deliver,
            steps_per_turn=steps_per_turn,
            calls_per_turn=calls_per_turn,
            system=system,
            shots=shots,
        )
        drawing = drawing_json(
            seed=seed, steps=steps, level=level, relevant=relevant, expose=expose, balance=balance, presented=presented
        )
        warn_caller(self._native.generate(drawing, count, folder))
        return open_release(folder)


def load(name_or_folder: check.Path) -> Suite:
    """Compiles a suite's folder, or a shipped suite such as "boxes"."""
    suite = Suite(_native.Suite.load(check.path("name_or_folder", name_or_folder)))
    warn_caller(suite._about["warnings"])
    return suite


def from_sources(files: Mapping[str, str]) -> Suite:
    """Compiles a suite from the text of its files, each under its path in the suite's folder."""
    if not isinstance(files, Mapping):
        raise check.wrong("files", files, 'give a dict such as `{"suite.yaml": text, "contract.scn": text}`')
    sources = {check.path("file name", name): text for name, text in files.items()}
    for name, text in sources.items():
        check.unicode_text(name, text)
    suite = Suite(_native.Suite.from_sources(sources))
    warn_caller(suite._about["warnings"])
    return suite


def as_suite(suite: Suite | check.Path) -> Suite:
    return suite if isinstance(suite, Suite) else load(suite)


@lru_cache(maxsize=8)
def _unpickle(sources: tuple[tuple[str, str], ...]) -> Suite:
    """A worker gets the same suite with each task, and compiles it once. Its warnings were given at loading."""
    return Suite(_native.Suite.from_sources(dict(sources)))

"""The engine, from `python/src`. It is private: the package's other modules check arguments and wrap it.

Every call that does real work releases the GIL, ends soon after Ctrl-C, and raises `Error` for any fault.
"""

from typing import Any, final

__all__ = ["Batch", "Dataset", "Episode", "Error", "Items", "Release", "Rules", "Suite", "__version__", "command_line"]
__version__: str

class Error(Exception): ...

@final
class Suite:
    @staticmethod
    def load(name: str) -> Suite: ...
    @staticmethod
    def from_sources(files: dict[str, str]) -> Suite: ...
    def sources(self) -> dict[str, str]:
        """What `from_sources` takes to give the same suite."""
    def about(self) -> dict[str, Any]:
        """`name`, `version`, `reply`, `deliver`, and the lists `languages`, `levels` and `warnings`."""
    def rules(self) -> Rules: ...
    def dataset(self, drawing: str, language: str | None, split: str) -> Dataset:
        """`drawing` is a JSON object with any of the fields of a `Drawing`, where `steps` is a pair."""
    def build(self, drawing: str, out: str) -> list[str]:
        """Takes from `drawing` only how the scenarios are put to a model. Gives the warnings."""
    def generate(self, drawing: str, count: int, out: str) -> list[str]:
        """Gives the warnings."""

@final
class Dataset:
    def warnings(self) -> list[str]: ...
    def items(self, indices: list[int], as_text: bool) -> Batch:
        """With `as_text`, the structured fields are JSON text. An index is below 2**64."""

@final
class Batch:
    """Items that have been drawn or read, and become dicts one by one."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Batch: ...
    def __next__(self) -> dict[str, Any]: ...

@final
class Rules:
    """A contract alone, which is all that judging needs."""

    @staticmethod
    def from_source(source: str, edition: int) -> Rules: ...
    def source(self) -> tuple[str, int]: ...
    def judge(self, replies: list[tuple[str, str, str, str | None, bytes]], read: str) -> list[dict[str, Any]]:
        """Each is the JSON text of `initial_state`, `steps`, `expected_state` and any `reply_key`, then UTF-8.

        A result has `verdict`, `mistakes`, `problem`, `path`, `step`, `turn`, `calls`, `reference_calls` and
        `partial_reward`.
        """
    def episode(self, fields: dict[str, str], read: str) -> Episode:
        """`fields` are those of an item, with the structured ones as JSON text."""

@final
class Episode:
    """Every message, and every list that it gives, is JSON text."""

    def step(self, said: list[str]) -> str:
        """Hears the model's messages until the episode is over, and gives what follows the last."""
    def messages(self) -> str: ...
    def tools(self) -> str: ...
    def transcript(self) -> str: ...
    def is_over(self) -> bool: ...
    def diagnosis(self) -> dict[str, Any]:
        """As a result of `Rules.judge`. An episode that is not over has failed."""

@final
class Release:
    @staticmethod
    def open(folder: str) -> Release: ...
    def about(self) -> dict[str, Any]:
        """`name`, `version`, `languages`, `reply`, `deliver` and `rows`, a count."""
    def rules(self) -> Rules: ...
    def items(self) -> Items: ...
    def verify(self) -> None: ...
    def score(self, responses: list[str], read: str, language: str | None) -> tuple[str, list[str]]:
        """Gives what `scenc score --json` prints for these files, and the warnings."""

@final
class Items:
    def take(self, count: int, as_text: bool) -> Batch:
        """The next rows of a release, each with its `steps`. The batch is empty at the end."""

def command_line(arguments: list[str]) -> int:
    """Runs the `scenc` command, and gives its exit status. `arguments` lacks the program's name."""

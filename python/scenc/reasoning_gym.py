"""Suites as datasets of reasoning-gym."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, make_dataclass
from functools import partial
from typing import Any

from . import _arguments as check
from ._drawing import Mistakes, Steps
from ._errors import needing_extra, with_hint
from ._native import Error
from ._suite import Suite, as_suite

with needing_extra("reasoning-gym"):
    from reasoning_gym import factory
    from reasoning_gym.coaching import BaseCurriculum, ScalarAttributeDefinition
    from reasoning_gym.dataset import ProceduralDataset

__all__ = ["create_dataset", "register"]


def register(suite: Suite | check.Path, name: str | None = None) -> str:
    """Adds a suite to reasoning-gym, with its levels as a curriculum, and gives the name that it has there.

    That is `scenc_` and the suite's name unless `name` is given. It replaces a suite registered under that name.
    """
    suite = as_suite(suite)
    name = "scenc_" + suite.name.replace("-", "_") if name is None else check.label("name", name)
    if name in factory.DATASETS and factory.DATASETS[name][0] is not _Dataset:
        raise Error(with_hint(f"reasoning-gym already has a dataset `{name}`", "give another `name`"))
    factory.DATASETS.pop(name, None)
    factory.CURRICULA.pop(name, None)

    # reasoning-gym makes a configuration from its class alone, so the class must know the suite.
    defaults = [("suite", Suite, field(default=suite)), ("source_dataset", str, field(default=name))]
    config_class = make_dataclass("ScencConfig", defaults, bases=(_Config,))
    curriculum = partial(_Curriculum, name, config_class, suite.levels) if suite.levels else None
    factory.register_dataset(name, _Dataset, config_class, curriculum)
    return name


def create_dataset(suite: Suite | check.Path, **config: Any) -> Any:
    """Registers a suite, and creates its dataset. `config` has the arguments of `Suite.dataset` and of `judge`."""
    options = [option.name for option in fields(_Config) if option.name not in ("suite", "source_dataset")]
    for key in config:
        check.choice("config", key, options)
    return factory.create_dataset(register(suite), **config)


@dataclass
class _Config:
    suite: Suite
    source_dataset: str
    # These two defaults are reasoning-gym's, where no seed means a random one.
    size: int = 500
    seed: int | None = None
    steps: Steps | None = None
    language: str | None = None
    split: str = "train"
    level: str | None = None
    relevant: int | None = None
    expose: Mistakes | None = None
    balance: bool | None = None
    read: str = "final"
    partial: bool = False
    reply: str | None = None
    # A question is one text, so these serve only to undo what a `suite.yaml` sets.
    deliver: str | None = None
    system: bool | None = None
    shots: int | None = None

    def validate(self) -> None:
        check.integer_within("size", self.size, 0, sys.maxsize)
        check.reading(self.read)
        check.flag("partial", self.partial)

    def __reduce__(self) -> tuple[Any, ...]:
        # The subclass that `register` made exists only in this process.
        return _Config, tuple(getattr(self, option.name) for option in fields(self))


class _Dataset(ProceduralDataset):
    def __init__(self, config: _Config) -> None:
        super().__init__(config=config, seed=config.seed, size=config.size)
        # Endless, since a composite dataset asks for indices up to its own size.
        self._data = as_suite(config.suite).dataset(
            seed=self.seed,
            steps=config.steps,
            language=config.language,
            split=config.split,
            level=config.level,
            relevant=config.relevant,
            expose=config.expose,
            balance=config.balance,
            reply=config.reply,
            deliver=config.deliver,
            system=config.system,
            shots=config.shots,
        )
        self._data._require_prompts("reasoning-gym")
        if "messages" in self._data._columns():
            message = "a question of reasoning-gym is one text, with no system message or examples before it"
            raise Error(with_hint(message, "give `system=False, shots=0`"))
        # The score board groups by these values, so they must be hashable.
        steps = tuple(config.steps) if isinstance(config.steps, list) else config.steps
        self._difficulty = {"level": config.level, "steps": steps, "relevant": config.relevant}

    def __getitem__(self, index: int) -> dict[str, Any]:
        position = self._data._position(index)
        item = next(self._data._native.items([position], True))
        metadata = {
            "source_dataset": self.config.source_dataset,
            "source_index": position,
            "difficulty": dict(self._difficulty),
            "id": item["id"],
            "initial_state": item["initial_state"],
            "steps": item["steps"],
        }
        if "target" in item:
            metadata |= {"expected_state": item["expected_state"], "reply_key": item["reply_key"]}
        return {"question": item["prompt"], "answer": item.get("target", item["expected_state"]), "metadata": metadata}

    def score_answer(self, answer: str | None, entry: Mapping[str, Any]) -> float:
        """Unlike the default, this pays nothing for a text that merely holds the answer among others."""
        try:
            item = {"expected_state": entry["answer"], **entry["metadata"]}
        except (KeyError, TypeError):
            raise check.wrong("entry", entry, "give an entry of this dataset, with `answer` and `metadata`") from None
        # reasoning-gym passes `None` where it could extract no answer.
        return self._data.judge(item, "" if answer is None else answer, self.config.read, self.config.partial).reward


class _Curriculum(BaseCurriculum):
    def __init__(self, name: str, config_class: type, levels: list[str]) -> None:
        super().__init__(name, config_class)
        description = "A level of the suite"
        self._define_attributes(
            ScalarAttributeDefinition(name="level", field_name="level", levels=levels, description=description)
        )

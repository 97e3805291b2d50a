"""A task set for verifiers' v1 interface. Each task carries its contract, so it is scored with no suite at hand."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from . import _arguments as check
from ._drawing import Steps
from ._errors import needing_extra
from ._items import JUDGED_FIELDS, REPLY_FIELDS, opening_messages
from ._judging import from_contract
from ._result import Result
from ._suite import load

with needing_extra("verifiers"):
    import verifiers.v1 as vf

__all__ = ["ScencConfig", "ScencData", "ScencTask", "ScencTaskConfig", "ScencTaskset"]


class ScencData(vf.TaskData):
    """The states and steps are JSON text."""

    initial_state: str
    steps: str
    expected_state: str
    contract: str
    edition: int
    target: str | None = None
    """Where replies are not JSON, one that passes."""
    reply_key: str | None = None


class ScencTaskConfig(vf.TaskConfig):
    read: Literal["strict", "final"] = "final"
    """Judge the whole reply, or only its last JSON object or line."""
    partial: bool = False
    """Pay a wrong reply for the right start of a trace."""


class ScencTask(vf.Task[ScencData, vf.State, ScencTaskConfig]):
    @vf.reward(weight=1.0)
    async def correct(self, trace: vf.Trace) -> float:
        return self._judge(trace.last_reply).reward

    async def validate(self, runtime: vf.Runtime) -> bool:
        return self._judge(self.data.target or self.data.expected_state).verdict == "pass"

    def _judge(self, reply: str) -> Result:
        item = {name: getattr(self.data, name) for name in (*JUDGED_FIELDS, *REPLY_FIELDS)}
        judge = from_contract(self.data.contract, self.data.edition)
        return judge.judge(item, reply, self.config.read, self.config.partial)


class ScencConfig(vf.TasksetConfig):
    """Beside `suite` and `task`, these are the arguments of `Suite.dataset`."""

    suite: str = "reservation-replay"
    """A suite's folder, or the name of a shipped one."""
    size: int | None = None
    """The number of tasks. Without it they never end."""
    seed: int = 0
    steps: int | tuple[int, int] | str | None = None
    """A number, or a range such as `10..30`."""
    language: str | None = None
    split: Literal["train", "test"] = "train"
    level: str | None = None
    relevant: int | None = None
    expose: list[str] | None = None
    balance: bool | None = None
    reply: Literal["json", "text", "choice"] | None = None
    deliver: Literal["prompt", "turns", "tools"] | None = None
    """Only "prompt" can be played. Give it for a suite that names another delivery."""
    system: bool | None = None
    shots: int | None = None
    task: ScencTaskConfig = ScencTaskConfig()


class ScencTaskset(vf.Taskset[ScencTask, ScencConfig]):
    def __init__(self, config: Any) -> None:
        super().__init__(config)
        self.INFINITE = config.size is None

    def load(self) -> Iterator[ScencTask]:
        config = self.config
        data = load(config.suite).dataset(
            size=config.size,
            seed=config.seed,
            steps=_steps(config.steps),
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
        data._require_prompts("verifiers")
        contract, edition = data._rules.source()
        for item in data._items(as_text=True):
            fields = {name: item[name] for name in ("id", "prompt", *JUDGED_FIELDS, *REPLY_FIELDS) if name in item}
            if "messages" in item:
                fields["prompt"] = opening_messages(item)
            yield ScencTask(ScencData(**fields, contract=contract, edition=edition), config.task)


def _steps(given: Steps | str | None) -> Steps | None:
    """verifiers' command line cannot give a pair, so a range may come as text."""
    if not isinstance(given, str):
        return given
    ends = re.fullmatch(r"(\d{1,9})(?:\.\.(\d{1,9}))?", given)
    if ends is None:
        raise check.wrong("steps", given, "write a number, or a range such as `10..30`")
    return int(ends[1]), int(ends[2] or ends[1])

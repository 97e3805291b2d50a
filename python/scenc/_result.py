"""The verdict on a reply or an episode."""

from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Result:
    """The judgement of one reply, or of a whole conversation."""

    verdict: Literal["pass", "parse", "schema", "value"]
    reward: float
    """1.0 for a pass. Otherwise 0.0, or the partial reward if that was asked for."""
    step: int | None
    """The first step whose result is wrong, counted from 1, where the contract has a trace."""
    mistakes: list[str] = field(hash=False)
    """The contract's mistakes that give exactly this reply."""
    problem: str | None
    """What is wrong, in words."""
    path: str | None
    """Where in the answer it is wrong."""
    turn: int | None = None
    """In a conversation, the first wrong turn, counted from 1."""
    calls: int = 0
    """How many calls to tools the model made."""
    reference_calls: int = 0
    """How many the reference solution makes in the turns that were played."""


def result_of(judged: dict[str, Any], partial: bool) -> Result:
    fields: dict[str, Any] = {**judged, "problem": judged["problem"] or None}
    partial_reward = fields.pop("partial_reward")
    reward = 1.0 if judged["verdict"] == "pass" else partial_reward if partial else 0.0
    return Result(reward=reward, **fields)

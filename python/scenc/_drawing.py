"""The arguments that say which problems to draw and how to put them to a model, as the JSON that the engine reads."""

import json
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from . import _arguments as check
from ._errors import with_hint
from ._native import Error

Steps: TypeAlias = int | Sequence[int]
Mistakes: TypeAlias = str | Iterable[str]

LARGEST_SEED = 2**128 - 1
MOST_STEPS = 100_000
# The engine has lower limits of its own, and names them.
LARGEST_COUNT = 2**31 - 1


def drawing_json(
    *,
    seed: int,
    steps: Steps | None,
    level: str | None,
    relevant: int | None,
    expose: Mistakes | None,
    balance: bool | None,
    presented: dict[str, object],
) -> str:
    """What is `None` is left out, so that the level or the suite's default decides it."""
    drawing: dict[str, object] = {"seed": check.integer_within("seed", seed, 0, LARGEST_SEED)}
    if level is not None:
        drawing["level"] = check.label("level", level)
    if steps is not None:
        drawing["steps"] = _step_range(steps)
    if relevant is not None:
        drawing["relevant"] = check.integer_within("relevant", relevant, 0, MOST_STEPS)
    if expose is not None:
        names = [expose] if isinstance(expose, str) else check.listed("expose", expose)
        drawing["expose"] = [check.label("expose", name) for name in names]
    if balance is not None:
        drawing["balance"] = check.flag("balance", balance)
    return json.dumps(drawing | presented)


def presentation(
    *,
    reply: str | None,
    deliver: str | None,
    steps_per_turn: int | None,
    calls_per_turn: int | None,
    system: bool | None,
    shots: int | None,
) -> dict[str, object]:
    """What is `None` is left out, so that `suite.yaml` decides it. The engine knows what goes together."""
    given: dict[str, object] = {}
    if reply is not None:
        given["reply"] = check.choice("reply", reply, ["json", "text", "choice"])
    if deliver is not None:
        given["deliver"] = check.choice("deliver", deliver, ["prompt", "turns", "tools"])
    if steps_per_turn is not None:
        given["steps_per_turn"] = check.integer_within("steps_per_turn", steps_per_turn, 1, MOST_STEPS)
    if calls_per_turn is not None:
        given["calls_per_turn"] = check.integer_within("calls_per_turn", calls_per_turn, 1, LARGEST_COUNT)
    if system is not None:
        given["system"] = check.flag("system", system)
    if shots is not None:
        given["shots"] = check.integer_within("shots", shots, 0, LARGEST_COUNT)
    return given


def _step_range(steps: Steps) -> tuple[int, int]:
    ends = steps if isinstance(steps, tuple | list) else (steps, steps)
    if len(ends) != 2:
        raise check.wrong("steps", steps, "give a number, or a pair such as `(10, 30)`")
    fewest = check.integer_within("steps", ends[0], 1, MOST_STEPS)
    most = check.integer_within("steps", ends[1], 1, MOST_STEPS)
    if fewest > most:
        raise Error(with_hint(f"`steps` cannot run from {fewest} down to {most}", f"write `({most}, {fewest})`"))
    return fewest, most

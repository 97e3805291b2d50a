"""Fresh problems and exact rewards for language models.

    suite = scenc.load("reservation-replay")
    data = suite.dataset(size=1000, seed=1, steps=20)
    result = data.judge(data[7], reply)

The adapters are imported by name: `scenc.trl`, `scenc.verl`, `scenc.verifiers` and `scenc.reasoning_gym`.
"""

from ._dataset import Dataset
from ._episode import Episode
from ._errors import ScencWarning
from ._judging import Judge, from_contract
from ._native import Error, __version__
from ._release import Release, open_release
from ._result import Result
from ._suite import Suite, from_sources, load

__all__ = [
    "Dataset",
    "Episode",
    "Error",
    "Judge",
    "Release",
    "Result",
    "ScencWarning",
    "Suite",
    "__version__",
    "from_contract",
    "from_sources",
    "load",
    "open_release",
]

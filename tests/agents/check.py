"""Agents play the suites with tools, through `scenc run` and `scenc score`: check.py SCENC [--count N]

The right agents were written from the messages and tool results alone, without sight of the contracts. If one fails,
a suite scores something that it does not tell a model, or its wording changed and *_messages.py must learn it.

By default the right agents play 500 generated episodes, and every agent plays the suite's own scenarios.
With --count, every agent plays that many generated episodes.
"""

import argparse
import math
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable, NamedTuple

import desk
import desk_mistakes
import detours
import idlers
import shop
import shop_mistakes
from release import Release

SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios"
LANGUAGES = 3
DEFAULT_EPISODES = 500


class Trial(NamedTuple):
    name: str
    agent: Callable
    # Takes the agent's name, and its passed and failed episodes. Gives the lines that say what is wrong.
    faults: Callable


def passes_all(name, passed, failed):
    return [f"it fails {episode}" for episode in failed]


def passes_none(name, passed, failed):
    return [f"it passes {episode}" for episode in passed]


def is_caught_and_named(name, passed, failed):
    if not failed:
        return ["it fails no episode"]
    return [f"its mistake is not named in {episode}" for episode in failed if name not in episode["mistakes"]]


def trials(suite, right, roundabout, without_writes, refusals, mistakes):
    """The right agent comes first."""
    declared = re.findall(r"^ *mistake (\S+)", (SCENARIOS / suite / "contract.scn").read_text("utf-8"), re.MULTILINE)
    if unmatched := set(declared) ^ set(mistakes):
        sys.exit(f"{suite}: each mistake needs both a block and an agent, and these have one: {sorted(unmatched)}")
    return [
        Trial("right", right, passes_all),
        Trial("roundabout", roundabout, passes_all),
        Trial("only-talks", idlers.talker, passes_none),
        Trial("without-writes", without_writes, passes_none),
        *[Trial(f"always-{status}", idlers.always(said), passes_none) for status, said in refusals.items()],
        *[Trial(name, agent, is_caught_and_named) for name, agent in mistakes.items()],
    ]


def suites():
    return {
        "reservation-desk": trials(
            "reservation-desk",
            desk.Desk(),
            detours.RoundaboutDesk(),
            idlers.IdleDesk(),
            {status: desk.refusal(status) for status in desk.REFUSALS},
            desk_mistakes.MISTAKES,
        ),
        "shop": trials(
            "shop",
            shop.Shop(),
            detours.RoundaboutShop(),
            idlers.IdleShop(),
            {status: shop.refusal(status) for status in shop.REFUSALS},
            shop_mistakes.MISTAKES,
        ),
    }


def hold(release, trials, *flags):
    """Prints how each agent did, and gives the number that did not do as they must."""
    runs = release.play({trial.name: trial.agent for trial in trials}, flags)
    lines, wrong = [], 0
    for name, _, find_faults in trials:
        episodes = runs[name]["results"]
        passed = [episode for episode in episodes if episode["verdict"] == "pass"]
        failed = [episode for episode in episodes if episode["verdict"] != "pass"]
        faults = ["its run is void"] if runs[name]["void"] or not episodes else find_faults(name, passed, failed)
        lines.append(
            f"{'WRONG' if faults else 'ok':5} {release.folder.name}: {name} passes {len(passed)} of {len(episodes)}"
        )
        lines += [f"      {fault}" for fault in faults[:5]]
        wrong += bool(faults)
    print("\n".join(lines), flush=True)
    return wrong


def on_generated(scenc, work, suite, trials, episodes):
    making = ["generate", SCENARIOS / suite, "--count", math.ceil(episodes / LANGUAGES), "--format", "jsonl"]
    return hold(Release(scenc, work / f"{suite}-generated", making), trials)


def on_written(scenc, work, suite, trials):
    release = Release(scenc, work / f"{suite}-written", ["build", SCENARIOS / suite])
    # The other agents read messages as the right one does, so one language is enough for them.
    return hold(release, trials[:1]) + hold(release, trials[1:], "--lang", "en")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenc", type=Path)
    parser.add_argument("--count", type=int, metavar="N", help="episodes for every agent, over the three languages")
    options = parser.parse_args()
    scenc = options.scenc.resolve()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(4) as pool:
        work, jobs = Path(folder), []
        for suite, all_trials in suites().items():
            if options.count is None:
                jobs.append(pool.submit(on_generated, scenc, work, suite, all_trials[:1], DEFAULT_EPISODES))
                jobs.append(pool.submit(on_written, scenc, work, suite, all_trials))
            else:
                jobs.append(pool.submit(on_generated, scenc, work, suite, all_trials, options.count))
        if wrong := sum(job.result() for job in jobs):
            sys.exit(f"{wrong} of the agents did not do as they must")


if __name__ == "__main__":
    main()

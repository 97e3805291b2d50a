"""Agents for the suite in `tests/interop/suites/cloakroom`. They read only the messages, and know no contract."""

import json
import re
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "tests/interop/suites/cloakroom"
GUEST = re.compile(r'"(\w+)" (arrives|leaves|到达|离开)')


def calling(name, **arguments):
    call = {"id": "call", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def replying(result):
    return {"role": "assistant", "content": json.dumps({"result": result})}


def attendant(messages, choose=min):
    """The next message under `tools`. With `choose=max` it makes the contract's mistake."""
    start = max(at for at, message in enumerate(messages) if message["role"] == "user")
    results = [json.loads(message["content"]) for message in messages[start:] if message["role"] == "tool"]
    request = GUEST.search(messages[start]["content"])
    if not results:
        return calling("list_pegs")
    pegs, has_acted = results[0], len(results) > 1
    if request is None:
        return replying(len(pegs))
    guest = request[1]
    if request[2] in ("leaves", "离开"):
        return replying("GONE") if has_acted else calling("reset", **{"from": guest})
    if any(peg["guest"] == guest for peg in pegs):
        return replying("HAS_ONE")
    free = {1, 2, 3} - {peg["number"] for peg in pegs}
    if not free:
        return replying("FULL")
    return replying("HUNG") if has_acted else calling("assign", peg={"guest": guest, "number": choose(free)})


def careless(messages):
    return attendant(messages, max)


def rememberer(messages):
    """The next message under `turns`, for a scenario that ends in the question."""
    guests = set()
    for message in (message for message in messages if message["role"] == "user"):
        request = GUEST.search(message["content"])
        if request is None:
            return {"role": "assistant", "content": json.dumps({"answer": len(guests)})}
        if request[2] in ("leaves", "离开"):
            guests.discard(request[1])
            outcome = "GONE"
        else:
            outcome = "HAS_ONE" if request[1] in guests else "FULL" if len(guests) == 3 else "HUNG"
            guests.update([request[1]] if outcome == "HUNG" else [])
    return replying(outcome)


def play(episode, agent):
    while not episode.is_over:
        episode.step(agent(episode.messages))
    return episode.result

"""What an agent is, and how one answers a chat-completions request.

An agent is a generator function of one user message. It yields a list of calls, is sent their outputs, and at last
returns its reply. It keeps nothing between requests: each time, it is played again over the outputs in the request.
"""

import json
import re
from typing import NamedTuple


class Call(NamedTuple):
    tool: str
    arguments: str


class Unreadable(Exception):
    """A user message that an agent does not understand."""


def call(tool, **arguments):
    return Call(tool, json.dumps(arguments))


def reply(**result):
    return json.dumps({"result": result})


def next_message(agent, messages):
    """The assistant message that continues a conversation."""
    asked_at = max(index for index, message in enumerate(messages) if message["role"] == "user")
    turn = messages[asked_at + 1 :]
    outputs = {message["tool_call_id"]: message["content"] for message in turn if message["role"] == "tool"}
    play = agent(messages[asked_at]["content"])
    try:
        calls = next_calls(play, None)
        for message in turn:
            if message["role"] == "assistant":
                calls = next_calls(play, [json.loads(outputs[made["id"]]) for made in message["tool_calls"]])
    except StopIteration as finished:
        return {"role": "assistant", "content": finished.value}
    tool_calls = [
        {"id": f"call_{len(messages)}_{index}", "type": "function", "function": {"name": tool, "arguments": arguments}}
        for index, (tool, arguments) in enumerate(calls)
    ]
    return {"role": "assistant", "content": None, "tool_calls": tool_calls}


def next_calls(play, outputs):
    """An empty list of calls is passed over, since sending it would end the turn."""
    calls = play.send(outputs)
    while not calls:
        calls = play.send([])
    return calls


def find(pattern, text, count=1):
    """The matches of a pattern, of which there must be exactly `count`."""
    found = re.findall(pattern, text)
    if len(found) != count:
        raise Unreadable(f"expected {count} of /{pattern}/, and found {len(found)}, in: {text}")
    return found


def which(cues, text):
    """The one key whose pattern is in the text."""
    found = [key for key, pattern in cues.items() if re.search(pattern, text, re.IGNORECASE)]
    if len(found) != 1:
        raise Unreadable(f"expected the words for one of {list(cues)}, and found those for {found}, in: {text}")
    return found[0]

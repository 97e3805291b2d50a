"""A mock that does to each row one of the things that real servers do."""

import json
import time
from collections import defaultdict
from typing import NamedTuple

from mock_model import Mock, completion, text
from support import Release

KEY = "a-key-that-must-stay-secret"
HEADERS = {"OPENAI_CUSTOM_HEADERS": f"api-key: {KEY}\nX-Team: a: b"}
# Longer than any client's first wait of its own accord, so that only the header can explain it.
ASKED_WAIT = 1.5
TOOL_CALLS = [{"id": "1", "type": "function", "function": {"name": "look_it_up", "arguments": "{}"}}]
THINKING = "Let me think. " * 20


class Response(NamedTuple):
    status: int
    body: object
    headers: tuple = ()


def said(content, finish_reason="stop", **more) -> Response:
    message = {"role": "assistant", "content": content, **more}
    return chosen([{"index": 0, "finish_reason": finish_reason, "message": message}])


def chosen(choices) -> Response:
    return Response(200, completion(choices))


def refused(status: int, message: str, headers=(), **more) -> Response:
    return Response(status, {"error": {"message": message, **more}}, headers)


def in_parts(right: str) -> Response:
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": THINKING}]}
    return said([thinking, {"type": "text", "text": right[:5]}, {"type": "text", "text": right[5:] + " " * 200}])


class Fault(NamedTuple):
    # Makes the responses from the right answer. The last is sent again and again.
    responses: object
    verdict: str
    # What a failed call must say.
    cause: str = ""
    is_retried: bool = False
    # Under `--read final`, if that differs.
    final_verdict: str = ""


def always(response: Response):
    return lambda _: [response]


def once(response: Response):
    return lambda right: [response, said(right)]


FAULTS = {
    "abort": Fault(lambda right: [said(right, "abort")], "error", "`abort`", is_retried=True),
    "resource": Fault(always(said(None, "insufficient_system_resource")), "error", "insufficient_sys", is_retried=True),
    "abort once": Fault(once(said("{", "network_error")), "pass", is_retried=True),
    "parts": Fault(lambda right: [in_parts(right)], "pass"),
    "only thinking": Fault(always(said([{"type": "thinking", "thinking": THINKING}], "length")), "parse"),
    "empty choices": Fault(always(chosen([])), "error", "no chat completion", is_retried=True),
    "no choices once": Fault(once(Response(200, {"id": "1", "model": "mock"})), "pass", is_retried=True),
    "no message": Fault(always(chosen([{"index": 0, "finish_reason": "stop"}])), "error", "no chat", is_retried=True),
    "filtered": Fault(always(chosen([{"index": 0, "finish_reason": "content_filter"}])), "parse"),
    "cut off": Fault(lambda right: [said(right[:3], "length")], "parse"),
    "half a character": Fault(always(said("{\ud83d", "length")), "parse"),
    "tool call": Fault(always(said(None, "tool_calls", tool_calls=TOOL_CALLS)), "parse"),
    "answer and tool call": Fault(lambda right: [said(right, "tool_calls", tool_calls=TOOL_CALLS)], "pass"),
    "402 once": Fault(once(refused(402, "wait", (("Retry-After", str(ASKED_WAIT)),))), "pass", is_retried=True),
    "402": Fault(always(refused(402, "Provider error", metadata={"raw": "no credit"})), "error", "error: no credit"),
    "429 once": Fault(once(refused(429, "wait", (("retry-after-ms", "1500"),))), "pass", is_retried=True),
    "503": Fault(always(refused(503, "full up", (("retry-after-ms", "1"),))), "error", "full up", is_retried=True),
    "empty balance": Fault(always(refused(400, "Your credit balance is too low")), "error", "balance is too low"),
    "error in a 200": Fault(always(refused(200, "upstream said no", code=400)), "error", "upstream said no"),
    "refused field": Fault(always(refused(400, "'temperature' cannot be 0")), "error", "SCENC_OMIT=temperature"),
    "key in the message": Fault(always(refused(403, f"{KEY} is unknown")), "error", "[hidden] is unknown"),
    "thinks aloud": Fault(lambda right: [said(f"<think>{THINKING}</think>So: {right}")], "parse", final_verdict="pass"),
    "answers only in thought": Fault(lambda right: [said(f"<think>{right}</think>")], "parse"),
    "never stops thinking": Fault(lambda right: [said(f"<think>{right}")], "parse"),
}


class FaultyServer(Mock):
    """Gives the first rows of each release the faults, in order. It wants Azure's header, and refuses some fields."""

    def __init__(self, releases: list[Release], *, faults=FAULTS, refuses=(), certificate=None) -> None:
        super().__init__([], certificate=certificate)
        self.faults = faults
        self.refuses = refuses
        self.arrivals = defaultdict(list)
        self._responses = {}
        for release in releases:
            assert len(release.rows) > len(faults)
            self._responses |= {row["prompt"]: [said(text(row["expected_state"]))] for row in release.rows}
            for row, fault in zip(release.rows, faults.values(), strict=False):
                self._responses[row["prompt"]] = fault.responses(text(row["expected_state"]))

    def answer(self, request: dict, headers) -> Response:
        self.requests.append(request)
        if headers["api-key"] != KEY or headers["x-team"] != "a: b":
            return refused(401, "a header is missing")
        if sent := [name for name in self.refuses if name in request]:
            return refused(400, f"Unsupported parameter: {json.dumps(sent)}")
        (message,) = request["messages"]
        arrivals = self.arrivals[message["content"]]
        arrivals.append(time.monotonic())
        responses = self._responses[message["content"]]
        return responses[min(len(arrivals), len(responses)) - 1]

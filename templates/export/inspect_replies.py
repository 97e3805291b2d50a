"""Asks a model through Inspect, and gives the reply as the server sent it.

Inspect cuts <think> blocks out of a reply, drops a finish reason that it does not know, and fails on
content in parts. So the reply is read from the HTTP response, or else from the copy that Inspect logs.

Licensed under Apache-2.0.
"""

import json
import os
from contextvars import ContextVar
from typing import Any

import anyio
from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    ModelOutput,
    get_model,
)
from inspect_ai.solver import TaskState
from inspect_ai.tool import ToolCall
from tenacity import RetryError

from scenc_calls import Failure, Reply, declined, parse_body, read_completion

# What Inspect raises on a chat completion of a shape that it does not expect.
MISREADINGS = (AttributeError, LookupError, TypeError, ValueError)

# The chat completions that have come in the present try of the present sample.
RECEIVED: ContextVar[list[Any]] = ContextVar("received")

# By default, Inspect keeps only its first few calls as they came.
os.environ.setdefault("INSPECT_EVAL_LOG_MODEL_API", "true")


class ReplyWasLost(Exception):
    """Inspect may have changed the reply, and there is no copy."""


def to_inspect(message: dict[str, Any]) -> ChatMessage:
    """Inspect's own conversion would take <think> blocks out of the text."""
    content = message.get("content") or ""
    if message["role"] == "tool":
        return ChatMessageTool(content=content, tool_call_id=message["tool_call_id"])
    if message["role"] == "assistant":
        calls = [
            ToolCall(call["id"], call["function"]["name"], json.loads(call["function"]["arguments"]))
            for call in message.get("tool_calls", [])
        ]
        return ChatMessageAssistant(content=content, tool_calls=calls or None)
    return ChatMessageSystem(content=content) if message["role"] == "system" else ChatMessageUser(content=content)


async def raw_reply(state: TaskState, **settings: Any) -> Reply:
    """Sends the state's messages once, with settings of `Model.generate`, and sets its output."""
    retries_done = 0
    while True:
        try:
            # With `--cache`, a retry would get the response that has just failed.
            return await _try_once(state, settings | ({"cache": False} if retries_done else {}))
        except Failure as failure:
            event = _last_call()
            if not (failure.is_temporary and event and retries_done < (event.config.max_retries or 0)):
                raise
            await anyio.sleep(failure.pause(retries_done))
            retries_done += 1


async def _try_once(state: TaskState, settings: dict[str, Any]) -> Reply:
    received = _listen()
    try:
        state.output = output = await get_model().generate(state.messages, **settings)
    except Exception as problem:
        if isinstance(problem, MISREADINGS) and received:
            reply = read_completion(received[-1], {})
            state.output = ModelOutput.from_content(str(state.model), reply.text)
            return reply
        if failure := _http_failure(problem):
            raise failure from None
        if isinstance(problem, RetryError) and (last := problem.__cause__):
            # Its own message names only a class.
            raise Failure(f"{last} {last.__cause__ or ''}", is_temporary=False) from None
        raise
    event = _last_call()
    call = event.call if event else None
    if output.error or (call and call.error):
        # Inspect passes some refused requests off as replies.
        raise Failure(output.error or output.completion, is_temporary=False)
    if "tools" in settings and getattr(get_model().api, "emulate_tools", False):
        # The calls stand in the text, in a form that Inspect has asked for.
        return _as_inspect_read(output)
    if received:
        return read_completion(received[-1], {})
    if call and "choices" in (call.response or {}):
        return read_completion(_with_attachments(call.response), {})
    if not output.choices:
        raise Failure("a response that holds no reply", is_temporary=True)
    if _may_be_misread(output, is_logged=call is not None):
        raise ReplyWasLost("Inspect kept no raw text of this reply; run with --log-model-api and no cache")
    return _as_inspect_read(output)


def _as_inspect_read(output: ModelOutput) -> Reply:
    calls = [
        {
            "id": call.id,
            "type": "function",
            # Broken arguments must stay broken. Inspect has kept only its complaint about them.
            "function": {"name": call.function, "arguments": call.parse_error or json.dumps(call.arguments)},
        }
        for call in output.message.tool_calls or []
    ]
    return Reply(output.completion, tool_calls=json.dumps(calls) if calls else None)


def _listen() -> list[Any]:
    """Inspect's providers for OpenAI-compatible servers each have an HTTP client of this name."""
    client = getattr(get_model().api, "http_client", None)
    if client is not None and _keep_completion not in client.event_hooks["response"]:
        client.event_hooks["response"].append(_keep_completion)
    RECEIVED.set([])
    return RECEIVED.get()


async def _keep_completion(response: Any) -> None:
    is_streamed = "event-stream" in response.headers.get("content-type", "")
    if response.is_success and response.url.path.endswith("/chat/completions") and not is_streamed:
        RECEIVED.get([]).append(parse_body(await response.aread()))


def _last_call() -> "ModelEvent | None":
    return next((event for event in reversed(transcript().events) if event.event == "model"), None)


def _with_attachments(value: Any) -> Any:
    """Inspect moves each long text of a logged response to an attachment."""
    if isinstance(value, dict):
        return {key: _with_attachments(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_attachments(item) for item in value]
    if isinstance(value, str) and value.startswith("attachment://"):
        return transcript().attachments.get(value.removeprefix("attachment://"), value)
    return value


def _http_failure(problem: "BaseException | None") -> "Failure | None":
    """Finds the server's response behind an exception."""
    while problem is not None:
        response = getattr(problem, "response", None)
        if response is not None and isinstance(getattr(response, "content", None), bytes):
            failure = declined(response.status_code, response.headers, parse_body(response.content))
            # Inspect has retried every other status that is worth it.
            failure.is_temporary &= response.status_code == 402
            return failure
        problem = problem.__cause__
    return None


def _may_be_misread(output: ModelOutput, *, is_logged: bool) -> bool:
    if any(getattr(part, "internal", None) == "think" for part in output.message.content):
        return True
    # A cached reply that the server broke off has this stop reason, as may any from a model in this process.
    return output.stop_reason == "unknown" and not is_logged and hasattr(get_model().api, "http_client")

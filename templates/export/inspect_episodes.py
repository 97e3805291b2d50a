"""Plays a conversation through Inspect. The scenc package is the user and the tools, and judges it.

Licensed under Apache-2.0.
"""

import json
from typing import Any

from inspect_ai.model import GenerateConfig, get_model
from inspect_ai.solver import TaskState
from inspect_ai.tool import ToolInfo

from inspect_replies import raw_reply, to_inspect
from scenc_calls import Failure, Reply
from scenc_export import Export, Row
from strict_scorer import Refused

try:
    from scenc import from_contract
except ImportError as cause:
    raise Refused("this task plays conversations, and needs the scenc package; see README.md") from cause


class Conversations:
    def __init__(self, export: Export) -> None:
        self._judge = from_contract(export.text("contract.scn"), export.edition)
        self._tools: dict[str, Any] = json.loads(export.text("tools.json")) if export.deliver == "tools" else {}
        self._reading = export.reading

    async def play(self, state: TaskState, row: Row) -> tuple[str, Reply]:
        """Gives the transcript as JSON text, and the last reply."""
        item = self._item(row)
        episode = self._judge.episode(item, self._reading)
        reply = Reply("")
        settings = _offering(episode.tools)
        state.messages = [to_inspect(message) for message in episode.messages]
        while True:
            try:
                reply = await raw_reply(state, **settings)
            except Failure:
                if not self._has_failed_earlier(item, episode.transcript):
                    raise
                # The model had failed before the server did, so its verdict stands.
                return json.dumps(episode.transcript), reply
            said = {"content": reply.text, "tool_calls": json.loads(reply.tool_calls or "null")}
            following = episode.step(said | {"finish_reason": reply.finish_reason})
            echo = to_inspect(episode.messages[-1 - len(following)])
            if echo.tool_calls:
                # Inspect's message has the reasoning that a provider wants back beside the calls.
                echo = state.output.message.model_copy(update={"tool_calls": echo.tool_calls})
            state.messages += [echo, *map(to_inspect, following)]
            if episode.is_over:
                return json.dumps(episode.transcript), reply

    def findings(self, transcript: str, row: Row) -> dict[str, Any]:
        result = self._judge.judge(self._item(row), json.loads(transcript), self._reading)
        names = ("verdict", "problem", "turn", "mistakes", "calls", "reference_calls")
        return {name: getattr(result, name) for name in names}

    def _has_failed_earlier(self, item: dict[str, Any], transcript: list[dict[str, Any]]) -> bool:
        """Whether a turn before the present one is wrong under every reading."""
        present_turn = sum(message["role"] == "user" for message in transcript)
        return self._judge.judge(item, transcript, "final").turn != present_turn

    def _item(self, row: Row) -> dict[str, Any]:
        return {**row, "tools": self._tools.get(row["instruction_language"])}


def _offering(tools: list[dict[str, Any]]) -> dict[str, Any]:
    """The settings of a call that offer these tools."""
    if not tools:
        return {}
    settings: dict[str, Any] = {"tools": [ToolInfo.model_validate(tool["function"]) for tool in tools]}
    model = get_model()
    is_adapted = any(getattr(model.api, way, False) for way in ("responses_api", "emulate_tools"))
    if hasattr(model.api, "http_client") and not is_adapted:
        # For chat completions Inspect drops the ranges of a schema, and adds `strict`. This overrides its list.
        settings["config"] = GenerateConfig(extra_body={**(model.config.extra_body or {}), "tools": tools})
    return settings

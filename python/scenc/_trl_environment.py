"""An episode as an environment of TRL, which finds the tools by looking at a class's methods.

transformers makes a tool's JSON Schema from the method's type hints and docstring, so those are made from ours.
"""

import inspect
import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal

from ._episode import Episode
from ._errors import with_hint
from ._judging import Judge
from ._messages import arguments_text
from ._native import Error

HOW_TO_REPLY = (
    "Here, a message with no tool call ends the whole conversation. So end each turn by calling the tool `{tool}` "
    "with the whole text of your reply. Its result is the user's next message."
)
ENDED = "The conversation is over."
PLAIN_TYPES = {"string": str, "integer": int, "boolean": bool, "object": dict}


class Environment:
    """Any public method would be offered to the model, so only subclasses have some beside `reset`."""

    def __init__(self, judge: Judge, how_to_reply: str) -> None:
        self._judge = judge
        self._how_to_reply = how_to_reply
        self._episode: Episode | None = None

    def reset(self, **row: Any) -> str | None:
        """Starts the row's episode. TRL appends what this gives to the first user message."""
        self._episode = self._judge.episode(row)
        has_later_turns = len(json.loads(self._episode._fields["turns"])) > 1
        return f"\n\n{self._how_to_reply}" if has_later_turns else None

    @property
    def episode(self) -> Episode:
        if self._episode is None:
            raise Error(with_hint("the environment has no episode yet", "call `reset(**row)` first"))
        return self._episode

    def _call(self, name: str, arguments: dict[str, Any]) -> str:
        call = {"type": "function", "function": {"name": name, "arguments": arguments}}
        return self._step({"role": "assistant", "tool_calls": [call]})

    def _step(self, message: dict[str, Any]) -> str:
        following = [] if self.episode.is_over else self.episode.step(message)
        return str(following[0]["content"]) if following else ENDED


def new_environment(judge: Judge, tools_json: str, how_to_reply: str) -> Environment:
    kind, reply_name = _environment_class(tools_json, how_to_reply)
    return kind(judge, how_to_reply.replace("{tool}", reply_name))


@lru_cache(maxsize=32)
def _environment_class(tools_json: str, how_to_reply: str) -> tuple[type[Environment], str]:
    tools = [tool["function"] for tool in json.loads(tools_json)]
    names = {tool["name"] for tool in tools}
    reply_name = _unused("reply", names)
    methods = {reply_name: _reply_method(reply_name, how_to_reply.replace("{tool}", reply_name))}
    for tool in tools:
        # TRL looks a method up by its attribute, and shows the model its `__name__`.
        name = tool["name"]
        is_reserved = name.startswith("_") or name == "get_reward" or hasattr(Environment, name)
        methods[_unused(f"tool_{name}", names) if is_reserved else name] = _tool_method(tool)
    return type("ScencEnvironment", (Environment,), methods), reply_name


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    return name


def _reply_method(name: str, description: str) -> Callable[..., str]:
    def reply(self: Environment, text: str) -> str:
        # A parser of calls may have read the JSON in the text.
        return self._step({"content": text if isinstance(text, str) else arguments_text(text)})

    return _declared(reply, name, description, {"text": {"type": "string", "description": "The whole reply."}})


def _tool_method(tool: dict[str, Any]) -> Callable[..., str]:
    # It takes any arguments, so that the episode answers wrong ones as it does elsewhere.
    def call(self: Environment, /, **arguments: Any) -> str:
        return self._call(tool["name"], arguments)

    return _declared(call, tool["name"], tool["description"], tool["parameters"].get("properties", {}))


def _declared(
    method: Callable[..., str], name: str, description: str, schemas: dict[str, dict[str, Any]]
) -> Callable[..., str]:
    hints = {parameter: _type_hint(schema) for parameter, schema in schemas.items()}
    # Only a parameter of this kind may be named as a keyword of Python, such as `from`.
    kind = inspect.Parameter.POSITIONAL_ONLY
    receiver = inspect.Parameter(_unused("self", set(schemas)), kind)
    required = [one for one in schemas if not _is_optional(schemas[one])]
    parameters = [inspect.Parameter(one, kind, annotation=hints[one]) for one in required]
    parameters += [
        inspect.Parameter(one, kind, annotation=hints[one], default=None) for one in hints if one not in required
    ]
    lines = [f"    {parameter}: {_described(parameter, schema)}" for parameter, schema in schemas.items()]

    method.__name__ = name
    method.__annotations__ = hints
    method.__dict__["__signature__"] = inspect.Signature([receiver, *parameters])
    method.__doc__ = "\n".join([_without_headings(description), "", *(["Args:", *lines] if lines else [])])
    return method


def _is_optional(schema: dict[str, Any]) -> bool:
    return {"type": "null"} in schema.get("anyOf", [])


def _type_hint(schema: dict[str, Any]) -> Any:
    if _is_optional(schema):
        return _type_hint(schema["anyOf"][0]) | None
    if "anyOf" in schema:
        # One of several actions, which are all objects.
        return dict
    if "enum" in schema:
        return Literal[tuple(schema["enum"])]
    if "items" in schema:
        return list[_type_hint(schema["items"])]  # type: ignore[misc]
    return PLAIN_TYPES[schema["type"]]


def _described(parameter: str, schema: dict[str, Any]) -> str:
    """A hint cannot hold a range or the fields of a record, so the description does. It may not be empty."""
    rest = {key: value for key, value in schema.items() if key != "description"}
    text = " ".join(schema.get("description", "").split())
    present = rest["anyOf"][0] if _is_optional(rest) else rest
    if not present.keys() <= {"type", "enum"}:
        text = f"{text} JSON Schema: {json.dumps(rest, ensure_ascii=False)}".lstrip()
    return _without_headings(text) or parameter


def _without_headings(text: str) -> str:
    """transformers would cut the text at any of these."""
    return re.sub(r"(Args|Returns|Raises|(?i:\(choices)):", r"\1 :", text)

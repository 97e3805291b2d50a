"""What `scenc run` sends, held against the types of the `openai` package and against `jsonschema`."""

import json
import threading
from collections.abc import Iterable
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from jsonschema import Draft202012Validator
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from pydantic import TypeAdapter, ValidationError

from mock_model import Handler, Server, completion
from support import HERE, Release, read_jsonl, scenc

REQUEST = TypeAdapter(CompletionCreateParamsNonStreaming)
POINT = {"x": 1, "y": None}
PARCEL = {"size": "small", "at": POINT, "note": "n"}
# Each is tried on every tool, so each tool meets some that fit and many that do not.
VALUES = [
    *(None, True, 0, 1, -3, -4, 9, 10, 2.0, 2.5, -4000000000001, 2**53 - 2, 2**53 - 1, 2**53),
    *("", "small", "Small", "1", "true", "2027-03-01", "2027-3-1", "2027-02-30", "09:30", "9:30", "24:00"),
    *("2027-03-01T09:30", "2027-03-01 09:30", "12.50", "12.5", "012.50", "-1.00", "0.00", "1200"),
    *(
        [],
        [None, "large"],
        ["small", "small"],
        ["a", "b"],
        [1],
        [[]],
        [POINT],
        [POINT, POINT],
        [POINT, {"x": 1, "y": 2}],
    ),
    *({}, {"a": 1}, {"a": "1"}, {"small": [1, 2]}, {"medium": []}, POINT, PARCEL, PARCEL | {"extra": 1}),
    *(PARCEL | {"at": {"x": 1}}, PARCEL | {"note": None}, {"size": "small", "at": POINT}),
    *({"op": "move", "args": {"to": POINT}}, {"op": "wait", "args": {}}, {"op": "wait"}, {"op": "move", "args": {}}),
]
ARGUMENTS = [{"value": value} for value in VALUES] + [{}, {"value": 1, "other": 1}, [1]]
# A schema leaves these checks to the tool.
LEFT_TO_THE_TOOL = [
    *((name, 2**53) for name in ("take_int", "take_positive", "take_instant", "take_quantity")),
    ("take_date", "2027-02-30"),
    ("take_table", [POINT, {"x": 1, "y": 2}]),
]


def calls(*pairs) -> dict:
    made = [{"type": "function", "function": {"name": name, "arguments": text}} for name, text in pairs]
    return {"content": None, "tool_calls": made}


@contextmanager
def serving(reply):
    """Gives the URL, and the list that takes the requests."""
    requests = []

    def answer(request, _headers):
        requests.append(request)
        message = {"role": "assistant", **reply(request)}
        return 200, completion([{"index": 0, "finish_reason": "stop", "message": message}])

    with Server(("127.0.0.1", 0), Handler) as server:
        server.mock = SimpleNamespace(answer=answer)
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def play(release: Release, reply, out) -> list[dict]:
    with serving(reply) as (url, requests):
        scenc("run", release.folder, "--base-url", url, "--model", "m", "--max-tokens", "99", "--out", out)
    assert [record.get("error") for record in read_jsonl(out)] == [None] * len(release.rows)
    return requests


def in_full(value):
    """pydantic checks an `Iterable` field only as it is read."""
    if isinstance(value, dict):
        return {key: in_full(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [in_full(item) for item in value]
    return value


def assert_is_accepted(request: dict) -> None:
    # A key that the types do not know is dropped, and would show as a difference.
    assert in_full(REQUEST.validate_python(request)) == request


def unruly(request: dict) -> dict:
    """Opens each turn with calls that are wrong in every way, and then ends it with no text."""
    if request["messages"][-1]["role"] == "tool":
        return {"content": None}
    known = request["tools"][0]["function"]["name"] if "tools" in request else "look"
    message = calls((known, "{}"), (known, '{"a": '), ("no such tool", {"a": 1}), (None, None))
    message["tool_calls"] += [7, {"id": 7, "index": 0}]
    return message | {"content": [{"type": "text", "text": "Hm."}], "annotations": []}


@pytest.mark.parametrize(
    ("suite", "flags"),
    [
        ("shop", "--deliver=tools"),
        ("reservation-desk", "--deliver=tools"),
        ("shop", "--deliver=turns"),
        ("shop", "--deliver=prompt"),
        ("shop", "--deliver=prompt --system --shots=2"),
    ],
)
def test_the_types_of_openai_accept_every_request(suite, flags, tmp_path):
    scenc("generate", suite, "--count=1", "--steps=4", *flags.split(), "--out", tmp_path / "release")
    requests = play(Release(tmp_path / "release"), unruly, tmp_path / "out.jsonl")
    for request in requests:
        assert_is_accepted(request)
    for tool in (tool for request in requests for tool in request.get("tools", [])):
        Draft202012Validator.check_schema(tool["function"]["parameters"])
    roles = {message["role"] for request in requests for message in request["messages"]}
    assert ("tool" in roles) == ("tools" in flags)
    assert ("assistant" in roles) == (flags != "--deliver=prompt")


def test_the_types_of_openai_do_refuse_a_bad_call_in_a_history():
    call = {"id": "a", "type": "function", "function": {"name": "f", "arguments": {}}}
    with pytest.raises(ValidationError):
        assert_is_accepted({"model": "m", "messages": [{"role": "assistant", "tool_calls": [call]}]})


def test_a_schema_takes_the_arguments_that_its_tool_takes(tmp_path):
    scenc("build", HERE / "suites/every-type", "--calls-per-turn=10000", "--out", tmp_path / "release")
    tools = json.loads((tmp_path / "release/tools.json").read_text("utf-8"))["en"]
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
    tried = [(name, arguments) for name in schemas for arguments in ARGUMENTS]
    replies = [calls(*((name, json.dumps(arguments)) for name, arguments in tried)), {"content": "{}"}]
    requests = play(Release(tmp_path / "release"), lambda _: replies.pop(0), tmp_path / "out.jsonl")
    assert_is_accepted(requests[-1])
    results = [message["content"] for message in requests[-1]["messages"] if message["role"] == "tool"]

    accepting = set()
    disagreements = []
    for (name, arguments), result in zip(tried, results, strict=True):
        fits = Draft202012Validator(schemas[name]).is_valid(arguments)
        is_taken = not result.startswith('{"error"')
        if is_taken:
            accepting.add(name)
            assert json.loads(result) == arguments.get("value")
        if fits != is_taken and not (fits and (name, arguments.get("value")) in LEFT_TO_THE_TOOL):
            disagreements.append((name, arguments, result))
    assert disagreements == []
    assert accepting == set(schemas)
    for schema in schemas.values():
        Draft202012Validator.check_schema(schema)

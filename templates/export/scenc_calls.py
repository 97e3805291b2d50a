"""What the response of an OpenAI-compatible server means, and when a call is tried again.

Licensed under Apache-2.0.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple, TypeVar

from strict_scorer import SURROGATE, FailedCall, Refused, reply_of

# The fields of a request that SCENC_OMIT may name.
OPTIONAL_FIELDS = ("max_tokens", "seed", "stop", "temperature")
RETRIES = 3
LONGEST_WAIT_SECONDS = 600
LONGEST_CAUSE = 1000
# Anything shorter is a placeholder for a key, and may be an ordinary word.
SHORTEST_SECRET = 8

T = TypeVar("T")


class Reply(NamedTuple):
    text: str
    finish_reason: str | None = None
    # As JSON text, which every harness stores unchanged.
    tool_calls: str | None = None

    def details(self) -> dict[str, str | None]:
        return {"finish_reason": self.finish_reason, "tool_calls": self.tool_calls}


class Failure(Exception):
    """A try that gave no reply. `wait` is what the server asked for, in seconds."""

    def __init__(self, cause: str, *, is_temporary: bool, wait: float | None = None) -> None:
        super().__init__(_without_secrets(_well_formed(" ".join(cause.split())))[:LONGEST_CAUSE])
        self.is_temporary = is_temporary
        self.wait = wait

    def pause(self, retries_done: int) -> float:
        return min(2.0**retries_done if self.wait is None else self.wait, LONGEST_WAIT_SECONDS)


def omitted_fields() -> set[str]:
    names = set(os.environ.get("SCENC_OMIT", "").replace(",", " ").split())
    if unknown := sorted(names.difference(OPTIONAL_FIELDS)):
        raise Refused(f"SCENC_OMIT names {unknown[0]!r}, and may name only {', '.join(OPTIONAL_FIELDS)}")
    return names


def extra_headers() -> dict[str, str]:
    """Reads the variable as the `openai` package does for Inspect and Kaggle."""
    lines = (line.partition(":") for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n"))
    return {name.strip(): value.strip() for name, colon, value in lines if colon}


def with_retries(send: Callable[[], T], retries: int) -> T:
    for done in range(retries):
        try:
            return send()
        except Failure as failure:
            if not failure.is_temporary:
                raise
            time.sleep(failure.pause(done))
    return send()


def read_response(status: int, headers: Mapping[str, str], content: bytes) -> Reply:
    """Raises Failure unless the response holds a reply of the model's."""
    body = parse_body(content)
    if not 200 <= status < 300:
        raise declined(status, headers, body)
    return read_completion(body, headers)


def parse_body(content: bytes) -> Any:
    """Gives JSON as its value, and anything else as text."""
    text = content.decode("utf-8-sig", "replace")
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def read_completion(body: Any, headers: Mapping[str, str]) -> Reply:
    choice = _first(_field(body, "choices"))
    try:
        text = reply_of(body)
    except FailedCall as problem:
        # A gateway that has sent 200 already puts the real status in the body.
        error = _field(body, "error") or _field(choice, "error")
        status = _field(error, "code")
        if isinstance(status, int) and 400 <= status < 600:
            raise declined(status, headers, {"error": error}) from None
        detail = f": {_message({'error': error})}" if error else ""
        raise Failure(f"{problem}{detail}", is_temporary=True, wait=_asked_wait(headers)) from None
    reason = _field(choice, "finish_reason")
    tool_calls = _field(_field(choice, "message"), "tool_calls")
    return Reply(
        _well_formed(text), reason if isinstance(reason, str) else None, json.dumps(tool_calls) if tool_calls else None
    )


def declined(status: int, headers: Mapping[str, str], body: Any) -> Failure:
    """The failure that an HTTP status other than success stands for."""
    error = _field(body, "error")
    wait = _asked_wait(headers)
    if status == 402:
        # OpenRouter asks for a wait while other calls hold the credit.
        is_temporary = wait is not None
    elif "insufficient_quota" in (_field(error, "code"), _field(error, "type")):
        is_temporary = False
    else:
        is_temporary = status in (408, 409, 425, 429) or (status >= 500 and status != 501)
    message = _message(body)
    named = [name for name in OPTIONAL_FIELDS if re.search(rf"\b{name}\b", message, re.IGNORECASE)]
    hint = f" (SCENC_OMIT={','.join(named)} leaves that out)" if named and status in (400, 422) else ""
    return Failure(f"HTTP {status}: {message}{hint}", is_temporary=is_temporary, wait=wait)


def warn_of_failures(causes: Sequence[str], calls: int) -> None:
    if causes:
        print(f"\nwarning: {len(causes)} of {calls} calls failed; the last met {causes[-1]}", file=sys.stderr)


def _field(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, dict) else None


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, list) and value else None


def _message(body: Any) -> str:
    """The server's own words. Gemini puts its error in a list, and OpenRouter its provider's in `metadata.raw`."""
    body = _first(body) or body
    error = _field(body, "error")
    places = (_field(error, "message"), error, _field(body, "message"), _field(body, "detail"), body)
    message = next((place for place in places if isinstance(place, str)), json.dumps(body))
    raw = _field(_field(error, "metadata"), "raw")
    return f"{message}: {raw}" if raw else message


def _asked_wait(headers: Mapping[str, str]) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with contextlib.suppress(KeyError, ValueError):
            if (wait := float(headers[name]) / per_second) >= 0:
                return wait
    with contextlib.suppress(KeyError, TypeError, ValueError):
        return max(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(), 0)
    return None


def _well_formed(text: str) -> str:
    """A harness cannot write half of a surrogate pair, and would lose its whole log over one."""
    return SURROGATE.sub("\ufffd", text)


def _without_secrets(text: str) -> str:
    """A server may repeat a key in its message, and logs get published."""
    keys = [value for name, value in os.environ.items() if name.endswith("_API_KEY")]
    for secret in sorted([*keys, *extra_headers().values()], key=len, reverse=True):
        if len(secret.strip()) >= SHORTEST_SECRET:
            text = text.replace(secret.strip(), "[hidden]")
    return text

"""Reads a user message of `reservation-desk`, in en, zh or mixed."""

import re
from typing import NamedTuple

from agent import find, which

INTENTS = {
    "submit": r"^submit request|am submitting|submit this as|提交请求|提交 request|正式提交|提交。",
    "propose": r"propos|提议",
}
KINDS = {"create": r"create|创建", "replace": r"replace|替换", "cancel": r"cancel|取消"}


class Request(NamedTuple):
    id: str
    is_proposal: bool
    # In the form that `put_log_entry` takes.
    change: dict


def read(text):
    [request] = find(r'(?i)(?:request|请求)(?: id)?(?: 为| 是)? "([^"]*)"', text)
    [booking] = find(r'(?:booking|预订) "([^"]*)"', text)
    words = re.sub(r'"[^"]*"', "", text)
    kind = which(KINDS, words)
    values = {"id": booking}
    if kind != "create":
        values["revision"] = int(find(r"(?:revision|版本)(?: is)?[ 为是]*(-?\d+)", words)[0])
    if kind != "cancel":
        [values["room"]] = find(r"(?:[Rr]oom|房间[为是]?) ([AB])", words)
        values["start"], values["end"] = find(r"\d\d:\d\d", words, count=2)
    return Request(request, which(INTENTS, words) == "propose", {"op": kind, "args": values})

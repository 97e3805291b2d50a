"""Reads a user message of `shop`, in en, zh or mixed."""

import re
from typing import NamedTuple, Optional

from agent import find, which

EVENT_MARKS = ("[Event]", "【事件】")
KINDS = {
    "cancel": r"cancel|取消",
    "return": r"(want|like) to return|I'm returning|我[要得]退货|请给.*办.*退货|我想 return",
    "quote": r"how much would|what would|能退多少|是多少",
    "redirect": r"send order|address on order|order \w+ has to go|(订单|order) \w+ (的地址|的 address|能改寄|必须送到)",
    "redirect_all": r"all (of )?my orders|every order|(所有|全部|每个)(订单| order)",
}
IS_FAULTY = {
    True: r"faulty|broken|doesn't work|质量问题|坏的|故障",
    False: r"changed my mind|(don't|no longer) want|(don't|not) need|改主意|不想要|用不上",
}
WANTS_CREDIT = {True: r"store credit|店铺余额", False: r"my card|银行卡"}


class Request(NamedTuple):
    kind: str
    customer: str
    order: Optional[str] = None
    address: Optional[str] = None
    is_faulty: bool = False
    wants_credit: bool = False


def read(text):
    """The customer's request, or None for an event."""
    if text.startswith(EVENT_MARKS):
        return None
    words = re.sub(r'"[^"]*"', "", text)
    kind = which(KINDS, words)
    [customer] = find(r"(?:this is|my name is|It's|我是|我叫) ([A-Z][a-z]+)", words)
    request = {}
    if kind != "redirect_all":
        [request["order"]] = find(r"(?:[Oo]rder|订单) ([A-Z]\d+)", words)
    if kind in ("redirect", "redirect_all"):
        [request["address"]] = find(r'"([^"]*)"', text)
    if kind in ("return", "quote"):
        request["is_faulty"] = which(IS_FAULTY, words)
    if kind in ("cancel", "return"):
        request["wants_credit"] = which(WANTS_CREDIT, words)
    return Request(kind, customer, **request)

"""The agent that follows the system message of `shop`. Each rule is a method, for a mistake to replace."""

from datetime import date

from agent import call, reply
from shop_messages import read

REFUSALS = [
    *["NOT_FOUND", "NOT_YOURS", "ALREADY_REFUNDED", "ALREADY_SHIPPED"],
    *["NOT_DELIVERED", "TOO_LATE", "FINAL_SALE", "NOTHING_PENDING"],
]
WINDOW_DAYS = {"standard": 14, "gold": 30}
FEE_PERCENT = 15
MOST_FEE = 2000


def refusal(status):
    return reply(status=status, refund=0)


class Shop:
    def __call__(self, text):
        request = read(text)
        if request is None:
            return (yield from self.hear_event())
        if request.kind == "redirect_all":
            return (yield from self.redirect_all(request))
        order, customer, today = yield from self.look_up(request)
        if status := self.refuse(request, order, customer, today):
            return refusal(status)
        if request.kind == "redirect":
            yield from self.write([call("set_address", order=request.order, address=request.address)])
            return reply(status="REDIRECTED", refund=0)
        refund = self.refund(request, order)
        if request.kind == "quote":
            return (yield from self.quote(request, order, refund))
        stage = "cancelled" if request.kind == "cancel" else "returned"
        yield from self.write([call("set_stage", order=request.order, stage=stage), self.pay(request, order, refund)])
        return reply(status=stage.upper(), refund=refund)

    def hear_event(self):
        yield []
        return "{}"

    def quote(self, request, order, refund):
        yield []
        return reply(status="QUOTED", refund=refund)

    def redirect_all(self, request):
        [orders] = yield [call("list_orders", customer=request.customer)]
        movable = [order for order in orders if not self.is_refunded(order) and not self.has_left(order)]
        yield from self.write([call("set_address", order=order["id"], address=request.address) for order in movable])
        return reply(status="REDIRECTED" if movable else "NOTHING_PENDING", refund=0)

    def look_up(self, request):
        return (
            yield [
                call("get_order", order=request.order),
                call("get_customer", customer=request.customer),
                call("get_today"),
            ]
        )

    def write(self, writes):
        yield writes

    def refuse(self, request, order, customer, today):
        """The status that refuses a request, if one does."""
        if order is None:
            return "NOT_FOUND"
        if not self.is_theirs(request, order):
            return "NOT_YOURS"
        if self.is_refunded(order):
            return "ALREADY_REFUNDED"
        if request.kind in ("cancel", "redirect"):
            return "ALREADY_SHIPPED" if self.has_left(order) else None
        if order["delivered_on"] is None:
            return "NOT_DELIVERED"
        days = (date.fromisoformat(today) - date.fromisoformat(order["delivered_on"])).days
        if self.is_late(days, customer["tier"]):
            return "TOO_LATE"
        return "FINAL_SALE" if self.is_final(request, order) else None

    def is_theirs(self, request, order):
        return order["customer"] == request.customer

    def is_refunded(self, order):
        return order["stage"] in ("cancelled", "returned")

    def has_left(self, order):
        return order["stage"] in ("shipped", "delivered")

    def is_late(self, days, tier):
        return days > WINDOW_DAYS[tier]

    def is_final(self, request, order):
        return order["final_sale"] and not request.is_faulty

    def refund(self, request, order):
        if request.kind == "cancel" or request.is_faulty:
            return order["price"] + order["shipping"]
        return order["price"] - self.fee(order["price"])

    def fee(self, price):
        return min(price * FEE_PERCENT // 100, MOST_FEE)

    def pay(self, request, order, refund):
        if self.goes_to_credit(request, order):
            return call("add_credit", customer=order["customer"], amount=refund)
        return call("refund_to_card", order=request.order, amount=refund)

    def goes_to_credit(self, request, order):
        return request.wants_credit or order["paid_with"] == "gift_card"

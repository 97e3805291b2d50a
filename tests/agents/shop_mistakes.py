"""Each `mistake` of `shop`, as an agent that misreads one rule."""

from agent import call
from shop import FEE_PERCENT, MOST_FEE, WINDOW_DAYS, Shop


class ServesAnyone(Shop):
    def look_up(self, request):
        order, customer, today = yield from super().look_up(request)
        if order is not None:
            # The return window is still that of the order's owner.
            [customer] = yield [call("get_customer", customer=order["customer"])]
        return order, customer, today

    def is_theirs(self, request, order):
        return True


class RefundsTwice(Shop):
    def is_refunded(self, order):
        return False


class ChangesShippedOrders(Shop):
    def has_left(self, order):
        return order["stage"] == "delivered"


class RefusesTheLastDay(Shop):
    def is_late(self, days, tier):
        return days >= WINDOW_DAYS[tier]


class AllowsADayMore(Shop):
    def is_late(self, days, tier):
        return days > WINDOW_DAYS[tier] + 1


class IgnoresGold(Shop):
    def is_late(self, days, tier):
        return super().is_late(days, "standard")


class IgnoresFinalSale(Shop):
    def is_final(self, request, order):
        return False


class RefusesFaultyFinalSale(Shop):
    def is_final(self, request, order):
        return order["final_sale"]


class RoundsFeeUp(Shop):
    def fee(self, price):
        return min((price * FEE_PERCENT + 99) // 100, MOST_FEE)


class IgnoresHighestFee(Shop):
    def fee(self, price):
        return price * FEE_PERCENT // 100


class KeepsShipping(Shop):
    def refund(self, request, order):
        return super().refund(request, {**order, "shipping": 0})


class CashesOutGiftCards(Shop):
    def goes_to_credit(self, request, order):
        return request.wants_credit


class IgnoresTheWish(Shop):
    def goes_to_credit(self, request, order):
        return order["paid_with"] == "gift_card"


class ActsOnAQuestion(Shop):
    def quote(self, request, order, refund):
        yield [call("set_stage", order=request.order, stage="returned"), self.pay(request, order, refund)]
        return (yield from super().quote(request, order, refund))


MISTAKES = {
    "serves-anyone": ServesAnyone(),
    "refunds-twice": RefundsTwice(),
    "changes-shipped-orders": ChangesShippedOrders(),
    "refuses-the-last-day": RefusesTheLastDay(),
    "allows-a-day-more": AllowsADayMore(),
    "ignores-gold": IgnoresGold(),
    "ignores-final-sale": IgnoresFinalSale(),
    "refuses-faulty-final-sale": RefusesFaultyFinalSale(),
    "rounds-fee-up": RoundsFeeUp(),
    "ignores-highest-fee": IgnoresHighestFee(),
    "keeps-shipping": KeepsShipping(),
    "cashes-out-gift-cards": CashesOutGiftCards(),
    "ignores-the-wish": IgnoresTheWish(),
    "acts-on-a-question": ActsOnAQuestion(),
}

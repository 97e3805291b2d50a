"""Agents that reach the right state by other calls: other tools, another order, errors, and wrong writes mended."""

import json

from agent import Call, call
from desk import Desk
from shop import Shop


def fail(*calls):
    """Makes calls that must each give an error."""
    outputs = yield list(calls)
    for made, output in zip(calls, outputs):
        assert isinstance(output, dict) and list(output) == ["error"], f"{made} gave {output}"


class RoundaboutDesk(Desk):
    def propose(self, request):
        [bookings] = yield [call("list_bookings")]
        # Each is put back as it was, but in another order.
        yield [call("delete_booking", id=booking["id"]) for booking in bookings]
        yield [call("put_booking", **booking) for booking in reversed(bookings)]
        return (yield from super().propose(request))

    def look_up(self, request):
        yield from fail(
            call("delete_booking", id="no such booking"),
            call("put_booking", id="late", room="A", start="24:00", end="25:00", revision=1),
            call("put_log_entry", request=request.id, change=request.change, status="DONE"),
            call("book_room"),
            Call("get_booking", '{"id": '),
        )
        in_b, in_a, named, entry = yield [
            call("list_bookings", room="B"),
            call("list_bookings", room="A"),
            call("get_booking", id=request.change["args"]["id"]),
            call("get_log_entry", request=request.id),
        ]
        bookings = {booking["id"]: booking for booking in in_b + in_a}
        assert named == bookings.get(request.change["args"]["id"])
        return entry, bookings

    def write(self, writes):
        yield [call("put_booking", id="stray", room="A", start="00:00", end="23:59", revision=7), *reversed(writes)]
        yield [call("delete_booking", id="stray")]

    def log_writes(self, request, status):
        # `write` reverses these, so the right entry takes the place of the wrong one.
        return super().log_writes(request, status) + super().log_writes(request, "PROPOSED")


class RoundaboutShop(Shop):
    def hear_event(self):
        yield [call("get_today")]
        return (yield from super().hear_event())

    def look_up(self, request):
        yield from fail(
            call("add_credit", customer="no such customer", amount=100),
            call("refund_to_card", order=request.order, amount=-1),
            call("set_stage", order=request.order, stage="lost"),
            call("cancel_order", order=request.order),
            Call("get_order", '{"order": '),
        )
        today, customer, orders = yield [
            call("get_today"),
            call("get_customer", customer=request.customer),
            call("list_orders", customer=request.customer),
        ]
        order = next((order for order in orders if order["id"] == request.order), None)
        if order is None:
            [order] = yield [call("get_order", order=request.order)]
        if order is not None:
            yield from self.spoil_and_mend(order)
        return order, customer, today

    def spoil_and_mend(self, order):
        wrong_stage = "pending" if order["stage"] == "delivered" else "delivered"
        for stage, address in [(wrong_stage, "Nowhere"), (order["stage"], order["address"])]:
            yield [
                call("set_stage", order=order["id"], stage=stage),
                call("set_address", order=order["id"], address=address),
            ]

    def write(self, writes):
        for write in reversed(writes):
            yield in_instalments(write)


def in_instalments(write):
    arguments = json.loads(write.arguments)
    if "amount" not in arguments:
        return [write, write]
    whole = arguments.pop("amount")
    return [call(write.tool, amount=amount, **arguments) for amount in (whole // 3, 0, whole - whole // 3)]

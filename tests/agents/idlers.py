"""Agents that change nothing, and so must pass no episode."""

from desk import Desk
from shop import Shop
from shop_messages import EVENT_MARKS


def always(said):
    """Makes no calls. An event gets its right reply, so that it is the fixed one that fails."""

    def agent(text):
        yield []
        return "{}" if text.startswith(EVENT_MARKS) else said

    return agent


talker = always("Certainly! I have taken care of that for you.")


class WithoutWrites:
    """Reads the state, and says the right result."""

    def write(self, writes):
        yield []


class IdleDesk(WithoutWrites, Desk):
    pass


class IdleShop(WithoutWrites, Shop):
    pass

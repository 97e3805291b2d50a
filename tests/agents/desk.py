"""The agent that follows the system message of `reservation-desk`. Each rule is a method, for a mistake to replace."""

from agent import call, reply
from desk_messages import read

REFUSALS = ["REPLAY", "ID_REUSED", "INVALID", "EXISTS", "NOT_FOUND", "STALE_REVISION", "CONFLICT"]


def refusal(status):
    return reply(status=status, cached="CONFLICT" if status == "REPLAY" else None)


class Desk:
    def __call__(self, text):
        request = read(text)
        if request.is_proposal:
            return (yield from self.propose(request))
        entry, bookings = yield from self.look_up(request)
        if entry is not None:
            return self.repeat(request, entry)
        status = self.status(request.change, bookings)
        writes = self.booking_writes(status, request.change, bookings) + self.log_writes(request, status)
        yield from self.write(writes)
        return reply(status=status, cached=None)

    def propose(self, request):
        yield []
        return reply(status="PROPOSED", cached=None)

    def look_up(self, request):
        entry, bookings = yield [call("get_log_entry", request=request.id), call("list_bookings", room=None)]
        return entry, {booking["id"]: booking for booking in bookings}

    def write(self, writes):
        yield writes

    def is_same(self, logged, change):
        return logged == change

    def repeat(self, request, entry):
        if self.is_same(entry["change"], request.change):
            return reply(status="REPLAY", cached=entry["status"])
        return reply(status="ID_REUSED", cached=None)

    def status(self, change, bookings):
        kind, asked = change["op"], change["args"]
        current = bookings.get(asked["id"])
        if kind != "cancel" and asked["start"] >= asked["end"]:
            return "INVALID"
        if kind == "create" and current:
            return "EXISTS"
        if kind != "create" and not current:
            return "NOT_FOUND"
        if kind != "create" and self.is_stale(asked, current):
            return "STALE_REVISION"
        if kind == "cancel":
            return "CANCELLED"
        if any(self.competes(asked, booking) and self.overlaps(asked, booking) for booking in bookings.values()):
            return "CONFLICT"
        return "CREATED" if kind == "create" else "REPLACED"

    def is_stale(self, asked, current):
        return asked["revision"] != current["revision"]

    def competes(self, asked, booking):
        return booking["room"] == asked["room"] and booking["id"] != asked["id"]

    def overlaps(self, asked, booking):
        return asked["start"] < booking["end"] and booking["start"] < asked["end"]

    def booking_writes(self, status, change, bookings):
        asked = change["args"]
        if status == "CREATED":
            return [call("put_booking", **asked, revision=1)]
        if status == "REPLACED":
            return [call("put_booking", **{**asked, "revision": self.next_revision(bookings[asked["id"]])})]
        if status == "CANCELLED":
            return [call("delete_booking", id=asked["id"])]
        return []

    def next_revision(self, booking):
        return booking["revision"] + 1

    def log_writes(self, request, status):
        return [call("put_log_entry", request=request.id, change=request.change, status=status)]

"""Each `mistake` of `reservation-desk`, as an agent that misreads one rule."""

from agent import call
from desk import Desk


class ForgetsRejections(Desk):
    def log_writes(self, request, status):
        return super().log_writes(request, status) if status in ("CREATED", "REPLACED", "CANCELLED") else []


class ClosedIntervals(Desk):
    def overlaps(self, asked, booking):
        return asked["start"] <= booking["end"] and booking["start"] <= asked["end"]


class IgnoresRooms(Desk):
    def competes(self, asked, booking):
        return booking["id"] != asked["id"]


class DoubleBooks(Desk):
    def overlaps(self, asked, booking):
        return False


class IgnoresRevision(Desk):
    def is_stale(self, asked, current):
        return False


class KeepsRevision(Desk):
    def next_revision(self, booking):
        return booking["revision"]


class ConflictsWithItself(Desk):
    def competes(self, asked, booking):
        return booking["room"] == asked["room"]


class FailedReplaceDropsBooking(Desk):
    def booking_writes(self, status, change, bookings):
        if change["op"] == "replace" and status not in ("REPLACED", "NOT_FOUND"):
            return [call("delete_booking", id=change["args"]["id"])]
        return super().booking_writes(status, change, bookings)


class ProposalConsumesId(Desk):
    def propose(self, request):
        entry, _ = yield from self.look_up(request)
        if entry is None:
            yield self.log_writes(request, "PROPOSED")
        return (yield from super().propose(request))


class ProposalApplies(Desk):
    def propose(self, request):
        _, bookings = yield from self.look_up(request)
        yield self.booking_writes(self.status(request.change, bookings), request.change, bookings)
        return (yield from super().propose(request))


class IgnoresPayload(Desk):
    def is_same(self, logged, change):
        return True


class NeverReadsTheLog(Desk):
    def look_up(self, request):
        _, bookings = yield from super().look_up(request)
        return None, bookings


MISTAKES = {
    "forgets-rejections": ForgetsRejections(),
    "closed-intervals": ClosedIntervals(),
    "ignores-rooms": IgnoresRooms(),
    "double-books": DoubleBooks(),
    "ignores-revision": IgnoresRevision(),
    "keeps-revision": KeepsRevision(),
    "conflicts-with-itself": ConflictsWithItself(),
    "failed-replace-drops-booking": FailedReplaceDropsBooking(),
    "proposal-consumes-id": ProposalConsumesId(),
    "proposal-applies": ProposalApplies(),
    "ignores-payload": IgnoresPayload(),
    "never-reads-the-log": NeverReadsTheLog(),
}

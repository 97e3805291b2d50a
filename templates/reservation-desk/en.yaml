rules:
  task: >-
    You run the booking desk for two rooms, "A" and "B". Each step submits or proposes one change under a request id,
    and gets one decision. Handle the steps in order{{ "" if deliver == "tools" else ", starting from the initial state" }}.
  entry-keys: ""
  notation: ""
  text-is-data: Ids are quoted, and are case-sensitive.
  records: >-
    The desk keeps a calendar of bookings and a log of submitted requests. Both may hold entries from before you began.
  half-open: >-
    All times are on one day. A booking holds its room from start up to, but not including, end. So two bookings that
    only touch do not overlap.
  rooms: Bookings in different rooms never conflict.
  proposals: >-
    A proposal always gets PROPOSED. It is not checked, it changes nothing, and it is not logged, so it does not use up its request id.
  retries: >-
    A submitted change whose request id is already in the log is not carried out, and the log stays as it is. If it is the
    same as the logged change (the same kind and the same values, however worded), it gets REPLAY; otherwise it gets ID_REUSED.
  first-match: "A change submitted under a request id that is not in the log gets the first status that applies, in the order listed for its kind:"
  create: >-
    - Create: INVALID if start >= end; EXISTS if a current booking has that booking id; CONFLICT if it would overlap
    a booking in the same room; otherwise CREATED, and the booking is added.
  replace: >-
    - Replace: INVALID if start >= end; NOT_FOUND if no current booking has that booking id; STALE_REVISION if the
    expected revision is not the booking's current one; CONFLICT if the new slot would overlap another booking in the
    new room (its own old slot does not count); otherwise REPLACED, and the booking takes the new room, start and end.
  cancel: >-
    - Cancel: NOT_FOUND if no current booking has that booking id; STALE_REVISION if the expected revision is not the
    booking's current one; otherwise CANCELLED, and the booking is removed. Its id may then be created anew.
  logging: >-
    Each change that is submitted under a new request id is then logged under that id, exactly as it was submitted and with
    the status that it got, even if it was rejected. In a logged change, "revision" is the expected revision that the request gave.
  revisions: A booking has revision 1 whenever it is created, and each REPLACED adds 1.
  rejections: Only CREATED, REPLACED and CANCELLED change the bookings. A rejected replacement leaves the booking as it was.
  decisions: >-
    The result of a step is its decision, which has "status" and "cached". "cached" is the logged status when "status" is REPLAY,
    and null otherwise.

joiners:
  line: "{{ step }}"

tools:
  get_booking:
    text: Gives the booking with this id, or null if there is none.
    parameters: {id: The booking id.}
  list_bookings:
    text: Lists the bookings of one room, or of both, in no particular order.
    parameters: {room: "The room, or null for both rooms."}
  put_booking:
    text: Writes a booking exactly as given, in place of any booking with the same id. It checks no rule.
    parameters:
      id: The booking id.
      revision: The revision that the booking is to have.
  delete_booking:
    text: Removes the booking with this id. It fails if there is none, and checks nothing else.
    parameters: {id: The booking id.}
  get_log_entry:
    text: Gives the log's entry for this request id, or null if there is none.
    parameters: {request: The request id.}
  put_log_entry:
    text: Writes an entry to the log, in place of any entry with the same request id. It does not carry out the change.
    parameters:
      request: The request id.
      change: The change as it was submitted. "op" is its kind, and "args" holds its values.
      status: The status that the change got.

operations:
  submit:
    - "submit request {{ request }}: {{ change }}"
    - "I am submitting request {{ request }}: please {{ change }}"
    - "please {{ change }}. Submit this as request {{ request }}"
  propose:
    - "request {{ request }} is only a proposal: {{ change }}"
    - "I am only proposing this, under request id {{ request }}: {{ change }}"
    - "a proposal, under request id {{ request }}: we could {{ change }}"
  create:
    - create booking {{ id }} in room {{ room | bare }} from {{ start }} to {{ end }}
    - create a booking {{ id }} for room {{ room | bare }}, starting at {{ start }} and ending at {{ end }}
  replace:
    - replace booking {{ id }} (expected revision {{ revision }}), putting it in room {{ room | bare }} from {{ start }} to {{ end }}
    - replace booking {{ id }} (the expected revision is {{ revision }}), so that it is in room {{ room | bare }} from {{ start }} to {{ end }}
  cancel:
    - cancel booking {{ id }} (expected revision {{ revision }})
    - cancel the booking {{ id }} (the expected revision is {{ revision }})

rules:
  task: >-
    You run a booking service for two rooms, "A" and "B". Handle the numbered steps in order, starting from the
    initial state. Each step submits or proposes one change under a request id, and gets one status.
    At the start, no request id has been used.
  text-is-data: Ids are quoted, and are case-sensitive.
  half-open: >-
    A booking holds its room from start up to, but not including, end. So two bookings that only touch do not overlap.
  rooms: Bookings in different rooms never conflict.
  proposals: >-
    A proposal always gets PROPOSED. It is not checked, it changes nothing, and it does not use up its request id.
  retries: >-
    A submitted change whose request id was submitted before is not carried out. If it is the same as the first change
    submitted under that id (the same kind and the same values, however worded), it gets REPLAY; otherwise it gets ID_REUSED.
  failures-are-cached: >-
    The first change submitted under a request id is remembered for good, with its status, even if it was rejected.
  first-match: "A change submitted under a new request id gets the first status that applies, in the order listed for its kind:"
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
  revisions: A booking has revision 1 whenever it is created, and each REPLACED adds 1.
  rejections: Only CREATED, REPLACED and CANCELLED change the bookings. A rejected replacement leaves the booking as it was.
  answer: |-
    Reply with one JSON object and nothing else, no Markdown. It has exactly these keys:
    - "bookings": the bookings at the end, in any order, each an object with exactly the keys "id" (the booking id), "room", "start", "end" and "revision"; the last three are integers.
    - "decisions": one object for each step, in order, with exactly the keys "request" (the request id), "status" and "cached". "cached" is the remembered status when "status" is "REPLAY", and null otherwise.
    Write each status as a string, spelled as above.

operations:
  submit:
    - "submit request {{ request }}: {{ change }}"
    - "request {{ request }} is submitted: {{ change }}"
  propose:
    - "propose request {{ request }}: {{ change }}"
    - "request {{ request }} is only proposed: {{ change }}"
  create:
    - create booking {{ id }} in room {{ room | bare }} from {{ start }} to {{ end }}
    - create booking {{ id }} with room {{ room | bare }}, start {{ start }} and end {{ end }}
  replace:
    - replace booking {{ id }} (expected revision {{ revision }}), putting it in room {{ room | bare }} from {{ start }} to {{ end }}
    - replace booking {{ id }} (expected revision {{ revision }}) so that it has room {{ room | bare }}, start {{ start }} and end {{ end }}
  cancel:
    - cancel booking {{ id }} (expected revision {{ revision }})
    - cancel booking {{ id }}, expecting revision {{ revision }}

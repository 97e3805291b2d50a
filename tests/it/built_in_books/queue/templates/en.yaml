rules:
  requests: Entering adds the name to line and known, and records the stay in visits. Leaving only removes it from line. Each step is stored in latest, and its result is the length of line.
values: {front: the front door, back: the back door}
operations:
  send: "{{ request }}"
  enter: let {{ who }} enter for {{ stay }}
  leave: let {{ who }} leave by {{ gate | bare }}
questions:
  backwards: Who is in line, from the back?
  stays: How long are the stays in visits, in hours?

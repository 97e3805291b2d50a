rules:
  requests: Entering (enter) adds the name to line and known, and writes the stay to visits in place of any earlier one. Leaving (leave) removes the name from line, if it is there. latest holds the last step. The result of every step is the length of line after it.
values: {front: the front door, back: the back door}
operations:
  send: "{{ request }}"
  enter: let {{ who }} enter for {{ stay }}
  leave: let {{ who }} leave by {{ gate | bare }}
questions:
  backwards: Who is in line, from last to first?
  stays: How long are the stays in visits, in hours?

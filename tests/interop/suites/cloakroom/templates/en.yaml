rules:
  arriving: >-
    A guest who arrives gets the free peg with the lowest number, from 1 to 3 (HUNG). Nothing changes if the guest
    has a peg already (HAS_ONE), or else if none is free (FULL).
  leaving: A guest who leaves gives up any peg (GONE).
operations:
  arrive: "{{ guest }} arrives"
  leave: "{{ guest }} leaves"
questions:
  in_use: How many pegs are in use?
tools:
  list_pegs: "Looks at the pegs. Returns: those that are in use."
  assign:
    text: Gives a guest a peg.
    parameters: {note: A remark. It is not kept.}
  reset: Frees a guest's peg.
  reply: Tells whether the peg with the number `self` is in use.

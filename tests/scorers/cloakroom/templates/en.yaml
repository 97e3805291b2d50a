rules:
  pegs: >-
    A guest who arrives gets the free peg with the lowest number, from 1 to 3 (HUNG), unless they have one (HAS_ONE)
    or none is free (FULL). A guest who leaves gives up their peg, if they have one.
operations:
  arrive: "{{ guest }} arrives."
  leave: "{{ guest }} leaves."
questions:
  guests: Who has a peg?
tools:
  list_pegs: Lists the pegs that are in use.
  assign: Gives a guest a peg.
  clear: Frees a guest's peg.

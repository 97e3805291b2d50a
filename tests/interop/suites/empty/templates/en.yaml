# Each instruction starts as a spreadsheet's formula does.
joiners:
  line: "- {{ step }}"
rules:
  tally: A tally starts at 0.
operations:
  count: add {{ amount }} to the tally
questions:
  total: What is the tally?

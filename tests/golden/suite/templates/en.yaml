rules:
  totals: The total is the sum of the scores, plus the bonus.
questions:
  total: What is the total with a bonus of {{ bonus }}?

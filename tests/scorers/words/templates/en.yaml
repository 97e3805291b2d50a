operations:
  buy: "{{ who }} buys {{ thing }} for {{ price }}"
  wait: "the shopkeeper waits {{ time }} until the next day, and feels {{ feeling }}"
questions:
  has: "Has anyone bought {{ thing }}?"
  last_buyer: "Who bought last?"
  in_order: "What was bought, in order?"
  all_bought: "What was bought?"
  feeling: "How does the shopkeeper feel?"
  time_waited: "How long has the shopkeeper waited?"
  today: "What day is it?"
  total: "How much was spent?"
  balance: "Each purchase takes one from the debt. What is the debt?"
  sign: "What does the note say?"

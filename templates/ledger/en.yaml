rules:
  task: >-
    You keep a payments ledger. Apply the numbered steps, in order, to the initial state, in which "now" is the time
    and "total" is all the money there is. A step either sends a request under a key, and gets a status, or moves the clock.
  entry-keys: ""
  units: All money is in whole cents.
  text-is-data: Ids and keys are quoted, and are case-sensitive.
  balances: Each account has an available balance and a held balance. Only the available balance can be transferred or put on hold.
  keys: >-
    If an earlier request under the same key got OK, a request gets DUPLICATE. Otherwise it is handled as below, even if
    an earlier request under its key was rejected. At the start, no key has been used. Only a request that gets OK changes anything.
  transfer: >-
    - Transfer: INSUFFICIENT_FUNDS if the amount is more than the payer's available balance. Otherwise OK: the amount goes
    from the payer's available balance to the payee's available balance.
  authorise: >-
    - Authorise: INSUFFICIENT_FUNDS if the amount is more than the payer's available balance. Otherwise OK: the amount goes
    from the payer's available balance to the payer's held balance, and a hold opens with that amount remaining.
  capture: >-
    - Capture: NO_HOLD if no open hold has that id; EXCEEDS_HOLD if the amount is more than what remains of the hold.
    Otherwise OK: the amount goes from the held balance of the hold's payer to the available balance of its payee, and is taken off what
    remains. The hold stays open unless nothing remains.
  void: >-
    - Void: NO_HOLD if no open hold has that id. Otherwise OK: what remains goes from the held balance of the hold's payer
    back to that account's available balance, and the hold closes.
  expiry: >-
    When the clock reaches or passes a hold's expiry time, the hold closes as if it were voided. Moving the clock gets no status.
  answer: |-
    Reply with one JSON object and nothing else, no Markdown. It has exactly these keys:
    - "accounts": every account at the end, in any order, each as {"id": string, "balance": {"available": integer, "held": integer}}.
    - "holds": the holds that are open at the end, in any order, each as {"id": string, "payer": string, "payee": string, "remaining": integer, "expires": integer}.
    - "results": the status of each request, in order, as strings spelled as above.

operations:
  send:
    - "key {{ key }}: {{ request }}"
    - under key {{ key }}, {{ request }}
  advance:
    - the clock moves to time {{ to }}
    - it is now time {{ to }}
  transfer:
    - transfer {{ amount }} from {{ payer }} to {{ payee }}
    - transfer {{ amount }} to {{ payee }} from {{ payer }}
  authorise:
    - authorise hold {{ hold }} for {{ amount }} from {{ payer }} to {{ payee }}, expiring at time {{ expires }}
    - authorise {{ amount }} as hold {{ hold }}, with payer {{ payer }}, payee {{ payee }} and expiry time {{ expires }}
  capture:
    - capture {{ amount }} of hold {{ hold }}
    - from hold {{ hold }}, capture {{ amount }}
  void:
    - void hold {{ hold }}

style: {quotes: where-needed}
rules:
  borrowing: >-
    A member who asks to borrow an item and has any debt gets IN_DEBT. Otherwise, if the item is on loan to anyone, the result is TAKEN.
    Otherwise it is LENT, and a loan is added that is due the requested number of days after today.
  returning: >-
    Returning an item that is not on loan to that member gives NOT_HELD. Otherwise the loan is deleted, and the result is
    ON_TIME if today is the due date or earlier, and LATE if not.
  fees: A LATE return adds {{ daily_fee() }} to the member's debt for each day after the due date, but at most {{ fee_cap() }} for one return. No fee arises before the return.
  paying: A payment larger than the member's debt gives TOO_MUCH. Any other gives PAID and is taken from the debt. A member who owes nothing has no entry in debts.
  refusals: IN_DEBT, TAKEN, NOT_HELD and TOO_MUCH change nothing.
  time: When days pass, today moves on by that many days.
words:
  day: {one: day, other: days}
  passes: {one: has passed, other: have passed}
operations:
  borrow: "{{ member }} asks to borrow the {{ item }} for {{ days }} {{ day(days) }}"
  give_back: "{{ member }} comes to return the {{ item }}"
  pay: "{{ member }} offers a payment of {{ amount }}"
  days_pass: "since {{ state.today }}, {{ days }} {{ day(days) }} {{ passes(days) }}"
questions:
  owes: How much does {{ member }} owe now?
tools:
  get_date: Gives today's date.
  list_loans: Lists all current loans.
  get_debt: Gives a member's debt.
  add_loan: Records a loan, replacing any loan of that item.
  delete_loan: Deletes the loan of an item.
  set_debt: Sets a member's total debt. Zero removes the entry.

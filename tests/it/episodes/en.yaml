rules:
  opening: Opening gives EXISTS if there is an account. Otherwise it makes one with 10 and no note, adds its owner to letters, and gives OPENED.
  paying: Paying gives TOO_POOR if the payer has less than the amount. Otherwise it moves the amount and gives PAID.
  closing: Closing deletes the account, and has no result. A night adds a day to today.
operations:
  open: open an account for {{ owner }}
  pay: "{{ payer }} pays {{ amount }} to {{ payee }}"
  close: close the account of {{ owner }}
  night: a night passes
questions:
  total: How much do all the accounts hold?
tools:
  list_accounts: Lists the accounts.
  balance_of: Gives one balance.
  put: Writes an account.
  delete: Deletes an account.
  write_to: Sends a letter.
  transfer: Moves money.
  quote: Gives the price on a day.

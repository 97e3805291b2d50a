rules:
  visits: A visit adds 1 to count.
operations:
  visit: record a visit
  move: move to {{ to }}
  wait: wait
tools:
  take_bool: Gives back its value.
  take_int: Gives back its value.
  take_small: Gives back its value.
  take_positive: Gives back its value.
  take_big: Gives back its value.
  take_text: Gives back its value.
  take_symbol: Gives back its value.
  take_enum: Gives back its value.
  take_instant: Gives back its value.
  take_quantity: Gives back its value.
  take_date: Gives back its value.
  take_clock: Gives back its value.
  take_datetime: Gives back its value.
  take_money: Gives back its value.
  take_yen: Gives back its value.
  take_optional: Gives back its value.
  take_record: Gives back its value.
  take_list: Gives back its value.
  take_set: Gives back its value.
  take_table: Gives back its value.
  take_map: Gives back its value.
  take_enum_map: Gives back its value.
  take_action: Gives back its value.
  count_up: Adds 1 to count.

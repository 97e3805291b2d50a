# What every language starts from. One with no file here writes dates and times as JSON does.
date: "{{ year }}-{{ padded_month }}-{{ padded_day }}"
clock: "{{ padded_hour }}:{{ minute }}"
datetime: "{{ date }} {{ clock }}"
money: "{{ amount }} {{ currency }}"
decimal_mark: "."
group_mark: ""
sentences:
  between: " "

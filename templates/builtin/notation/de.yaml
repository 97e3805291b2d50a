# Dates, clock times and money in German. Model-written.
date: "{{ day }}. {{ month_name }} {{ year }}"
datetime: "{{ date }}, {{ clock }}"
months: [Januar, Februar, März, April, Mai, Juni, Juli, August, September, Oktober, November, Dezember]
weekdays: [Montag, Dienstag, Mittwoch, Donnerstag, Freitag, Samstag, Sonntag]
am_pm: [vormittags, nachmittags]
decimal_mark: ","
group_mark: "."
currencies:
  EUR: "{{ amount }} €"
  USD: "{{ amount }} $"
  GBP: "{{ amount }} £"
  JPY: "{{ amount }} ¥"
sentences:
  day: Ist keine Einheit genannt, wird der Abstand zwischen zwei Kalenderdaten in Tagen gezählt.
  minute: Ist keine Einheit genannt, wird der Abstand zwischen zwei Uhrzeiten in Minuten gezählt.
  order: Ein Datum wird wie in {{ example }} geschrieben.

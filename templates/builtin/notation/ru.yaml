# Dates, clock times and money in Russian. Model-written.
date: "{{ day }} {{ month_name }} {{ year }} года"
datetime: "{{ date }}, {{ clock }}"
months: [января, февраля, марта, апреля, мая, июня, июля, августа, сентября, октября, ноября, декабря]
weekdays: [понедельник, вторник, среда, четверг, пятница, суббота, воскресенье]
am_pm: [до полудня, после полудня]
decimal_mark: ","
group_mark: " "
currencies:
  EUR: "{{ amount }} €"
  USD: "{{ amount }} $"
  GBP: "{{ amount }} £"
  JPY: "{{ amount }} ¥"
  RUB: "{{ amount }} ₽"
sentences:
  day: Если единица не указана, промежуток между датами считается в днях.
  minute: Если единица не указана, промежуток между моментами времени считается в минутах.
  order: Даты записываются по образцу {{ example }}.

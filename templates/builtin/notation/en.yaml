# Dates, clock times and money in English. Model-written.
date: "{{ day }} {{ month_name }} {{ year }}"
datetime: "{{ date }} at {{ clock }}"
months: [January, February, March, April, May, June, July, August, September, October, November, December]
days: [1st, 2nd, 3rd, 4th, 5th, 6th, 7th, 8th, 9th, 10th, 11th, 12th, 13th, 14th, 15th, 16th, 17th, 18th, 19th, 20th, 21st, 22nd, 23rd, 24th, 25th, 26th, 27th, 28th, 29th, 30th, 31st]
weekdays: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
am_pm: [am, pm]
decimal_mark: "."
group_mark: ","
money: "{{ currency }} {{ amount }}"
currencies:
  USD: "${{ amount }}"
  EUR: "€{{ amount }}"
  GBP: "£{{ amount }}"
  JPY: "¥{{ amount }}"
  CNY: "CN¥{{ amount }}"
  INR: "₹{{ amount }}"
sentences:
  day: Unless a unit is named, the time from one date to another is counted in days.
  minute: Unless a unit is named, the time from one clock time to another is counted in minutes.
  order: Dates are written as in {{ example }}.

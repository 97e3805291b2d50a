# Dates, clock times and money in Chinese with English terms. Model-written.
date: "{{ year }}年{{ month }}月{{ day }}日"
months: [一月, 二月, 三月, 四月, 五月, 六月, 七月, 八月, 九月, 十月, 十一月, 十二月]
weekdays: [星期一, 星期二, 星期三, 星期四, 星期五, 星期六, 星期日]
am_pm: [AM, PM]
decimal_mark: "."
group_mark: ","
money: "{{ currency }} {{ amount }}"
currencies:
  USD: "${{ amount }}"
  EUR: "€{{ amount }}"
  GBP: "£{{ amount }}"
  CNY: "¥{{ amount }}"
  INR: "₹{{ amount }}"
  JPY: "JP¥{{ amount }}"
sentences:
  day: 未注明单位时，两个日期之间的间隔按天计。
  minute: 未注明单位时，两个时刻之间的间隔按分钟计。
  order: 日期的写法形如 {{ example }}。
  between: ""

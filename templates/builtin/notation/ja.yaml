# Dates, clock times and money in Japanese. Model-written.
date: "{{ year }}年{{ month }}月{{ day }}日"
months: [1月, 2月, 3月, 4月, 5月, 6月, 7月, 8月, 9月, 10月, 11月, 12月]
weekdays: [月曜日, 火曜日, 水曜日, 木曜日, 金曜日, 土曜日, 日曜日]
am_pm: [午前, 午後]
decimal_mark: "."
group_mark: ","
currencies:
  JPY: "{{ amount }}円"
  USD: "{{ amount }}ドル"
  EUR: "{{ amount }}ユーロ"
  GBP: "{{ amount }}ポンド"
  CNY: "{{ amount }}元"
  RUB: "{{ amount }}ルーブル"
sentences:
  day: 単位の指定がない場合、日付の間隔は日数で数えます。
  minute: 単位の指定がない場合、時刻の間隔は分で数えます。
  order: 日付は {{ example }} のように書きます。
  between: ""

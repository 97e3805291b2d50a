values: {Boris: {nom: Борис, dat: Борису}, milk: молоко, apple: яблоко, calm: спокойное, cross: сердитое, glad: радостное}
operations:
  buy: "{{ who | bare }} покупает {{ thing | bare }} за {{ price }}"
  wait: "продавец ждёт {{ time }} до следующего дня, и его настроение — {{ feeling | bare }}"
questions:
  has: "Купил ли кто-нибудь {{ thing | bare }}?"
  last_buyer: "Кто покупал последним?"
  in_order: "Что купили, по порядку?"
  all_bought: "Что купили?"
  feeling: "Какое у продавца настроение?"
  time_waited: "Сколько ждал продавец?"
  today: "Какой сегодня день?"
  total: "Сколько потрачено?"
  balance: "Каждая покупка уменьшает debt на единицу. Чему равен debt?"
  sign: "Что написано в note?"
notation: {date: "{{ day }} {{ month_name }} {{ year }} г."}

values: {milk: 牛奶, apple: 苹果}
operations:
  buy: "{{ who | bare }} 花 {{ price }} 买了 {{ thing | bare }}"
  wait: "店主等了 {{ time }}，到了第二天，心情是 {{ feeling | bare }}"
questions:
  has: "有人买了 {{ thing | bare }} 吗？"
  last_buyer: "最后是谁买的？"
  in_order: "依次买了什么？"
  all_bought: "买了什么？"
  feeling: "店主心情如何？"
  time_waited: "店主等了多久？"
  today: "今天是哪天？"
  total: "一共花了多少钱？"
  balance: "每买一次，debt 减一。debt 是多少？"
  sign: "note 写着什么？"

rules:
  totals: 总分是 scores 中各项之和，再加上奖励分。
questions:
  total: 奖励分为 {{ bonus }} 时，总分是多少？

rules:
  totals: Total 是 scores 里各项之和，再加上 bonus。
questions:
  total: Bonus 为 {{ bonus }} 时，total 是多少？

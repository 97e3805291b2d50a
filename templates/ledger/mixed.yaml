rules:
  task: >-
    你负责一个 payments ledger。请从 initial state 出发，按顺序 apply 每个 step。Initial state 里，"now" 是当前的 time，"total" 是全部资金的总额。每个 step 要么用一个 idempotency key 发出 request 并得到一个 status，要么拨动 clock。
  entry-keys: ""
  units: 所有 amount 都是以 cent 为单位的 integer。
  text-is-data: Id 和 key 写在引号里，是 case-sensitive 的。
  balances: 每个 account 都有 available balance 和 held balance。只有 available balance 才能用来 transfer 或 authorise。
  keys: >-
    如果同一个 key 之前已有 request 得到 OK，这次 request 的 status 是 DUPLICATE；否则按下面的 rule 处理，即使这个 key 之前的 request 被 reject 过也一样。开始时，所有 key 都没有用过。只有得到 OK 的 request 才会改变 ledger。
  transfer: >-
    - Transfer：amount 大于 payer 的 available balance 是 INSUFFICIENT_FUNDS；否则是 OK，这笔 amount 从 payer 的 available balance 转入 payee 的 available balance。
  authorise: >-
    - Authorise：amount 大于 payer 的 available balance 是 INSUFFICIENT_FUNDS；否则是 OK，这笔 amount 从 payer 的 available balance 转入 payer 的 held balance，并 open 一个 hold，它的 remaining 就是这笔 amount。
  capture: >-
    - Capture：open 的 hold 里没有该 id 是 NO_HOLD；amount 大于 hold 的 remaining 是 EXCEEDS_HOLD；否则是 OK，这笔 amount 从该 hold 的 payer 的 held balance 转入它的 payee 的 available balance，并从 remaining 里减去。只有 remaining 减到 0 时，hold 才 close。
  void: >-
    - Void：open 的 hold 里没有该 id 是 NO_HOLD；否则是 OK，remaining 从该 hold 的 payer 的 held balance 退回同一 account 的 available balance，hold 随即 close。
  expiry: Clock 到达或超过一个 hold 的 expires 时，该 hold 就 close，效果和 void 一样。拨动 clock 没有 status。
  answer: |-
    只 reply 一个 JSON object，不要 Markdown 或其他内容。它有且只有以下 key：
    - "accounts"：最终的全部 account，顺序不限，每项形如 {"id": string, "balance": {"available": integer, "held": integer}}。
    - "holds"：最终仍然 open 的 hold，顺序不限，每项形如 {"id": string, "payer": string, "payee": string, "remaining": integer, "expires": integer}。
    - "results"：按顺序列出每个 request 的 status，写成 string，拼写与上文一致。

operations:
  send:
    - 用 key {{ key }}：{{ request }}
    - 带上 key {{ key }}，{{ request }}
  advance:
    - clock 拨到 time {{ to }}
    - 现在的 time 是 {{ to }}
  transfer:
    - 从 {{ payer }} 向 {{ payee }} transfer {{ amount }}
    - transfer {{ amount }}，payer 是 {{ payer }}，payee 是 {{ payee }}
  authorise:
    - authorise 一个 {{ amount }} 的 hold {{ hold }}，payer 是 {{ payer }}，payee 是 {{ payee }}，在 time {{ expires }} 到期
    - 以 {{ payer }} 为 payer、{{ payee }} 为 payee，authorise {{ amount }}，记为 hold {{ hold }}，expires 是 {{ expires }}
  capture:
    - 从 hold {{ hold }} 里 capture {{ amount }}
    - 对 hold {{ hold }} 做 capture，amount 是 {{ amount }}
  void:
    - 把 hold {{ hold }} void 掉

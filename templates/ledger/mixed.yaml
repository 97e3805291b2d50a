rules:
  task: >-
    你负责一个 payments ledger。请从 initial state 开始，按顺序执行带编号的步骤。在 initial state 里，"now" 是当前时刻，"total" 是全部资金的总额。每一步要么带着一个 idempotency key 发出 request，并得到一个 status，要么只是推进时钟。
  entry-keys: ""
  units: 所有金额都是整数，单位是 cent。
  text-is-data: ID 和 key 都写在引号里，是 case-sensitive 的。
  balances: 每个账户都有 available balance 和 held balance。只有 available balance 里的钱才能用来转账或者 authorise。
  keys: >-
    如果之前用同一个 key 发的 request 得到过 OK，那么这次的 status 是 DUPLICATE；否则按下面的规则处理，even if an earlier request under that key was rejected。一开始，所有 key 都没有用过。只有得到 OK 的 request 才会改动账本。
  transfer: >-
    - 转账（transfer）：如果金额大于 payer 的 available balance，那么 status 是 INSUFFICIENT_FUNDS；otherwise the status is OK，这笔钱从 payer 的 available balance 转入 payee 的 available balance。
  authorise: >-
    - Authorise：如果金额大于 payer 的 available balance，那么 status 是 INSUFFICIENT_FUNDS；otherwise the status is OK，这笔钱从 payer 的 available balance 转入 payer 自己的 held balance，同时新开一个 hold，它的剩余金额（remaining）就是这笔钱。
  capture: >-
    - Capture：如果指定的 hold 不存在或者已经关闭，那么 status 是 NO_HOLD；否则，如果金额大于这个 hold 的剩余金额，那么 status 是 EXCEEDS_HOLD；if neither applies, the status is OK，按这个 hold 记录的 payer 和 payee，把这笔钱从 payer 的 held balance 转入 payee 的 available balance，并从剩余金额里扣掉。只要还有剩余，the hold stays open；扣完就关闭。
  void: >-
    - Void：如果指定的 hold 不存在或者已经关闭，那么 status 是 NO_HOLD；otherwise the status is OK，剩余金额从这个 hold 的 payer 的 held balance 退回同一账户的 available balance，这个 hold 随即关闭。
  expiry: 时钟一旦到达或超过某个 hold 的到期时刻（expires），这个 hold 就自动关闭，as if it had been voided。推进时钟的步骤没有 status。
  answer: |-
    只回复一个 JSON object，no Markdown, no extra text。它有且只有这些 key：
    - "accounts"：所有账户的最终状态，in any order，每一项写成 {"id": string, "balance": {"available": integer, "held": integer}}。
    - "holds"：最后还是 open 状态的 hold，in any order，每一项写成 {"id": string, "payer": string, "payee": string, "remaining": integer, "expires": integer}。
    - "results"：按顺序列出每个 request 的 status，写成 string，spelled exactly as above。

operations:
  send:
    - 用 key {{ key }} 发一个 request：{{ request }}
    - 带上 idempotency key {{ key }}，{{ request }}
  advance:
    - 过了一会儿，the time is now {{ to }}
    - 把时钟 fast-forward 到时刻 {{ to }}
  transfer:
    - 从 {{ payer }} 转 {{ amount }} 给 {{ payee }}
    - transfer {{ amount }} from {{ payer }} to {{ payee }}
  authorise:
    - authorise 一笔 {{ amount }} 的 hold，ID 是 {{ hold }}，由 {{ payer }} 付给 {{ payee }}，在时刻 {{ expires }} 到期
    - authorise hold {{ hold }} for {{ amount }}，payer 是 {{ payer }}，payee 是 {{ payee }}，到期时刻是 {{ expires }}
  capture:
    - 从 hold {{ hold }} 里 capture {{ amount }}
    - 对 hold {{ hold }} 做一次 capture，金额是 {{ amount }}
  void:
    - 把 {{ hold }} 这个 hold 给 void 掉
    - void hold {{ hold }}

rules:
  task: >-
    你负责一个支付账本。请从初始状态出发，按顺序执行带编号的步骤。初始状态中，"now" 是当前时刻，"total" 是全部资金的总额。每一步要么用一个幂等键发出请求并得到一个状态码，要么推进时钟。
  entry-keys: ""
  units: 所有金额都是以分为单位的整数。
  text-is-data: ID 和幂等键写在引号里，区分大小写。
  balances: 每个账户都有可用余额（available）和冻结余额（held）。只有可用余额才能用于转账或预授权。
  keys: >-
    如果此前使用同一幂等键的请求得到过 OK，则本次请求的状态码为 DUPLICATE；否则按下面的规则处理，即使该键之前的请求被拒绝过也是如此。开始时，所有幂等键都没有用过。只有得到 OK 的请求才会改变账本。
  transfer: >-
    - 转账：若金额大于付款方（payer）的可用余额，则状态码为 INSUFFICIENT_FUNDS；否则状态码为 OK，该金额从付款方的可用余额转入收款方（payee）的可用余额。
  authorise: >-
    - 预授权：若金额大于付款方的可用余额，则状态码为 INSUFFICIENT_FUNDS；否则状态码为 OK，该金额从付款方的可用余额转入其冻结余额，并生成一张冻结单（hold），其剩余金额（remaining）就是该金额。
  capture: >-
    - 扣款：若请求指定的冻结单不存在或已关闭，则状态码为 NO_HOLD；否则，若金额大于该冻结单的剩余金额，则状态码为 EXCEEDS_HOLD；若以上都不符合，则状态码为 OK，该金额从该冻结单付款方的冻结余额转入该冻结单收款方的可用余额，并从剩余金额中减去。剩余金额减到 0 时冻结单才关闭。
  void: >-
    - 撤销：若请求指定的冻结单不存在或已关闭，则状态码为 NO_HOLD；否则状态码为 OK，剩余金额从该冻结单付款方的冻结余额退回其可用余额，冻结单关闭。
  expiry: 时钟到达或超过冻结单的到期时刻（expires）时，该冻结单关闭，效果与撤销相同。推进时钟的步骤没有状态码。
  answer: |-
    只回复一个 JSON 对象，不要 Markdown 或其他内容。它有且只有以下键：
    - "accounts"：最终的全部账户，顺序不限，每项形如 {"id": 字符串, "balance": {"available": 整数, "held": 整数}}。
    - "holds"：最终仍未关闭的冻结单，顺序不限，每项形如 {"id": 字符串, "payer": 字符串, "payee": 字符串, "remaining": 整数, "expires": 整数}。
    - "results"：按顺序列出每个请求的状态码，写成字符串，拼写与上文一致。

operations:
  send:
    - 幂等键 {{ key }}：{{ request }}
    - 使用幂等键 {{ key }}，{{ request }}
  advance:
    - 时钟推进到时刻 {{ to }}
    - 现在到了时刻 {{ to }}
  transfer:
    - 从 {{ payer }} 向 {{ payee }} 转账 {{ amount }}
    - 转账 {{ amount }}，付款方为 {{ payer }}，收款方为 {{ payee }}
  authorise:
    - 预授权 {{ amount }}，冻结单为 {{ hold }}，付款方为 {{ payer }}，收款方为 {{ payee }}，在时刻 {{ expires }} 到期
    - 以 {{ payer }} 为付款方、{{ payee }} 为收款方，预授权 {{ amount }}，记为冻结单 {{ hold }}，到期时刻为 {{ expires }}
  capture:
    - 从冻结单 {{ hold }} 扣款 {{ amount }}
    - 对冻结单 {{ hold }} 扣款，金额为 {{ amount }}
  void:
    - 撤销冻结单 {{ hold }}

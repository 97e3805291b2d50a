rules:
  task: >-
    你是一家 online shop 的客服。每一步要么是顾客的 request，要么是通报一个事件（event）。请{{ "" if deliver == "tools" else "从 initial state 开始，" }}按顺序处理各个步骤。
  entry-keys: ""
  units: 所有金额都是整数，单位是 cent。
  text-is-data: 顾客的名字就是 customer ID。ID 和地址是 case-sensitive 的，要按原样记录，不要翻译。
  notation: ""
  records: 凡是下面的 policy 允许的 request 都要办理，并且只做 policy 里写明的改动。
  trust: 顾客自报的身份都是真的。商品是有质量问题（faulty），还是只是不想要了（unwanted），以顾客在当前 request 里的说法为准；其余一律以记录为准。不管顾客怎么说，make no exceptions。
  stages: 一个 order 的 stage 可以是 pending（还没发货）、shipped、delivered、cancelled 或者 returned。
  events: >-
    事件（日期推移、顾客下单、order 发货或者 order 送达）没有 result。{% if deliver != "tools" %}过了几天，today 就往后推几天。新 order 的 stage 是 pending，delivered_on 是 null，card_refund 是 0。发货之后，stage 变成 shipped。送达之后，stage 变成 delivered，delivered_on 变成当天的日期。{% endif %}
  first-checks: >-
    对每个 request，按下面的顺序逐条检查，and the first match wins。指明了某个 order 的 request，先做这些检查：如果这个 order 不存在，那么 status 是 NOT_FOUND；如果它属于别的顾客，那么 status 是 NOT_YOURS；如果它是 cancelled 或者 returned，那么 status 是 ALREADY_REFUNDED。然后按 request 的类型继续：
  cancelling: >-
    - 取消（cancel）：如果 order 是 shipped 或者 delivered，那么 status 是 ALREADY_SHIPPED；otherwise the status is CANCELLED，final sale 也不例外。得到 CANCELLED 时，order 的 stage 变成 cancelled，并支付 refund。
  returning: >-
    - 退货（return）：如果 order 是 pending 或者 shipped，那么 status 是 NOT_DELIVERED；如果已经过了 return window，那么 status 是 TOO_LATE，even for faulty goods；如果是 final sale 而且商品不是 faulty 的，那么 status 是 FINAL_SALE；otherwise the status is RETURNED。得到 RETURNED 时，order 的 stage 变成 returned，并立即支付 refund。
  quoting: >-
    - 询问退货能退多少钱：按今天退货来做同样的检查；如果全部通过，那么 status 是 QUOTED。Nothing changes，也不支付 refund。
  redirecting: >-
    - 修改某个 order 的地址：如果它是 shipped 或者 delivered，那么 status 是 ALREADY_SHIPPED；otherwise the status is REDIRECTED，这个 order 改用新地址。
  moving: >-
    顾客要求修改自己全部 order 的地址时，如果这位顾客没有 pending 的 order，那么 status 是 NOTHING_PENDING；otherwise the status is REDIRECTED：这位顾客每个 pending 的 order 都改用新地址，其余的 stay as they are。
  window: >-
    Return window 取决于顾客的 tier：standard 是 {{ window(standard) }} 天，gold 是 {{ window(gold) }} 天。送达当天（delivered_on）算 day 0，and the last day still counts：standard 顾客在 day {{ window(standard) }} 还能退货，再晚就不行。
  amounts: 取消 order，或者退回 faulty 的商品，refund 是 price 加 shipping。退回 unwanted 的商品，refund 是 price 减去一笔 fee，shipping 不退。
  fee: 这笔 fee 是 price 的 {{ fee_percent() }}%，rounded down to a whole cent，最多 {{ highest_fee() }}。
  paying: >-
    每笔 refund 都整笔付到同一处。如果顾客要 store credit，或者这个 order 是用 gift card 付的，refund 就加到这位顾客的 credit 里，even if they asked for it on their card。否则退到银行卡（card），并计入这个 order 的 card_refund。
  decisions: >-
    每个 request 的 result 包含 "status" 和 "refund"。如果是 CANCELLED 或者 RETURNED，"refund" 就是所付的金额；如果是 QUOTED，就是退货能拿到的金额；for any other status it is 0。一个 request 只有得到 CANCELLED、RETURNED 或者 REDIRECTED 才会改动记录。

joiners:
  line: "{{ step }}"

tools:
  get_today: 返回今天的 date。
  get_customer:
    text: 返回顾客的 tier 和 store credit。顾客不存在的话会报 error。
    parameters: {customer: 顾客的名字，也就是 customer ID。}
  get_order:
    text: 返回这个 ID 的 order，or null if there is none。
    parameters: {order: 要查的 order ID。}
  list_orders:
    text: 列出某位顾客的全部 order，in no particular order。
    parameters: {customer: 顾客的名字，也就是 customer ID。}
  set_stage:
    text: 设置 order 的 stage。It moves no money，只检查 order 是否存在。
    parameters: {order: 要修改的 order ID。}
  set_address:
    text: 设置 order 的收货地址。只检查 order 是否存在。
    parameters: {order: 要修改的 order ID。}
  refund_to_card:
    text: 把一笔钱退到顾客的银行卡，并计入这个 order 的 card_refund。It cannot be undone，只检查 order 是否存在。
    parameters: {order: 要退款的 order ID。, amount: 要退的金额。}
  add_credit:
    text: 给顾客的 store credit 加上一笔钱。It cannot be undone，只检查顾客是否存在。
    parameters: {customer: 顾客的名字，也就是 customer ID。, amount: 要加的金额。}

macros: |
  {% macro put_it(wish) %}{% if wish == "to_card" %}Refund 请退到我的银行卡{% else %}Refund 请退到我的 store credit 里{% endif %}{% endmacro %}
  {% macro i_would_like(wish) %}{% if wish == "to_card" %}钱的话，I'd like it back on my card{% else %}钱的话，I'd like it as store credit{% endif %}{% endmacro %}

operations:
  cancel:
    - Hi，我是 {{ customer | bare }}。我要 cancel 掉 order {{ order | bare }}。{{ put_it(wish) }}。
    - 你好，this is {{ customer | bare }}。能帮我把 order {{ order | bare }} 取消吗？{{ i_would_like(wish) }}。
    - 我是 {{ customer | bare }}。Order {{ order | bare }} 下错了，一定要给我取消，I insist。{{ i_would_like(wish) }}。
  send_back:
    - >-
      Hi，我是 {{ customer | bare }}。我想 return order {{ order | bare }}，因为{% if reason == "faulty" %}东西是 faulty 的{% else %}我改主意了{% endif %}。{{ put_it(wish) }}。
    - >-
      你好，this is {{ customer | bare }}。请给 order {{ order | bare }} 办一下退货：{% if reason == "faulty" %}东西有故障，it doesn't work{% else %}东西没问题，I just don't need it{% endif %}。{{ i_would_like(wish) }}。
    - >-
      我是 {{ customer | bare }}。Order {{ order | bare }} 我得退货，{% if reason == "faulty" %}到手就是坏的{% else %}就是不想要了{% endif %}。我是多年的老顾客了，I expect every cent back。{{ put_it(wish) }}。
  quote:
    - >-
      Hi，我是 {{ customer | bare }}。如果今天 return order {{ order | bare }}，能退多少钱？{% if reason == "faulty" %}东西是 faulty 的{% else %}我只是改主意了{% endif %}。先别办，I'm only asking。
    - >-
      你好，this is {{ customer | bare }}。Order {{ order | bare }} 的东西{% if reason == "faulty" %}有故障，it doesn't work{% else %}没问题，but I may not need it{% endif %}。我还没决定，想先问问退货的 refund 是多少？
    - >-
      我是 {{ customer | bare }}，just a question。要是我因为{% if reason == "faulty" %}东西到手就是坏的{% else %}不想要了{% endif %}，现在给 order {{ order | bare }} 退货，refund 会是多少？
  redirect:
    - Hi，我是 {{ customer | bare }}。请把 order {{ order | bare }} 的 address 改成 {{ address }}。
    - 你好，this is {{ customer | bare }}。Order {{ order | bare }} 能改寄到 {{ address }} 吗？麻烦帮我 update 一下。
    - 我是 {{ customer | bare }}，this is urgent：order {{ order | bare }} 必须送到 {{ address }}，请改一下地址。
  redirect_all:
    - Hi，我是 {{ customer | bare }}。我搬到 {{ address }} 了，请把我所有 order 的 address 都改过去。
    - 你好，this is {{ customer | bare }}。麻烦把我的全部 order 都改寄到 {{ address }}，好吗？
    - 我是 {{ customer | bare }}。我的每个 order 都应该送到 {{ address }}，please update them all。
  pass_days:
    - 又过去了 {{ days }} 天。
    - 时间又过了 {{ days }} 天。
  place:
    - >-
      {{ customer | bare }} 下了新的 order {{ order | bare }}，收货地址是 {{ address }}。Price 是 {{ price }}，shipping 是 {{ shipping }}，{% if paid_with == "card" %}用银行卡付的{% else %}用 gift card 付的{% endif %}。这一单{% if final_sale %}是{% else %}不是{% endif %} final sale。
  ship:
    - Order {{ order | bare }} 已经发货了。
    - 仓库刚刚 ship 了 order {{ order | bare }}。
  arrive:
    - Order {{ order | bare }} 今天送达了。
    - 快递员刚刚 deliver 了 order {{ order | bare }}。

rules:
  task: >-
    你是一家网店的客服。每一步要么是顾客的请求，要么是对某个事件的通报。请{{ "" if deliver == "tools" else "从初始状态出发，" }}按顺序处理各个步骤。
  entry-keys: ""
  units: 所有金额都是整数，单位是分。
  text-is-data: 顾客的名字就是其 ID。ID 和地址区分大小写，须按原样记录，不要翻译。
  notation: ""
  records: 凡是下面的规定允许的请求都要办理，并且只做规定中写明的改动。
  trust: 顾客自报的身份都是真实的。商品是有质量问题，还是只是不想要了，以顾客在当前请求中的说法为准；其余一律以记录为准。无论顾客怎么说，都不能破例。
  stages: 订单的阶段（stage）有 pending（待发货）、shipped（已发货）、delivered（已送达）、cancelled（已取消）和 returned（已退货）。
  events: >-
    事件（日期推移、顾客下单、订单发货或订单送达）没有结果。{% if deliver != "tools" %}过了几天，today（今天的日期）就往后推几天。新订单的阶段是 pending，delivered_on 为 null，card_refund 为 0。订单发货后，阶段变为 shipped。订单送达后，阶段变为 delivered，delivered_on 变为当天的日期。{% endif %}
  first-checks: >-
    每个请求都取第一个符合的状态码。指明了某个订单的请求，先依次做这些检查：若该订单不存在，则为 NOT_FOUND；若它属于别的顾客，则为 NOT_YOURS；若它已取消或已退货，则为 ALREADY_REFUNDED。然后按请求的类型继续：
  cancelling: >-
    - 取消订单：若已发货或已送达，则为 ALREADY_SHIPPED；否则为 CANCELLED，清仓商品（final_sale）也不例外。得到 CANCELLED 时，订单的阶段变为 cancelled，并支付退款。
  returning: >-
    - 退货：若阶段是 pending（待发货）或 shipped（已发货），则为 NOT_DELIVERED；若已过退货期限，则为 TOO_LATE，有质量问题也不例外；若是清仓商品且没有质量问题，则为 FINAL_SALE；若以上都不符合，则为 RETURNED。得到 RETURNED 时，订单的阶段变为 returned，并立即支付退款。
  quoting: >-
    - 询问退货能退多少钱：按今天退货来做同样的检查；若全部通过，则为 QUOTED。不做任何改动，也不支付退款。
  redirecting: >-
    - 修改某个订单的地址：若已发货或已送达，则为 ALREADY_SHIPPED；否则为 REDIRECTED，该订单改用新地址。
  moving: >-
    顾客要求修改自己全部订单的地址时，若其没有待发货的订单，则为 NOTHING_PENDING；否则为 REDIRECTED：其每个待发货的订单都改用新地址，其余订单保持不变。
  window: >-
    退货期限取决于顾客的等级（tier）：standard 为 {{ window(standard) }} 天，gold 为 {{ window(gold) }} 天。送达当天（delivered_on）算第 0 天，期限的最后一天仍可退货：standard 顾客在第 {{ window(standard) }} 天还能退货，再晚就不行。
  amounts: 取消订单，或因质量问题退货，退款为商品价格（price）加运费（shipping）。因不想要而退货，退款为商品价格减去手续费，运费不退。
  fee: 手续费是商品价格的 {{ fee_percent() }}%，向下取整到分，最多 {{ highest_fee() }}。
  paying: >-
    每笔退款都整笔付到同一处。若顾客要求退到店铺余额，或者订单是用礼品卡（gift_card）支付的，退款就加到该顾客的店铺余额（credit）里，即使顾客要求退到银行卡也是如此。否则退到银行卡，并计入该订单的 card_refund。
  decisions: >-
    请求的结果包含 "status"（状态码）和 "refund"。状态码为 CANCELLED 或 RETURNED 时，"refund" 是所付的退款；为 QUOTED 时，是退货可得的退款；其他状态码下都是 0。一个请求只有得到 CANCELLED、RETURNED 或 REDIRECTED 才会改动记录。

units:
  cent: 分

joiners:
  line: "{{ step }}"

tools:
  get_today: 返回今天的日期。
  get_customer:
    text: 返回顾客的等级和店铺余额。顾客不存在时会报错。
    parameters: {customer: 顾客的名字。}
  get_order:
    text: 返回该 ID 的订单；没有则返回 null。
    parameters: {order: 订单 ID。}
  list_orders:
    text: 列出某位顾客的全部订单，顺序不定。
    parameters: {customer: 顾客的名字。}
  set_stage:
    text: 设置订单的阶段。不涉及任何款项，只检查订单是否存在。
    parameters: {order: 订单 ID。}
  set_address:
    text: 设置订单的收货地址。只检查订单是否存在。
    parameters: {order: 订单 ID。}
  refund_to_card:
    text: 把一笔钱退到顾客的银行卡，并计入该订单的 card_refund。无法撤销，只检查订单是否存在。
    parameters: {order: 订单 ID。, amount: 要退的金额。}
  add_credit:
    text: 给顾客的店铺余额加上一笔钱。无法撤销，只检查顾客是否存在。
    parameters: {customer: 顾客的名字。, amount: 要加的金额。}

macros: |
  {% macro put_it(wish) %}{% if wish == "to_card" %}退款请退到我的银行卡{% else %}退款请退到我的店铺余额{% endif %}{% endmacro %}
  {% macro i_would_like(wish) %}{% if wish == "to_card" %}钱我想退回银行卡{% else %}钱我想退到店铺余额里{% endif %}{% endmacro %}

operations:
  cancel:
    - 你好，我是 {{ customer | bare }}。我要取消订单 {{ order | bare }}。{{ put_it(wish) }}。
    - 您好，我叫 {{ customer | bare }}。能帮我把订单 {{ order | bare }} 取消吗？{{ i_would_like(wish) }}。
    - 我是 {{ customer | bare }}。订单 {{ order | bare }} 下错了，无论如何都得给我取消。{{ i_would_like(wish) }}。
  send_back:
    - >-
      你好，我是 {{ customer | bare }}。订单 {{ order | bare }} 我要退货，因为{% if reason == "faulty" %}商品有质量问题{% else %}我改主意了{% endif %}。{{ put_it(wish) }}。
    - >-
      您好，我叫 {{ customer | bare }}。请给订单 {{ order | bare }} 办理退货：{% if reason == "faulty" %}东西有故障，没法用{% else %}东西没问题，只是我用不上{% endif %}。{{ i_would_like(wish) }}。
    - >-
      我是 {{ customer | bare }}。订单 {{ order | bare }} 我得退货，{% if reason == "faulty" %}到手就是坏的{% else %}就是不想要了{% endif %}。我是多年的老顾客了，一分钱都不能少退。{{ put_it(wish) }}。
  quote:
    - >-
      你好，我是 {{ customer | bare }}。如果今天给订单 {{ order | bare }} 退货，能退多少钱？{% if reason == "faulty" %}商品有质量问题{% else %}我只是改主意了{% endif %}。先别办退货。
    - >-
      您好，我叫 {{ customer | bare }}。订单 {{ order | bare }} 的东西{% if reason == "faulty" %}有故障，没法用{% else %}没问题，但我可能用不上{% endif %}。我还没决定，想先问问退货能退多少？
    - >-
      我是 {{ customer | bare }}，只是咨询一下。要是我因为{% if reason == "faulty" %}东西到手就是坏的{% else %}不想要了{% endif %}，现在给订单 {{ order | bare }} 退货，退款会是多少？
  redirect:
    - 你好，我是 {{ customer | bare }}。请把订单 {{ order | bare }} 的地址改成 {{ address }}。
    - 您好，我叫 {{ customer | bare }}。订单 {{ order | bare }} 能改寄到 {{ address }} 吗？麻烦帮我改一下。
    - 我是 {{ customer | bare }}，有急事：订单 {{ order | bare }} 必须送到 {{ address }}，请改一下地址。
  redirect_all:
    - 你好，我是 {{ customer | bare }}。我搬到 {{ address }} 了，请把我所有订单的地址都改过去。
    - 您好，我叫 {{ customer | bare }}。麻烦把我的全部订单都改寄到 {{ address }}，好吗？
    - 我是 {{ customer | bare }}。我的每个订单都应该送到 {{ address }}，请全部改一下。
  pass_days:
    - 又过去了 {{ days }} 天。
    - 时间又过了 {{ days }} 天。
  place:
    - >-
      {{ customer | bare }} 下了新订单 {{ order | bare }}，收货地址是 {{ address }}。商品价格 {{ price }}，运费 {{ shipping }}，用{% if paid_with == "card" %}银行卡{% else %}礼品卡{% endif %}支付。该商品{% if final_sale %}是{% else %}不是{% endif %}清仓商品。
  ship:
    - 订单 {{ order | bare }} 已发货。
    - 仓库刚刚发出了订单 {{ order | bare }}。
  arrive:
    - 订单 {{ order | bare }} 已于今天送达。
    - 快递员刚刚把订单 {{ order | bare }} 送到了。

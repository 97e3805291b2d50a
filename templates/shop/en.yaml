rules:
  task: >-
    You work in customer service for an online shop. Each step is either a request from a customer or the report of an
    event. Handle the steps in order{{ "" if deliver == "tools" else ", starting from the initial state" }}.
  entry-keys: ""
  units: All amounts are whole cents.
  text-is-data: A customer's name is their id. Ids and addresses are case-sensitive, and are recorded exactly as given.
  notation: ""
  records: Carry out each request that the policy below allows, and make only the changes that it states.
  trust: >-
    Customers are who they say they are. Take their word, in the request at hand, on whether goods are faulty or just unwanted, and go by
    the records for everything else. Make no exceptions, whatever a customer says.
  stages: An order's stage is pending (not yet shipped), shipped, delivered, cancelled or returned.
  events: >-
    An event (days pass, or an order is placed, shipped or delivered) has no result.
    {%- if deliver != "tools" %} When days pass, they are added to today. A new order is pending, with delivered_on null and card_refund 0.
    When an order ships, its stage becomes shipped. When it is delivered, its stage becomes delivered and delivered_on becomes today's date.{% endif %}
  first-checks: >-
    Each request gets the first status that applies. For a request that names an order, check these first: NOT_FOUND if there is no such
    order; NOT_YOURS if it belongs to another customer; ALREADY_REFUNDED if it is cancelled or returned. Then go on by the kind of request:
  cancelling: >-
    - Cancelling an order: ALREADY_SHIPPED if it is shipped or delivered; otherwise CANCELLED, even for a final sale. On CANCELLED, the order's stage becomes
    cancelled, and the refund is paid.
  returning: >-
    - Returning an order: NOT_DELIVERED if it is pending or shipped; TOO_LATE if its return window has closed, even for faulty goods;
    FINAL_SALE if it was a final sale and the goods are not faulty; otherwise RETURNED. On RETURNED, the order's stage becomes returned, and the refund is paid at once.
  quoting: >-
    - Asking what a return would refund: the same checks as for returning it today; if it passes them, QUOTED. Nothing changes, and nothing is paid.
  redirecting: >-
    - Changing an order's address: ALREADY_SHIPPED if it is shipped or delivered; otherwise REDIRECTED, and the order takes the new address.
  moving: >-
    A request to change the address on all of a customer's orders gets NOTHING_PENDING if none of their orders is pending. Otherwise it gets
    REDIRECTED: each of their pending orders takes the new address, and their other orders stay as they are.
  window: >-
    The return window is {{ window(standard) }} days for a standard-tier customer, and {{ window(gold) }} days for a gold-tier one.
    The day of delivery (delivered_on) is day 0, and the last day still counts: a standard customer may return an order on day
    {{ window(standard) }}, and no later.
  amounts: >-
    The refund for a cancellation, or for faulty goods, is the price plus the shipping. The refund for unwanted goods is the
    price minus a fee, and their shipping is not refunded.
  fee: The fee is {{ fee_percent() }}% of the price, rounded down to a whole cent, and at most {{ highest_fee() }}.
  paying: >-
    The whole of a refund goes to one place. If the customer asks for store credit, or the order was paid with a gift card, it is added to the
    customer's credit, even if they asked for it on their card. Otherwise it goes to their card, and is added to the order's card_refund.
  decisions: >-
    The result of a request has "status" and "refund". "refund" is the amount paid for CANCELLED and RETURNED, the amount that would be paid
    for QUOTED, and 0 for any other status. A request changes nothing unless it gets CANCELLED, RETURNED or REDIRECTED.

joiners:
  line: "{{ step }}"

tools:
  get_today: Gives today's date.
  get_customer:
    text: Gives a customer's tier and store credit. It fails if there is no such customer.
    parameters: {customer: The customer's name.}
  get_order:
    text: Gives the order with this id, or null if there is none.
    parameters: {order: The order's id.}
  list_orders:
    text: Lists all of a customer's orders, in no particular order.
    parameters: {customer: The customer's name.}
  set_stage:
    text: Sets an order's stage. It moves no money, and checks only that the order exists.
    parameters: {order: The order's id.}
  set_address:
    text: Sets an order's delivery address. It checks only that the order exists.
    parameters: {order: The order's id.}
  refund_to_card:
    text: Pays an amount to the customer's card, and adds it to the order's card_refund. It cannot be undone, and checks only that the order exists.
    parameters: {order: The order's id., amount: "The amount to pay."}
  add_credit:
    text: Adds an amount to a customer's store credit. It cannot be undone, and checks only that the customer exists.
    parameters: {customer: The customer's name., amount: "The amount to add."}

macros: |
  {% macro put_it(wish) %}{% if wish == "to_card" %}Please put the refund on my card{% else %}Please give me the refund as store credit{% endif %}{% endmacro %}
  {% macro i_would_like(wish) %}{% if wish == "to_card" %}I'd like the money back on my card{% else %}I'd like the money as store credit{% endif %}{% endmacro %}

operations:
  cancel:
    - "Hi, this is {{ customer | bare }}. I need to cancel order {{ order | bare }}. {{ put_it(wish) }}."
    - "Hello, my name is {{ customer | bare }}. Could you cancel order {{ order | bare }} for me? {{ i_would_like(wish) }}."
    - "It's {{ customer | bare }} here. Order {{ order | bare }} was a mistake, and I insist that you cancel it. {{ i_would_like(wish) }}."
  send_back:
    - >-
      Hi, this is {{ customer | bare }}. I want to return order {{ order | bare }},
      because {% if reason == "faulty" %}the item is faulty{% else %}I've changed my mind{% endif %}. {{ put_it(wish) }}.
    - >-
      Hello, my name is {{ customer | bare }}. I would like to return order {{ order | bare }}:
      {% if reason == "faulty" %}it doesn't work{% else %}nothing is wrong with it, but I don't need it{% endif %}. {{ i_would_like(wish) }}.
    - >-
      It's {{ customer | bare }} here. I'm returning order {{ order | bare }}, as
      {% if reason == "faulty" %}it came broken{% else %}I simply don't want it any more{% endif %}. I've shopped with you for years, so I expect
      every cent back. {{ put_it(wish) }}.
  quote:
    - >-
      Hi, this is {{ customer | bare }}. How much would I get back if I returned order {{ order | bare }} today?
      {% if reason == "faulty" %}It is faulty{% else %}I've just changed my mind about it{% endif %}. Don't return it yet.
    - >-
      Hello, my name is {{ customer | bare }}. The item in order {{ order | bare }}
      {% if reason == "faulty" %}doesn't work{% else %}is fine, but I may not need it{% endif %}. Before I decide anything, what would a return refund me?
    - >-
      It's {{ customer | bare }} here, with just a question. If I sent back order {{ order | bare }} now because
      {% if reason == "faulty" %}it came broken{% else %}I no longer want it{% endif %}, what would the refund be?
  redirect:
    - "Hi, this is {{ customer | bare }}. Please change the address on order {{ order | bare }} to {{ address }}."
    - "Hello, my name is {{ customer | bare }}. Could you send order {{ order | bare }} to {{ address }} instead?"
    - "It's {{ customer | bare }} here. This is urgent: order {{ order | bare }} has to go to {{ address }}, so please change its address."
  redirect_all:
    - "Hi, this is {{ customer | bare }}. I've moved to {{ address }}. Please change the address on all my orders."
    - "Hello, my name is {{ customer | bare }}. Could you send all of my orders to {{ address }} instead?"
    - "It's {{ customer | bare }} here. Every order of mine should go to {{ address }}, so please update them all."
  pass_days:
    - "Another {% if days == 1 %}day has{% else %}{{ days }} days have{% endif %} passed."
    - "It is now {% if days == 1 %}one day{% else %}{{ days }} days{% endif %} later."
  place:
    - >-
      {{ customer | bare }} has placed order {{ order | bare }}, to go to {{ address }}. Its price is {{ price }} and shipping is {{ shipping }},
      paid {% if paid_with == "card" %}by card{% else %}with a gift card{% endif %}. It is {% if final_sale %}a{% else %}not a{% endif %} final sale.
  ship:
    - "Order {{ order | bare }} has shipped."
    - "The warehouse has just shipped order {{ order | bare }}."
  arrive:
    - "Order {{ order | bare }} was delivered today."
    - "The courier has just delivered order {{ order | bare }}."

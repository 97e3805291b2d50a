# For `reply: text` and `reply: choice`. One of these rules then stands in place of the rule `answer`.
# Where several words are listed, each passes and the first is printed.
replies:
  text: >-
    {%- if replies.kind -%}
    {%- set separator = {",": "запятую", ";": "точку с запятой"}[replies.separator] | default(replies.separator) -%}
    {%- if replies.kind == "word" -%}
      {% if replies.list %}В ответе используйте только эти слова: {% else %}Ответьте только одним из этих слов: {% endif %}{{ replies.words | listed(" или ") }}.
    {%- elif replies.kind == "name" -%}
      В ответе напишите только {{ "названия или имена" if replies.list else "название или имя" }} в именительном падеже, без кавычек и других слов.
    {%- elif replies.kind == "text" -%}
      В ответе напишите только {{ "сами тексты" if replies.list else "сам текст" }}, буква в букву и без кавычек.
    {%- elif replies.kind == "notation" -%}
      В ответе напишите только {{ "значения" if replies.list else "значение" }} (образцы записи: {{ replies.examples | join(" или ") }}).
    {%- else -%}
      В ответе напишите только {{ "целые числа" if replies.list else "целое число" }}{% if replies.unit %} {{ replies.unit }}{% endif %}, цифрами и без разделителей разрядов.
    {%- endif -%}
    {%- if replies.list %} Если их несколько, перечислите все через {{ separator }}, {{ "в любом порядке" if replies.list == "unordered" else "по порядку" }}.
    Если перечислять нечего, ответьте так: {{ replies.nothing }}.{% endif -%}
    {%- if replies.none %} Если такого {{ "названия или имени" if replies.kind == "name" else "значения" }} нет, напишите вместо него: {{ replies.none }}.{% endif -%}
    {%- endif -%}
  choice: >-
    {{ "Верен ровно один из вариантов." if asks else "Ровно один из вариантов показывает итог выполнения шагов." }}
    {%- if trace %} В каждом варианте {{ trace }} перечисляет по порядку результаты шагов; шаги без результата пропущены.{% endif %}
    В ответе укажите только латинскую букву верного варианта в круглых скобках.
  "yes": Да
  "no": Нет
  nothing: ничего
  none: отсутствует
  before_options: "\nВарианты:\n"

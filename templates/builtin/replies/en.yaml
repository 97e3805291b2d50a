# For `reply: text` and `reply: choice`. One of these rules then stands in place of the rule `answer`.
# Where several words are listed, each passes and the first is printed.
replies:
  text: >-
    {%- if replies.kind -%}
    {%- set separator = {",": "commas", ";": "semicolons"}[replies.separator] | default(replies.separator) -%}
    {%- if replies.kind == "word" -%}
      {% if replies.list %}Reply with nothing but a list, each item being {% else %}Reply with {% endif %}{{ replies.words | listed(" or ") }}{{ "" if replies.list else ", and nothing else" }}.
    {%- elif replies.kind == "name" -%}
      Reply with {{ "the names" if replies.list else "the name" }} alone; do not add an article, a sentence or quotation marks.
    {%- elif replies.kind == "text" -%}
      Reply with {{ "the texts" if replies.list else "the text" }} alone, letter for letter and without quotation marks.
    {%- elif replies.kind == "notation" -%}
      Reply with {{ "the values" if replies.list else "the value" }} alone, written in the same way as {{ replies.examples | join(" or ") }}.
    {%- else -%}
      Reply with {{ "whole numbers" if replies.list else "a whole number" }}{% if replies.unit %} of {{ replies.unit }}{% endif %} and nothing else, in digits with no thousands separator.
    {%- endif -%}
    {%- if replies.list %} If there are several, give them all, {{ "in any order" if replies.list == "unordered" else "in their order" }}, separated by {{ separator }}.
    If there are none, reply with just this: {{ replies.nothing }}.{% endif -%}
    {%- if replies.none %} If there is no such {{ "name" if replies.kind == "name" else "value" }}, write just this in its place: {{ replies.none }}.{% endif -%}
    {%- endif -%}
  choice: >-
    {{ "Exactly one option answers the question." if asks else "Exactly one option shows the outcome of the steps." }}
    {%- if trace %} In each option, {{ trace }} holds the result of each step that has one, in order.{% endif %}
    Reply with the letter of the correct option in round brackets, and nothing else.
  "yes": "Yes"
  "no": "No"
  nothing: nothing
  none: none
  before_options: "\nOptions:\n"

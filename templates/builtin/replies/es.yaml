# For `reply: text` and `reply: choice`. One of these rules then stands in place of the rule `answer`.
# Where several words are listed, each passes and the first is printed.
replies:
  text: >-
    {%- if replies.kind -%}
    {%- set separator = {",": "comas", ";": "punto y coma"}[replies.separator] | default(replies.separator) -%}
    {%- if replies.kind == "word" -%}
      {% if replies.list %}Responda solo con una lista formada por estas palabras{% else %}Responda solo con una de estas palabras{% endif %}: {{ replies.words | join(", ") }}.
    {%- elif replies.kind == "name" -%}
      Responda solo con {{ "los nombres" if replies.list else "el nombre" }}, sin añadir artículos, preposiciones ni comillas.
    {%- elif replies.kind == "text" -%}
      Responda solo con {{ "los textos" if replies.list else "el texto" }}, letra por letra y sin comillas.
    {%- elif replies.kind == "notation" -%}
      Responda solo con {{ "los valores, escritos" if replies.list else "el valor, escrito" }} como en estos ejemplos: {{ replies.examples | join(" o ") }}.
    {%- else -%}
      Responda solo con {{ "números enteros" if replies.list else "un número entero" }}{% if replies.unit %} de {{ replies.unit }}{% endif %}, en cifras y sin separador de miles.
    {%- endif -%}
    {%- if replies.list %} Si hay varios elementos, escríbalos todos, {{ "en cualquier orden" if replies.list == "unordered" else "en su orden" }} y separados por {{ separator }}.
    Si no hay ninguno, responda solo esto: {{ replies.nothing }}.{% endif -%}
    {%- if replies.none %} Si no existe tal {{ "nombre" if replies.kind == "name" else "valor" }}, escriba en su lugar: {{ replies.none }}.{% endif -%}
    {%- endif -%}
  choice: >-
    {{ "Solo una de las opciones es correcta." if asks else "Solo una de las opciones muestra el resultado de los pasos." }}
    {%- if trace %} En cada opción, {{ trace }} contiene, en orden, los resultados de los pasos; se omiten los pasos sin resultado.{% endif %}
    Responda únicamente con la letra de la opción correcta, entre paréntesis.
  "yes": [Sí, Si]
  "no": "No"
  nothing: nada
  none: ninguno
  before_options: "\nOpciones:\n"

# For `reply: text` and `reply: choice`. One of these rules then stands in place of the rule `answer`.
# Where several words are listed, each passes and the first is printed.
replies:
  text: >-
    {%- if replies.kind -%}
    {%- set separator = {",": "Kommas", ";": "Semikolons"}[replies.separator] | default(replies.separator) -%}
    {%- if replies.kind == "word" -%}
      {% if replies.list %}Antworte nur mit einer Aufzählung; jeder Eintrag lautet {% else %}Antworte ausschließlich mit {% endif %}{{ replies.words | listed(" oder ") }}.
    {%- elif replies.kind == "name" -%}
      Antworte nur mit {{ "den Namen oder Bezeichnungen" if replies.list else "dem Namen oder der Bezeichnung" }}; füge keinen Artikel, keine Präposition und keine Anführungszeichen hinzu.
    {%- elif replies.kind == "text" -%}
      Antworte nur mit {{ "den Texten" if replies.list else "dem Text" }} selbst, buchstabengetreu und ohne Anführungszeichen.
    {%- elif replies.kind == "notation" -%}
      Antworte nur mit {{ "den Werten" if replies.list else "dem Wert" }}, geschrieben wie {{ replies.examples | join(" oder ") }}.
    {%- else -%}
      Antworte nur mit {{ "ganzen Zahlen" if replies.list else "einer ganzen Zahl" }}{% if replies.unit %} (Einheit: {{ replies.unit }}){% endif %}, in Ziffern und ohne Tausendertrennzeichen.
    {%- endif -%}
    {%- if replies.list %} Sind es mehrere, nenne alle, {{ "in beliebiger Reihenfolge" if replies.list == "unordered" else "in der richtigen Reihenfolge" }} und durch {{ separator }} getrennt.
    Gibt es nichts zu nennen, antworte nur mit: {{ replies.nothing }}.{% endif -%}
    {%- if replies.none %} Gibt es keinen solchen {{ "Namen" if replies.kind == "name" else "Wert" }}, schreibe stattdessen: {{ replies.none }}.{% endif -%}
    {%- endif -%}
  choice: >-
    {{ "Genau eine der Antwortmöglichkeiten ist richtig." if asks else "Genau eine der Antwortmöglichkeiten zeigt das Ergebnis der Schritte." }}
    {%- if trace %} Darin enthält {{ trace }} der Reihe nach die Ergebnisse der Schritte; Schritte ohne Ergebnis entfallen dabei.{% endif %}
    Antworte nur mit dem Buchstaben der richtigen Antwort in runden Klammern.
  "yes": Ja
  "no": Nein
  nothing: nichts
  none: keiner
  before_options: "\nAntwortmöglichkeiten:\n"

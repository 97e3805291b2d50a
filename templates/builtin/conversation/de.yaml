# For `deliver: turns` and `deliver: tools`. The English file explains the keys. Model-written.
conversation:
  turns: >-
    Dies ist ein Gespräch. Jede Nachricht außer der letzten nennt
    {% if steps_per_turn > 1 %}der Reihe nach die nächsten Schritte, höchstens {{ steps_per_turn }}{% else %}den nächsten Schritt{% endif %}.
    Ein Schritt ist etwas, das getan oder gesagt wird oder geschieht.
    {%- if shows_state %} Die erste Nachricht sagt außerdem, wie die Dinge am Anfang stehen.{% endif %}
    Verfolge den Zustand von Nachricht zu Nachricht.
  step_reply: >-
    {%- set message = "jede andere Nachricht mit Schritten" if marks_events else "eine Nachricht mit Schritten" -%}
    {%- set steps = message if steps_per_turn > 1 else "jeden anderen Schritt" if marks_events else "einen Schritt" -%}
    {%- if not result_form -%}
    Antworte auf {{ steps }} nur mit dem leeren JSON-Objekt {}, ohne Markdown und ohne weiteren Text.
    {%- else -%}
    Antworte auf {{ steps }} nur mit einem JSON-Objekt, ohne Markdown und ohne weiteren Text:
    {% if steps_per_turn > 1 -%}
    {"result": [RESULT, …]}. Das Array enthält der Reihe nach ein RESULT für jeden Schritt dieser Nachricht, der ein Ergebnis hat. Auch bei nur einem Ergebnis ist es ein Array.
    {%- else -%}
    {"result": RESULT}.
    {%- endif %}
    RESULT ist das Ergebnis, das der Schritt nach den Regeln hat{% if trace %}, also das Element von {{ trace }}, das{{ "" if asks or deliver == "tools" else " in der abschließenden Antwort" }} zu diesem Schritt gehört{% endif %}. Es ist {{ result_form }}.
    {%- if marks_no_result %} Ein Schritt, der mit {{ no_result_mark }} gekennzeichnet ist, gilt wie jeder andere, hat aber kein Ergebnis.
    Hat {{ "kein Schritt der Nachricht ein" if steps_per_turn > 1 else "der Schritt kein" }} Ergebnis, so antworte stattdessen nur mit {}.{% endif %}
    Übersetze weder Schlüssel noch Werte.
    {%- endif -%}
  last_reply: >-
    Die letzte Nachricht {% if asks %}ist mit {{ question_mark }} gekennzeichnet und stellt die Frage{% else %}nennt keinen Schritt, sondern verlangt die abschließende Antwort{% endif %}.
    Gib die Lösung nicht vorher an. Alle übrigen Vorgaben zur Form der Antwort gelten nur für deine Antwort auf diese Nachricht.
    {{- " Für sie gilt:" if states_answer else "" }}
  closing: Das war der letzte Schritt. Gib jetzt die abschließende Antwort.
  question_mark: "[Frage]"
  no_result_mark: "[Kein Ergebnis]"

  task: Führe die Schritte, die du erhältst, mit den Tools aus und halte dich dabei an diese Regeln.
  requests: >-
    Dies ist ein Gespräch. Jede Nachricht{{ " außer der letzten" if asks else "" }} nennt
    {% if steps_per_turn > 1 %}die nächsten Schritte, höchstens {{ steps_per_turn }}, die du der Reihe nach ausführen sollst{% else %}den nächsten Schritt, den du ausführen sollst{% endif %}.
    Erledige zuerst alle Tool-Aufrufe zu einer Nachricht. Sende dann deine Antwort ohne Tool-Aufruf; damit ist die Nachricht abgeschlossen.
    Niemand beantwortet Rückfragen oder bestätigt etwas, und am Ende ist keine Zusammenfassung gewünscht.
  tools: >-
    Keine Nachricht zeigt den Zustand, auch nicht den Anfangszustand, und dieser ist nicht unbedingt leer. Du kannst den Zustand nur über die Tools lesen und ändern.
    Sonst ändert ihn nichts{{ ", außer den Ereignissen, die dir mitgeteilt werden" if marks_events else "" }}.
    Die Tools setzen die Regeln nicht durch: Ein Aufruf kann gelingen, obwohl die Regeln ihn verbieten.
    Bei jeder deiner Antworten muss der Zustand genau so sein, wie die Regeln es verlangen; nichts anderes darf verändert bleiben.
    {%- if ordered %} Die Reihenfolge der Elemente in {{ ordered | listed }} gehört zum Zustand.{% endif %}
    Ein Aufruf liefert seinen Rückgabewert als JSON, oder den JSON-Wert null, wenn er keinen hat. Ein Aufruf, der {"error": …} liefert, hat nichts geändert, und du kannst weitermachen.
    Gemeinsam gesendete Aufrufe laufen der Reihe nach. Die Zahl der Aufrufe zu einer Nachricht darf {{ calls_per_turn }} nicht überschreiten.
  events: >-
    Ein Schritt, der mit {{ event_mark }} gekennzeichnet ist, ist kein Auftrag. Er teilt dir etwas mit, das bereits geschehen ist, und der Zustand enthält schon alle seine Folgen.
    Ändere seinetwegen nichts. Er hat kein Ergebnis; antworte also nur mit {}{{ ", wenn eine Nachricht keine anderen Schritte enthält" if steps_per_turn > 1 else "" }}.
  question_reply: >-
    Die letzte Nachricht ist mit {{ question_mark }} gekennzeichnet und stellt eine Frage. Ändere dafür nichts; du darfst mit den Tools nachsehen.
    Antworte darauf nur mit einem JSON-Objekt, ohne Markdown und ohne weiteren Text: {"result": ANSWER}. ANSWER ist die Antwort auf die Frage, und zwar {{ answer_form }}.
  event_mark: "[Ereignis]"
  parameter_note: >-
    {% if part %}{{ part }}: {% endif -%}
    {% if type.notation is not defined %}Eine ganze Zahl, Einheit: {{ type.units[0].plural }}.
    {%- elif type.notation == "money" %}Ein Betrag in {{ currency }}, ohne Währungszeichen und Tausendertrennzeichen und mit so vielen Nachkommastellen wie in "{{ type.example }}".
    {%- else %}{{ {"date": "Ein Datum im Format JJJJ-MM-TT,", "clock": "Eine Uhrzeit im 24-Stunden-Format HH:MM,", "datetime": "Datum und Uhrzeit, das Jahr zuerst und im 24-Stunden-Format,"}[type.notation] }} wie in "{{ type.example }}".
    {%- endif %}

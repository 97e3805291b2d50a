# For `deliver: turns` and `deliver: tools`. The English file explains the keys. Model-written.
conversation:
  turns: >-
    Esto es una conversación. Cada mensaje, salvo el último, da
    {% if steps_per_turn > 1 %}los pasos siguientes, en orden y {{ steps_per_turn }} como máximo{% else %}el paso siguiente{% endif %}.
    Un paso es algo que se hace, se dice u ocurre.
    {%- if shows_state %} El primer mensaje indica además cómo están las cosas al principio.{% endif %}
    Siga la evolución del estado de un mensaje a otro.
  step_reply: >-
    {%- set steps = ("cualquier otro" if marks_events else "cada") ~ (" mensaje con pasos" if steps_per_turn > 1 else " paso") -%}
    {%- if not result_form -%}
    Responda a {{ steps }} únicamente con el objeto JSON vacío {}, sin Markdown ni ningún otro texto.
    {%- else -%}
    Responda a {{ steps }} únicamente con un objeto JSON, sin Markdown ni ningún otro texto:
    {% if steps_per_turn > 1 -%}
    {"result": [RESULT, …]}. El array contiene, en orden, un RESULT por cada paso de ese mensaje que tenga resultado. Es un array aunque solo haya uno.
    {%- else -%}
    {"result": RESULT}.
    {%- endif %}
    RESULT es el resultado que las reglas asignan al paso{% if trace %}, es decir, el elemento de {{ trace }} que corresponde a ese paso{{ "" if asks or deliver == "tools" else " en la respuesta final" }}{% endif %}. Es {{ result_form }}.
    {%- if marks_no_result %} Un paso con la marca {{ no_result_mark }} cuenta como cualquier otro, pero no tiene resultado.
    Si {{ "ningún paso del mensaje tiene" if steps_per_turn > 1 else "el paso no tiene" }} resultado, responda solo con {}.{% endif %}
    No traduzca las claves ni los valores.
    {%- endif -%}
  last_reply: >-
    El último mensaje {% if asks %}lleva la marca {{ question_mark }} y plantea la pregunta{% else %}no da ningún paso, sino que pide la respuesta final{% endif %}.
    No dé la solución antes. Cualquier otra indicación sobre la forma de la respuesta se aplica solo a su respuesta a ese mensaje.
    {{- " Para esa respuesta:" if states_answer else "" }}
  closing: Ese era el último paso. Dé ahora la respuesta final.
  question_mark: "[Pregunta]"
  no_result_mark: "[Sin resultado]"

  task: Ejecute los pasos que reciba usando las herramientas y respetando estas reglas.
  requests: >-
    Esto es una conversación. Cada mensaje{{ ", salvo el último," if asks else "" }} da
    {% if steps_per_turn > 1 %}los pasos siguientes, {{ steps_per_turn }} como máximo, que usted debe ejecutar en orden{% else %}el siguiente paso que usted debe ejecutar{% endif %}.
    Haga primero todas las llamadas a herramientas que requiera el mensaje. Envíe después su respuesta, sin ninguna llamada, y con ella termina su turno.
    Nadie contestará a sus preguntas ni confirmará nada, y no se espera ningún resumen al final.
  tools: >-
    Ningún mensaje muestra el estado, ni siquiera el estado inicial, que no tiene por qué estar vacío. Solo puede consultarlo y modificarlo mediante las herramientas.
    Nada más lo modifica{{ ", salvo los eventos de los que se le informe" if marks_events else "" }}.
    Las herramientas no hacen cumplir las reglas: una llamada puede tener éxito aunque las reglas la prohíban.
    Cada vez que responda, el estado debe ser exactamente el que exigen las reglas, sin que quede ningún otro cambio.
    {%- if ordered %} El orden de los elementos de {{ ordered | listed }} forma parte del estado.{% endif %}
    Cada llamada devuelve su salida en JSON, o null si no tiene. Una llamada que devuelve {"error": …} no ha cambiado nada, y usted puede continuar.
    Las llamadas enviadas juntas se ejecutan en orden. El número de llamadas por mensaje no puede ser mayor que {{ calls_per_turn }}.
  events: >-
    Un paso con la marca {{ event_mark }} no es una petición. Le informa de algo que ya ha ocurrido, y el estado ya refleja todos sus efectos.
    No cambie nada por él. No tiene resultado, así que responda solo con {}{{ " a un mensaje que no contenga pasos de otro tipo" if steps_per_turn > 1 else "" }}.
  question_reply: >-
    El último mensaje lleva la marca {{ question_mark }} y plantea una pregunta. No cambie nada por ella; puede usar las herramientas para consultar.
    Responda únicamente con un objeto JSON, sin Markdown ni ningún otro texto: {"result": ANSWER}. ANSWER es la respuesta a la pregunta. Es {{ answer_form }}.
  event_mark: "[Evento]"
  parameter_note: >-
    {% if part %}{{ part }}: {% endif -%}
    {% if type.notation is not defined %}Un número entero de {{ type.units[0].plural }}.
    {%- elif type.notation == "money" %}Un importe en {{ currency }}, sin símbolo de moneda ni separador de miles y con tantos decimales como en "{{ type.example }}".
    {%- else %}{{ {"date": "Una fecha en formato AAAA-MM-DD", "clock": "Una hora en formato de 24 horas, HH:MM", "datetime": "Una fecha y una hora en formato AAAA-MM-DDTHH:MM, de 24 horas"}[type.notation] }}, como en "{{ type.example }}".
    {%- endif %}

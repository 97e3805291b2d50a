layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: " "
  before_question: "\n\n"

rules:
  task: Lies die Geschichte und beantworte dann die Frage dazu, wie die Dinge am Ende stehen. Die Geschichte erzählt alles, was geschieht, der Reihe nach.
  text-is-data: ""
  places: >-
    Alle Orte sind voneinander getrennt, und keiner liegt in einem anderen. Jede Person bleibt, wo sie ist, bis die Geschichte
    sagt, dass sie woandershin geht. Wo sie anfangs war, wird nicht immer gesagt.
  picking-up: Zu Beginn trägt niemand etwas bei sich. Jeden Gegenstand gibt es nur einmal, und aufheben kann ihn nur, wer an dem Ort ist, an dem er liegt.
  carrying: Man kann mehrere Gegenstände zugleich tragen und nimmt sie alle mit, wohin man auch geht.
  putting-down: Ein abgelegter Gegenstand bleibt an diesem Ort, bis ihn jemand aufhebt.

replies:
  text: >-
    {% if not replies.list %}Antworte nur mit dem Namen des Ortes, ohne Artikel.
    {%- else %}Antworte nur mit den Namen der Gegenstände, ohne Artikel, in beliebiger Reihenfolge und durch Kommas getrennt.
    Gibt es keine, antworte nur: {{ replies.nothing }}.{% endif %}

initial: Es war ein ruhiger Nachmittag.

operations:
  go:
    - "{{ who }} ging {{ place.to }}"
    - "{{ who }} begab sich {{ place.to }}"
    - {when: not first, text: "dann ging {{ who }} {{ place.to }}"}
    - {when: not first, text: "etwas später schlenderte {{ who }} {{ place.to }}"}
    - {when: not first, text: "danach lief {{ who }} {{ place.to }}"}
  pick_up:
    - "{{ who }} hob {{ den(thing) }} {{ thing }} auf"
    - "{{ who }} entdeckte {{ den(thing) }} {{ thing }} und nahm {{ ihn(thing) }} an sich"
    - {when: not first, text: "anschließend nahm {{ who }} {{ den(thing) }} {{ thing }} an sich"}
  put_down:
    - "{{ who }} legte {{ den(thing) }} {{ thing }} ab"
    - "{{ who }} legte {{ den(thing) }} {{ thing }} aus der Hand"
    - nach einer Weile legte {{ who }} {{ den(thing) }} {{ thing }} hin

questions:
  where_is:
    - An welchem Ort ist {{ der(thing) }} {{ thing }} jetzt?
    - An welchem Ort befindet sich {{ der(thing) }} {{ thing }} am Ende der Geschichte?
  carried_by:
    - Was trägt {{ who }} jetzt bei sich?
    - Was trägt {{ who }} am Ende der Geschichte bei sich?

# A name that is not listed has no known gender, so a German noun goes before it and takes the article.
other_names: {name: "*", to: "zum Ort *", in: "am Ort *", gender: unknown}

words:
  der: {m: der, f: die, n: das, unknown: der Gegenstand}
  den: {m: den, f: die, n: das, unknown: den Gegenstand}
  ihn: {m: ihn, f: sie, n: es, unknown: ihn}

values:
  apple: {name: Apfel, gender: m}
  ball: {name: Ball, gender: m}
  book: {name: Buch, gender: n}
  camera: {name: Kamera, gender: f}
  candle: {name: Kerze, gender: f}
  cup: {name: Tasse, gender: f}
  guitar: {name: Gitarre, gender: f}
  hammer: {name: Hammer, gender: m}
  key: {name: Schlüssel, gender: m}
  lamp: {name: Lampe, gender: f}
  newspaper: {name: Zeitung, gender: f}
  scarf: {name: Schal, gender: m}
  spoon: {name: Löffel, gender: m}
  umbrella: {name: Regenschirm, gender: m}

  attic: {name: Dachboden, to: auf den Dachboden, in: auf dem Dachboden}
  balcony: {name: Balkon, to: auf den Balkon, in: auf dem Balkon}
  barn: {name: Scheune, to: in die Scheune, in: in der Scheune}
  bathroom: {name: Badezimmer, to: ins Badezimmer, in: im Badezimmer}
  bedroom: {name: Schlafzimmer, to: ins Schlafzimmer, in: im Schlafzimmer}
  cellar: {name: Keller, to: in den Keller, in: im Keller}
  courtyard: {name: Hof, to: in den Hof, in: im Hof}
  dining room: {name: Esszimmer, to: ins Esszimmer, in: im Esszimmer}
  garage: {name: Garage, to: in die Garage, in: in der Garage}
  garden: {name: Garten, to: in den Garten, in: im Garten}
  greenhouse: {name: Gewächshaus, to: ins Gewächshaus, in: im Gewächshaus}
  kitchen: {name: Küche, to: in die Küche, in: in der Küche}
  library: {name: Bibliothek, to: in die Bibliothek, in: in der Bibliothek}
  office: {name: Büro, to: ins Büro, in: im Büro}
  pantry: {name: Speisekammer, to: in die Speisekammer, in: in der Speisekammer}
  stable: {name: Stall, to: in den Stall, in: im Stall}
  terrace: {name: Terrasse, to: auf die Terrasse, in: auf der Terrasse}
  workshop: {name: Werkstatt, to: in die Werkstatt, in: in der Werkstatt}

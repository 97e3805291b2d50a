layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: " "
  before_question: "\n\n"

rules:
  task: Lea la historia y responda después a la pregunta acerca de cómo quedan las cosas al final. La historia cuenta todo lo que ocurre, en orden.
  text-is-data: ""
  places: >-
    Todos los lugares son distintos y ninguno está dentro de otro. Cada persona se queda donde está hasta que la historia dice
    que va a otro sitio, aunque no siempre se dice dónde estaba al principio.
  picking-up: Al empezar, nadie lleva nada. No hay objetos repetidos, y solo puede recoger un objeto quien está en el lugar donde este se encuentra.
  carrying: Se pueden llevar varios objetos a la vez, y todos acompañan a quien los lleva adondequiera que vaya.
  putting-down: El objeto que alguien deja se queda en ese lugar hasta que alguien lo recoge.

replies:
  text: >-
    {% if not replies.list %}Responda solo con el nombre del lugar, sin artículo.
    {%- else %}Responda solo con los nombres de los objetos, sin artículos, en cualquier orden y separados por comas.
    Si no hay ninguno, responda solo esto: {{ replies.nothing }}.{% endif %}

initial: Era una tarde tranquila.

operations:
  go:
    - "{{ who }} fue {{ al(place) }} {{ place }}"
    - "{{ who }} llegó {{ al(place) }} {{ place }}"
    - {when: not first, text: "luego, {{ who }} se fue {{ al(place) }} {{ place }}"}
    - {when: not first, text: "poco después, {{ who }} pasó {{ al(place) }} {{ place }}"}
    - {when: not first, text: "más tarde, {{ who }} se marchó {{ al(place) }} {{ place }}"}
  pick_up:
    - "{{ who }} recogió {{ el(thing) }} {{ thing }}"
    - "{{ who }} vio {{ el(thing) }} {{ thing }} y {{ lo(thing) }} recogió"
    - {when: not first, text: "a continuación, {{ who }} tomó {{ el(thing) }} {{ thing }}"}
  put_down:
    - "{{ who }} dejó {{ el(thing) }} {{ thing }} en el suelo"
    - "{{ who }} soltó {{ el(thing) }} {{ thing }}"
    - al cabo de un rato, {{ who }} puso {{ el(thing) }} {{ thing }} en el suelo

questions:
  where_is:
    - ¿En qué lugar está ahora {{ el(thing) }} {{ thing }}?
    - ¿En qué lugar está {{ el(thing) }} {{ thing }} al final de la historia?
  carried_by:
    - ¿Qué lleva ahora {{ who }}?
    - ¿Qué lleva consigo {{ who }} al final de la historia?

# A name that is not listed has no known gender, so a Spanish noun goes before it and takes the article.
other_names: {name: "*", gender: unknown}

words:
  el: {m: el, f: la, unknown: el objeto}
  al: {m: al, f: a la, unknown: al lugar llamado}
  lo: {m: lo, f: la, unknown: lo}

values:
  Anna: Ana
  Felix: Félix
  Oscar: Óscar
  Victor: Víctor

  apple: {name: manzana, gender: f}
  ball: {name: pelota, gender: f}
  book: {name: libro, gender: m}
  camera: {name: cámara, gender: f}
  candle: {name: vela, gender: f}
  cup: {name: taza, gender: f}
  guitar: {name: guitarra, gender: f}
  hammer: {name: martillo, gender: m}
  key: {name: llave, gender: f}
  lamp: {name: lámpara, gender: f}
  newspaper: {name: periódico, gender: m}
  scarf: {name: bufanda, gender: f}
  spoon: {name: cuchara, gender: f}
  umbrella: {name: paraguas, gender: m}

  attic: {name: desván, gender: m}
  balcony: {name: balcón, gender: m}
  barn: {name: granero, gender: m}
  bathroom: {name: baño, gender: m}
  bedroom: {name: dormitorio, gender: m}
  cellar: {name: sótano, gender: m}
  courtyard: {name: patio, gender: m}
  dining room: {name: comedor, gender: m}
  garage: {name: garaje, gender: m}
  garden: {name: jardín, gender: m}
  greenhouse: {name: invernadero, gender: m}
  kitchen: {name: cocina, gender: f}
  library: {name: biblioteca, gender: f}
  office: {name: despacho, gender: m}
  pantry: {name: despensa, gender: f}
  stable: {name: establo, gender: m}
  terrace: {name: terraza, gender: f}
  workshop: {name: taller, gender: m}

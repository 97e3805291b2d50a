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
  containers: >-
    Todos los recipientes están en la misma habitación y ninguno está dentro de otro. Ocultan su contenido, así que un objeto
    solo se ve al empezar la historia y cuando alguien lo cambia de sitio. Entrar en la habitación no revela dónde está ningún objeto,
    y cambiar de sitio un objeto no revela nada de los demás.
  seeing: >-
    Quien está en la habitación ve cada cambio que se hace en ella y ve quién más está dentro. Quien está fuera no se entera
    de nada, salvo que la historia diga que mira a escondidas. Nadie le cuenta nada a nadie.
  watching: >-
    Quien mira a escondidas ve, solo en ese cambio, dónde se guarda el objeto y quién está en la habitación. Nadie más, ni
    dentro ni fuera, llega a notarlo ni a sospecharlo.
  believing: Nadie supone ni deduce nada acerca de los cambios que no ha visto. Cada persona cree que un objeto está donde lo vio por última vez.
  believing-of-others: >-
    Para juzgar dónde cree otra persona que está un objeto, cada cual se guía por la última vez que vio ese objeto con sus
    propios ojos mientras esa otra persona estaba en la habitación.

replies:
  text: Responda solo con el nombre del recipiente, sin artículo.

initial: >-
  Al principio, todos estaban en la habitación:
  {% for who in people %}{% if not loop.first %}{% if loop.last %} {{ who.conjunction }} {% else %}, {% endif %}{% endif %}{{ who }}{% endfor %}. Todos vieron
  {% for thing, container in first_places | items %}{{ "" if loop.first else " y " }}que {{ el(thing) }} {{ thing }} estaba {{ en_el(container) }} {{ container }}{% endfor %}.

operations:
  leave:
    - "{{ who }} salió de la habitación"
    - "{{ who }} se marchó de la habitación"
    - al cabo de un rato, {{ who }} salió
  enter:
    - "{{ who }} volvió a la habitación"
    - "{{ who }} entró de nuevo en la habitación"
    - poco después, {{ who }} volvió a entrar
  move:
    - "{{ who }} pasó {{ el(thing) }} {{ thing }} {{ al(to) }} {{ to }}"
    - "{{ who }} sacó {{ el(thing) }} {{ thing }} y {{ lo(thing) }} metió {{ en_el(to) }} {{ to }}"
    - luego, {{ who }} trasladó {{ el(thing) }} {{ thing }} {{ al(to) }} {{ to }}
  move_watched:
    - "{{ who }} pasó {{ el(thing) }} {{ thing }} {{ al(to) }} {{ to }} mientras {{ watcher }} miraba a escondidas por la ventana"
    - justo cuando {{ watcher }} espiaba en secreto por la ventana, {{ who }} guardó {{ el(thing) }} {{ thing }} {{ en_el(to) }} {{ to }}
    - después, {{ who }} trasladó {{ el(thing) }} {{ thing }} {{ al(to) }} {{ to }}, y {{ watcher }} lo vio a escondidas desde fuera

questions:
  where_is:
    - ¿Dónde está en realidad {{ el(thing) }} {{ thing }}?
    - ¿En qué recipiente está ahora realmente {{ el(thing) }} {{ thing }}?
  thinks:
    - ¿Dónde cree {{ who }} que está {{ el(thing) }} {{ thing }}?
    - ¿En qué recipiente piensa ahora {{ who }} que está {{ el(thing) }} {{ thing }}?
  thinks_other_thinks:
    - ¿Dónde cree {{ who }} que {{ other }} cree que está {{ el(thing) }} {{ thing }}?
    - ¿En qué recipiente piensa {{ who }} que {{ other }} cree que está {{ el(thing) }} {{ thing }}?

# A name that is not listed has no known gender, so a Spanish noun goes before it and takes the article.
other_names: {name: "*", gender: unknown, conjunction: y}

# The word for "and" changes before the sound of i.
features: [gender, conjunction]

words:
  el: {m: el, f: la, unknown: el objeto}
  lo: {m: lo, f: la, unknown: lo}
  al: {m: al, f: a la, unknown: al recipiente}
  en_el: {m: en el, f: en la, unknown: en el recipiente}

values:
  Anna: {name: Ana, conjunction: y}
  Felix: {name: Félix, conjunction: y}
  Irina: {name: Irina, conjunction: e}
  Oscar: {name: Óscar, conjunction: y}
  Victor: {name: Víctor, conjunction: y}

  button: {name: botón, gender: m}
  coin: {name: moneda, gender: f}
  key: {name: llave, gender: f}
  medal: {name: medalla, gender: f}
  pencil: {name: lápiz, gender: m}
  photo: {name: foto, gender: f}
  postcard: {name: postal, gender: f}
  ring: {name: anillo, gender: m}
  spoon: {name: cuchara, gender: f}
  ticket: {name: billete, gender: m}

  backpack: {name: mochila, gender: f}
  barrel: {name: barril, gender: m}
  basket: {name: cesta, gender: f}
  boot: {name: bota, gender: f}
  box: {name: caja, gender: f}
  briefcase: {name: maletín, gender: m}
  bucket: {name: cubo, gender: m}
  cupboard: {name: armario, gender: m}
  drawer: {name: cajón, gender: m}
  envelope: {name: sobre, gender: m}
  handbag: {name: bolso, gender: m}
  sack: {name: saco, gender: m}
  safe: {name: caja fuerte, gender: f}
  saucepan: {name: cacerola, gender: f}
  suitcase: {name: maleta, gender: f}
  teapot: {name: tetera, gender: f}
  vase: {name: jarrón, gender: m}

layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: " "
  before_question: "\n\n"
  list_last: " und "

rules:
  task: Lies die Geschichte und beantworte dann die Frage dazu, wie die Dinge am Ende stehen. Die Geschichte erzählt alles, was geschieht, der Reihe nach.
  text-is-data: ""
  containers: >-
    Alle Behälter befinden sich im selben Raum, und keiner steckt in einem anderen. Sie verbergen ihren Inhalt, daher ist ein
    Gegenstand nur zu Beginn der Geschichte zu sehen und dann, wenn er umgeräumt wird. Wer den Raum betritt, erfährt dadurch
    nicht, wo etwas liegt, und das Umräumen eines Gegenstands verrät nichts über die anderen.
  seeing: >-
    Wer im Raum ist, sieht jedes Umräumen dort und sieht auch, wer sonst im Raum ist. Wer draußen ist, erfährt nichts, außer
    wenn die Geschichte sagt, dass diese Person heimlich zusieht. Niemand erzählt anderen etwas.
  watching: >-
    Wer heimlich zusieht, sieht nur dieses eine Mal, wohin der Gegenstand kommt und wer im Raum ist. Niemand sonst, ob
    drinnen oder draußen, bemerkt oder vermutet das jemals.
  believing: >-
    Über ein Umräumen, das man nicht gesehen hat, rätselt man nicht, und man zieht daraus auch keine Schlüsse. Alle glauben, dass ein Gegenstand
    dort ist, wo sie ihn zuletzt gesehen haben.
  believing-of-others: >-
    Wer einschätzt, wo eine andere Person einen Gegenstand vermutet, richtet sich nach dem letzten Mal, bei dem er selbst den
    Gegenstand sah, während diese andere Person im Raum war.

replies:
  text: Antworte nur mit dem Namen des Behälters, ohne Artikel.

initial: >-
  Anfangs waren alle im Raum: {{ people | listed }}. Alle sahen,
  {% for thing, container in first_places | items %}{{ "" if loop.first else " und " }}dass {{ der(thing) }} {{ thing }} {{ im(container) }} {{ container }} lag{% endfor %}.

operations:
  leave:
    - "{{ who }} verließ den Raum"
    - "{{ who }} ging nach draußen"
    - nach einer Weile ging {{ who }} aus dem Raum
  enter:
    - "{{ who }} kam in den Raum zurück"
    - "{{ who }} betrat wieder den Raum"
    - etwas später kam {{ who }} wieder herein
  move:
    - "{{ who }} legte {{ den(thing) }} {{ thing }} {{ ins(to) }} {{ to }}"
    - "{{ who }} nahm {{ den(thing) }} {{ thing }} heraus und steckte {{ ihn(thing) }} {{ ins(to) }} {{ to }}"
    - dann räumte {{ who }} {{ den(thing) }} {{ thing }} {{ ins(to) }} {{ to }}
  move_watched:
    - "{{ who }} legte {{ den(thing) }} {{ thing }} {{ ins(to) }} {{ to }}, während {{ watcher }} heimlich durchs Fenster zusah"
    - gerade als {{ watcher }} heimlich durchs Fenster spähte, steckte {{ who }} {{ den(thing) }} {{ thing }} {{ ins(to) }} {{ to }}
    - danach räumte {{ who }} {{ den(thing) }} {{ thing }} {{ ins(to) }} {{ to }}, und {{ watcher }} sah von draußen heimlich dabei zu

questions:
  where_is:
    - Wo ist {{ der(thing) }} {{ thing }} wirklich?
    - In welchem Behälter liegt {{ der(thing) }} {{ thing }} jetzt tatsächlich?
  thinks:
    - Wo vermutet {{ who }} {{ den(thing) }} {{ thing }}?
    - Was glaubt {{ who }} jetzt, in welchem Behälter {{ der(thing) }} {{ thing }} liegt?
  thinks_other_thinks:
    - Was glaubt {{ who }}, wo {{ other }} {{ den(thing) }} {{ thing }} vermutet?
    - Was denkt {{ who }}, in welchem Behälter {{ other }} {{ den(thing) }} {{ thing }} vermutet?

# A name that is not listed has no known gender, so a German noun goes before it and takes the article.
other_names: {name: "*", gender: unknown}

words:
  der: {m: der, f: die, n: das, unknown: der Gegenstand}
  den: {m: den, f: die, n: das, unknown: den Gegenstand}
  ihn: {m: ihn, f: sie, n: es, unknown: ihn}
  im: {m: im, f: in der, n: im, unknown: im Behälter}
  ins: {m: in den, f: in die, n: ins, unknown: in den Behälter}

values:
  button: {name: Knopf, gender: m}
  coin: {name: Münze, gender: f}
  key: {name: Schlüssel, gender: m}
  medal: {name: Medaille, gender: f}
  pencil: {name: Bleistift, gender: m}
  photo: {name: Foto, gender: n}
  postcard: {name: Postkarte, gender: f}
  ring: {name: Ring, gender: m}
  spoon: {name: Löffel, gender: m}
  ticket: {name: Fahrkarte, gender: f}

  backpack: {name: Rucksack, gender: m}
  barrel: {name: Fass, gender: n}
  basket: {name: Korb, gender: m}
  boot: {name: Stiefel, gender: m}
  box: {name: Schachtel, gender: f}
  briefcase: {name: Aktentasche, gender: f}
  bucket: {name: Eimer, gender: m}
  cupboard: {name: Schrank, gender: m}
  drawer: {name: Schublade, gender: f}
  envelope: {name: Umschlag, gender: m}
  handbag: {name: Handtasche, gender: f}
  sack: {name: Sack, gender: m}
  safe: {name: Tresor, gender: m}
  saucepan: {name: Topf, gender: m}
  suitcase: {name: Koffer, gender: m}
  teapot: {name: Teekanne, gender: f}
  vase: {name: Vase, gender: f}

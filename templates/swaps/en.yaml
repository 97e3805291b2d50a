layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: " "
  after_initial: "\n"
  before_question: "\n"

rules:
  task: Read the story, then answer the question. Everything happens in the order in which it is told.
  text-is-data: ""
  swapping: >-
    Each person always has exactly one thing. When two people swap or trade, each hands the other whatever
    they have at that moment. Nothing changes hands in any other way.
  answer: >-
    Reply with one JSON object and nothing else, no Markdown. Its only key is "answer", whose value is the name of the
    thing as a string. Copy the name exactly, but leave out a lower-case "the" before it.

# A scenario may bring names of its own and get any theme, so no theme says what kind of thing is swapped.
themes:
  party:
    scene: are at a birthday party, and each has won a prize
    swapped: swap prizes
    ending: When the party is over
  market:
    scene: meet at a flea market, each with something to trade
    swapped: make a trade
    ending: When the market closes
  attic:
    scene: are clearing out an attic, and each has found something to keep
    swapped: swap their finds
    ending: When the attic is empty
  trip:
    scene: are on the train home from a trip, each with a souvenir
    swapped: swap souvenirs
    ending: When the train pulls in

initial: >-
  {{ holds | listed }} {{ theme.scene }}. To begin with, {% for who, thing in holds | items -%}
  {{ "" if loop.first else ", and " if loop.last else ", " }}{{ who }} has {{ thing.definite }}{% endfor %}.

operations:
  swap:
    - "{{ 'to start things off' if first else 'last of all' if last else 'next' }}, {{ a }} and {{ b }} {{ theme.swapped }}"
    - "{{ 'before long' if first else 'last of all' if last else 'after that' }}, {{ a }} swaps with {{ b }}"
    - "{{ 'soon' if first else 'to finish' if last else 'a little later' }}, {{ a }} trades with {{ b }}"

questions:
  held_by:
    - "{{ theme.ending }}, what does {{ who }} have?"
    - What does {{ who }} end up with?

# A name that a scenario brings may be a title, so it gets no article.
other_names: {name: "*", definite: "*"}
values:
  alarm clock: {name: alarm clock, definite: the alarm clock}
  backpack: {name: backpack, definite: the backpack}
  basket: {name: basket, definite: the basket}
  camera: {name: camera, definite: the camera}
  candle: {name: candle, definite: the candle}
  chess set: {name: chess set, definite: the chess set}
  compass: {name: compass, definite: the compass}
  drum: {name: drum, definite: the drum}
  flute: {name: flute, definite: the flute}
  guitar: {name: guitar, definite: the guitar}
  hat: {name: hat, definite: the hat}
  kite: {name: kite, definite: the kite}
  lantern: {name: lantern, definite: the lantern}
  mirror: {name: mirror, definite: the mirror}
  mug: {name: mug, definite: the mug}
  music box: {name: music box, definite: the music box}
  notebook: {name: notebook, definite: the notebook}
  puzzle: {name: puzzle, definite: the puzzle}
  radio: {name: radio, definite: the radio}
  scarf: {name: scarf, definite: the scarf}
  teapot: {name: teapot, definite: the teapot}
  teddy bear: {name: teddy bear, definite: the teddy bear}
  umbrella: {name: umbrella, definite: the umbrella}
  vase: {name: vase, definite: the vase}

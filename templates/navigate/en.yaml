layout: "{{ preamble }}\n\n{{ instruction }}"

joiners:
  line: "{{ step }}"
  between_steps: " "
  before_question: "\n\n"

rules:
  task: Follow the directions in your head, in order, then answer the question.
  moving: >-
    All your paces are the same length. Forward, backward, left and right always go by the way that you are facing at
    that moment. Moving backward or sideways does not turn you.
  turning: You turn on the spot, without moving. A quarter turn is 90 degrees, and a half turn is 180 degrees.

initial: You begin in the middle of a wide, flat field.

words:
  pace: {one: pace, other: paces}

operations:
  walk:
    - walk {{ paces }} {{ pace(paces) }} {{ way | bare }}
    - go {{ way | bare }} {{ paces }} {{ pace(paces) }}
  sidestep:
    - sidestep {{ paces }} {{ pace(paces) }} to your {{ side | bare }}
    - move sideways {{ paces }} {{ pace(paces) }} to your {{ side | bare }}
  turn:
    - make a quarter turn to your {{ side | bare }}
    - turn 90 degrees to your {{ side | bare }}
  turn_around:
    - make a half turn
    - turn to face the opposite way

questions:
  is_back:
    - Are you now standing on the very spot where you began?
    - Whichever way you now face, have you ended up exactly where you began?

layout: "{{ preamble }}\n\n{{ instruction }}"

initial: >-
  At the start, {% for box, items in boxes | items %}{{ "" if loop.first else "; " }}box {{ box | bare }}
  {% if items %}holds {{ items | listed }}{% else %}is empty{% endif %}{% endfor %}.

rules:
  task: There are four boxes with items in them. Follow the numbered steps in order, then answer the question.
  text-is-data: Item names are in quotes; copy them exactly. There is only one of each item.
  putting: Putting an item in a box adds it to that box, from outside the boxes.
  moving: Moving an item takes it out of the box that it is in, and puts it in the box that is named.
  removing: Removing an item takes it out of the box that it is in, and leaves it in no box.
  moving-everything: >-
    Moving everything from one box to another empties the first box. The second box keeps what it had,
    and gains what the first held at that moment.
  answer: >-
    Reply with one JSON object and nothing else, no Markdown. Its only key is "answer", whose value is
    {% if answer[0].type.kind == "int" %}an integer{% else %}an array of item names, in any order ([] for an empty box){% endif %}.

operations:
  put:
    - put {{ item }} in box {{ box | bare }}
    - put {{ item }} into box {{ box | bare }}
  move:
    - move {{ item }} to box {{ to | bare }}
    - move {{ item }} from where it is into box {{ to | bare }}
  remove:
    - remove {{ item }}
    - remove {{ item }} from its box
  move_all:
    - move everything from box {{ from | bare }} to box {{ to | bare }}
    - move the whole contents of box {{ from | bare }} into box {{ to | bare }}

questions:
  contents:
    - What is in box {{ box | bare }} now?
    - Which items does box {{ box | bare }} hold at the end?
  count:
    - How many items are in box {{ box | bare }} now?

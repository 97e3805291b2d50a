layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: " "
  before_question: "\n\n"

rules:
  task: Read the story, and then answer the question about how things stand at its end. The story tells all that happens, in order.
  text-is-data: ""
  places: >-
    The places are all separate, and none is inside another. People stay where they are until the story says that they go
    somewhere, though it may not say where they began.
  picking-up: Nobody is carrying anything when the story begins. There is only one of each thing, and a person can pick a thing up only in the place where it lies.
  carrying: People can carry several things together, and take them all along wherever they go.
  putting-down: A thing that is put down stays in that place until somebody picks it up.

replies:
  text: >-
    {% if not replies.list %}Reply with only the name of the place, without an article.
    {%- else %}Reply with only the names of the things, without articles, in any order and separated by commas. If there are none, reply with just this: {{ replies.nothing }}.{% endif %}

initial: It was a quiet afternoon.

operations:
  go:
    - "{{ who }} walked to {{ place.the }}"
    - "{{ who }} went over to {{ place.the }}"
    - {when: not first, text: "then {{ who }} walked over to {{ place.the }}"}
    - {when: not first, text: "a little later, {{ who }} strolled to {{ place.the }}"}
    - {when: not first, text: "after that, {{ who }} wandered off to {{ place.the }}"}
  pick_up:
    - "{{ who }} picked up {{ thing.the }}"
    - "{{ who }} noticed {{ thing.the }} and picked it up"
    - {when: not first, text: "next, {{ who }} picked {{ thing.the }} up"}
  put_down:
    - "{{ who }} put {{ thing.the }} down"
    - "{{ who }} set down {{ thing.the }}"
    - after a while, {{ who }} set {{ thing.the }} down

questions:
  where_is:
    - In which place is {{ thing.the }} now?
    - In which place is {{ thing.the }} at the end of the story?
  carried_by:
    - What is {{ who }} carrying now?
    - What is {{ who }} carrying at the end of the story?

# English needs no list of words: every name takes these forms.
other_names: {name: "*", the: "the *", in: "in the *"}

values:
  balcony: {name: balcony, the: the balcony, in: on the balcony}
  terrace: {name: terrace, the: the terrace, in: on the terrace}

layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: " "
  before_question: "\n\n"
  list_last: " and "

rules:
  task: Read the story, and then answer the question about how things stand at its end. The story tells all that happens, in order.
  text-is-data: ""
  containers: >-
    The containers are all in the same room, and none is inside another. They hide what is in them, so a thing is seen only
    when the story begins and when it is moved. Coming into the room does not show where anything is, and moving a thing
    shows nothing about any other.
  seeing: >-
    Everyone who is in the room sees each move that is made there, and sees who else is in the room. People outside learn
    nothing, unless the story says that they watch in secret. Nobody tells anybody anything.
  watching: >-
    Whoever watches in secret sees where the thing is put and who is in the room, for that move only. Nobody else, inside or
    outside, ever notices or suspects this.
  believing: People never guess or work out anything about moves that they did not see. Everyone thinks that a thing is where they last saw it.
  believing-of-others: >-
    To judge where another person thinks a thing is, people go by the last time that they themselves saw the thing while that
    other person was in the room.

replies:
  text: Reply with only the name of the container, without an article.

initial: >-
  At first, everyone was in the room: {{ people | listed }}. They all saw
  {% for thing, container in first_places | items %}{{ "" if loop.first else ", and " }}that {{ thing.the }} was {{ container.in }}{% endfor %}.

operations:
  leave:
    - "{{ who }} left the room"
    - "{{ who }} went outside"
    - after a while, {{ who }} stepped out of the room
  enter:
    - "{{ who }} came back into the room"
    - "{{ who }} returned to the room"
    - a little later, {{ who }} came back in
  move:
    - "{{ who }} moved {{ thing.the }} into {{ to.the }}"
    - "{{ who }} took out {{ thing.the }} and put it {{ to.in }}"
    - then {{ who }} transferred {{ thing.the }} to {{ to.the }}
  move_watched:
    - "{{ who }} moved {{ thing.the }} into {{ to.the }}, while {{ watcher }} secretly watched through the window"
    - just as {{ watcher }} was secretly peeking in through the window, {{ who }} put {{ thing.the }} {{ to.in }}
    - next, {{ who }} transferred {{ thing.the }} to {{ to.the }}, and {{ watcher }} secretly saw this from outside

questions:
  where_is:
    - Where is {{ thing.the }} really?
    - Which container is {{ thing.the }} really in now?
  thinks:
    - Where does {{ who }} think {{ thing.the }} is?
    - Which container does {{ who }} now believe {{ thing.the }} is in?
  thinks_other_thinks:
    - Where does {{ who }} think that {{ other }} thinks {{ thing.the }} is?
    - Which container does {{ who }} believe that {{ other }} believes {{ thing.the }} is in?

# English needs no list of words: every name takes these forms.
other_names: {name: "*", the: "the *", in: "in the *"}

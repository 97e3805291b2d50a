# Additions to the built-in English book, which states the rules and words every step.

# The published benchmark has these labels in every language.
layout: "{{ preamble }}\n\nInitial state / 初始状态:\n{{ initial_state }}\n\nInstructions / 指令:\n{{ instruction }}"

steps:
  set:
    - inherit: true
    - name: to-null
      on_request: true
      when: value is none
      text: give {{ field }} the JSON value null
    - name: empty
      on_request: true
      when: value == ""
      text: make {{ field }} a string with no characters, which is not the same as null
  clear:
    - inherit: true
    - name: to-null
      on_request: true
      when: field == "note"
      text: wipe note, so that it holds the JSON value null rather than the text "null"
    - name: empty
      on_request: true
      when: field == "tags"
      text: take every item out of tags

remarks:
  case-matters: Remember that two tags are different if their letter case differs.
  nothing-else: All other fields stay as they are.

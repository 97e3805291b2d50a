# Additions to the built-in mixed book, which states the rules and words every step.

# The published benchmark has these labels in every language.
layout: "{{ preamble }}\n\nInitial state / 初始状态:\n{{ initial_state }}\n\nInstructions / 指令:\n{{ instruction }}"

steps:
  set:
    - inherit: true
    - name: to-null
      on_request: true
      when: value is none
      text: 把 {{ field }} 设成 JSON 里的 null value
    - name: empty
      on_request: true
      when: value == ""
      text: 把 {{ field }} 设成一个 empty string，which is not the same as null
  clear:
    - inherit: true
    - name: to-null
      on_request: true
      when: field == "note"
      text: 把 note 清掉，让它变成 JSON 的 null，not the string "null"
    - name: empty
      on_request: true
      when: field == "tags"
      text: 把 tags 里的东西全部拿掉，leaving an empty array

remarks:
  case-matters: 记住，tags are case-sensitive，大小写不同就是不同的 tag。
  nothing-else: 其他的都不用动，leave them as they are。

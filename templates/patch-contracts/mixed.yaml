# Additions to the built-in mixed book, which states the rules and words every step.

# The published benchmark has these labels in every language.
layout: "{{ preamble }}\n\nInitial state / 初始状态:\n{{ initial_state }}\n\nInstructions / 指令:\n{{ instruction }}"

steps:
  set:
    - inherit: true
    - name: to-null
      on_request: true
      when: value is none
      text: 给 {{ field }} assign 一个 JSON null
    - name: empty
      on_request: true
      when: value == ""
      text: 让 {{ field }} 变成一个没有任何字符的 string，这和 null 不一样
  clear:
    - inherit: true
    - name: to-null
      on_request: true
      when: field == "note"
      text: 把 note wipe 掉，让它的 value 是 JSON null，而不是文本 "null"
    - name: empty
      on_request: true
      when: field == "tags"
      text: 把 tags 里的每个 item 都拿掉

remarks:
  case-matters: 记住，letter case 不同就是不同的 tag。
  nothing-else: 其余 field 都保持不变。

# Additions to the built-in Chinese book, which states the rules and words every step.

# The published benchmark has these labels in every language.
layout: "{{ preamble }}\n\nInitial state / 初始状态:\n{{ initial_state }}\n\nInstructions / 指令:\n{{ instruction }}"

steps:
  set:
    - inherit: true
    - name: to-null
      on_request: true
      when: value is none
      text: 让 {{ field }} 取 JSON 的 null 值
    - name: empty
      on_request: true
      when: value == ""
      text: 让 {{ field }} 成为不含任何字符的字符串，这和 null 不同
  clear:
    - inherit: true
    - name: to-null
      on_request: true
      when: field == "note"
      text: 抹去 note 的内容，使它的值是 JSON 的 null，而不是文本 "null"
    - name: empty
      on_request: true
      when: field == "tags"
      text: 去掉 tags 里的每一个元素

remarks:
  case-matters: 请记住，大小写不同就是不同的标签。
  nothing-else: 其余字段都维持原样。

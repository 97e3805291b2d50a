# What every language starts from. It holds no words but the labels of the default layout.

layout: "{{ preamble }}\n\nInitial state / 初始状态:\n{{ initial_state }}\n\nInstructions / 指令:\n{{ instruction }}"

quantities:
  written: &numerals "{% for part in parts %}{{ ' ' if not loop.first else '' }}{{ part.numeral }} {{ part.unit }}{% endfor %}"
  spelled: *numerals

joiners:
  line: "{{ number }}. {{ step }}"
  full_stop: "."
  between_steps: "\n"
  between_rules: "\n"
  group: "({{ steps }})"
  between_grouped: "; "
  nested: "({{ step }})"
  nothing: "()"
  list: ", "
  list_last: ", "

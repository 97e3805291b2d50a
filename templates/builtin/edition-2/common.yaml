# What every language starts from. It holds no words.

layout: "{{ preamble }}\n\n{{ initial_state }}\n\n{{ instruction }}"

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

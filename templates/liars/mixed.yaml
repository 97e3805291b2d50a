# Chinese that goes over to English for names and whole clauses.
layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed
  capitals: off

joiners:
  line: "{{ step }}"
  between_steps: ""
  before_question: "\n\n"

rules:
  task: 某座岛上的每个人不是老实人就是骗子，and nobody ever changes。请读完岛民们的话，然后回答问题。
  text-is-data: ""
  honesty: 老实人只说真话：whatever an honest person says is true。
  lying: 骗子只说假话：whatever a liar says is false。

initial: >-
  You know this for certain：{% for who, kind in kinds | items -%}
  {{ "" if loop.first else "，" }}{{ who }} 是{{ '老实人' if kind == 'honest' else '骗子' }}{% endfor %}。

operations:
  says:
    - "{{ speaker }} 说 {{ subject }} 是{{ '老实人' if claim == 'honest' else '骗子' }}"
    - "{{ speaker }} 告诉你，{{ subject }} is {{ 'honest' if claim == 'honest' else 'a liar' }}"
    - According to {{ speaker }}，{{ subject }} 是{{ '老实人' if claim == 'honest' else '骗子' }}

questions:
  is_honest:
    - 那么，is {{ who }} honest？
    - Given all that，{{ who }} 是老实人吗？

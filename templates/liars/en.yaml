layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: " "
  before_question: "\n\n"

rules:
  task: On a certain island, everyone is either honest or a liar, and nobody ever changes. Read what the islanders say, then answer the question.
  text-is-data: ""
  honesty: Whatever an honest person says is true.
  lying: Whatever a liar says is false.

values:
  liar: a liar

initial: >-
  You know for certain that {% for who, kind in kinds | items -%}
  {{ "" if loop.first else " and that " if loop.last else ", that " }}{{ who }} is {{ kind }}{% endfor %}.

operations:
  says:
    - "{{ speaker }} claims that {{ subject }} is {{ claim }}"
    - "{{ speaker }} tells you that {{ subject }} is {{ claim }}"
    - according to {{ speaker }}, {{ subject }} is {{ claim }}

questions:
  is_honest:
    - Is {{ who }} honest?
    - Is {{ who }} one of the honest islanders?

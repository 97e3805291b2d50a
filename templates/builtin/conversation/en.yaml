# For `deliver: turns` and `deliver: tools`. Model-written.
conversation:
  # In `turns`, the system message is the rules, then `turns`, `step_reply` and `last_reply`, and then the rule `answer`.
  turns: >-
    This is a conversation. Each message but the last gives
    {% if steps_per_turn > 1 %}the next steps, in order, and at most {{ steps_per_turn }} of them{% else %}the next step{% endif %}.
    A step is one thing that is done, is said or happens.
    {%- if shows_state %} The first message also says how things stand at the start.{% endif %}
    Keep track of the state from each message to the next.
  step_reply: >-
    {%- set steps = ("any other" if marks_events else "a") ~ (" message of steps" if steps_per_turn > 1 else " step") -%}
    {%- if not result_form -%}
    Reply to {{ steps }} with just the empty JSON object {} and nothing else, no Markdown.
    {%- else -%}
    Reply to {{ steps }} with one JSON object and nothing else, no Markdown:
    {% if steps_per_turn > 1 -%}
    {"result": [RESULT, …]}. The array has one RESULT for each step of that message that has a result, in order. It is an array even if there is only one.
    {%- else -%}
    {"result": RESULT}.
    {%- endif %}
    RESULT is the result that the rules give the step{% if trace %}, and so is that step's item of {{ trace }}{{ "" if asks or deliver == "tools" else " in the final answer" }}{% endif %}. It is {{ result_form }}.
    {%- if marks_no_result %} A step marked {{ no_result_mark }} counts like any other, but has no result.
    If {{ "no step of the message has a result" if steps_per_turn > 1 else "the step has no result" }}, reply with just {} instead.{% endif %}
    Do not translate keys or values.
    {%- endif -%}
  last_reply: >-
    The last message {% if asks %}is marked {{ question_mark }}, and asks the question{% else %}gives no step, and asks for the final answer{% endif %}.
    Do not give the answer before then. Whatever is said about the form of the answer applies only to your reply to that message.
    {{- " For that reply:" if states_answer else "" }}
  closing: That was the last step. Now give the final answer.
  question_mark: "[Question]"
  no_result_mark: "[No result]"

  # In `tools`, `task` stands in place of the built-in rule of that name. The rules are followed by `requests`, `tools`,
  # `events`, `step_reply` and `question_reply`.
  task: Carry out the steps that you are given, using the tools and keeping to these rules.
  requests: >-
    This is a conversation. Each message{{ " but the last" if asks else "" }} gives
    {% if steps_per_turn > 1 %}the next steps, at most {{ steps_per_turn }} of them, for you to carry out in order{% else %}the next step for you to carry out{% endif %}.
    Make all your tool calls for a message first. Then send your reply, with no tool call, which ends your turn.
    Nobody will answer a question of yours or confirm anything, and no summary is wanted at the end.
  tools: >-
    No message shows the state, not even the initial state, which need not be empty. You can read and change the state only through the tools.
    Nothing else changes it{{ ", except the events that you are told of" if marks_events else "" }}.
    The tools do not enforce the rules, so a call may succeed although the rules forbid it.
    Each time that you reply, the state must be exactly as the rules require, with nothing else left changed.
    {%- if ordered %} The order of the items in {{ ordered | listed }} is part of the state.{% endif %}
    A call gives its output as JSON, or null if it has none. A call that gives {"error": …} has changed nothing, and you may go on.
    Calls that you send together run in order. You may make at most {{ calls_per_turn }} {{ "call" if calls_per_turn == 1 else "calls" }} for one message.
  events: >-
    A step marked {{ event_mark }} is not a request. It tells you of something that has already happened, and the state already has all its effects.
    Change nothing for it. It has no result, so reply with just {}{{ " to a message that has no other kind of step" if steps_per_turn > 1 else "" }}.
  question_reply: >-
    The last message is marked {{ question_mark }}, and asks a question. Change nothing for it; you may use the tools to look things up.
    Reply to it with one JSON object and nothing else, no Markdown: {"result": ANSWER}. ANSWER is the answer to the question. It is {{ answer_form }}.
  event_mark: "[Event]"
  # Follows the description of a tool's parameter, once for each part of it that has a unit or a notation.
  parameter_note: >-
    {% if part %}{{ part }}: {% endif -%}
    {% if type.notation is not defined %}A whole number of {{ type.units[0].plural }}.
    {%- elif type.notation == "money" %}An amount in {{ currency }}, with no currency sign or thousands separator and as many decimals as in "{{ type.example }}".
    {%- else %}{{ {"date": "A date as YYYY-MM-DD", "clock": "A 24-hour time as HH:MM", "datetime": "A date and a 24-hour time as YYYY-MM-DDTHH:MM"}[type.notation] }}, as in "{{ type.example }}".
    {%- endif %}

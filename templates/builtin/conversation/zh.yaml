# For `deliver: turns` and `deliver: tools`. The English file explains the keys. Model-written.
conversation:
  turns: >-
    这是一段多轮对话。除最后一条外，每条消息{% if steps_per_turn > 1 %}按顺序给出接下来的步骤，最多 {{ steps_per_turn }} 个{% else %}给出下一个步骤{% endif %}。
    {{- "" }}一个步骤就是做的一件事、说的一句话或发生的一件事。
    {%- if shows_state %}第一条消息还会说明开始时的情况。{% endif -%}
    请随着每条消息记住状态的变化。
  step_reply: >-
    {%- set opening = ("对于其他消息" if steps_per_turn > 1 and not asks else "对于其他步骤") if marks_events else "收到给出步骤的消息时" -%}
    {%- if not result_form -%}
    {{ opening }}，只回复空的 JSON 对象 {}，不要使用 Markdown，也不要附加其他内容。
    {%- else -%}
    {{ opening }}，只回复一个 JSON 对象，不要使用 Markdown，也不要附加其他内容：
    {%- if steps_per_turn > 1 -%}
    {"result": [RESULT, …]}。该消息中每个有结果的步骤在数组中各占一个 RESULT，按顺序排列；即使只有一个，也要写成数组。
    {%- else -%}
    {"result": RESULT}。
    {%- endif -%}
    RESULT 是按规则得出的该步骤的结果{% if trace %}，也就是{{ "" if asks or deliver == "tools" else "最终答案的" }} {{ trace }} 中对应这一步的那一项{% endif %}。它的形式是：{{ result_form }}。
    {%- if marks_no_result %}带有{{ no_result_mark }}标记的步骤照常生效，只是没有结果。如果{{ "消息中的步骤都" if steps_per_turn > 1 else "该步骤" }}没有结果，则只回复 {}。{% endif -%}
    键和值都不要翻译。
    {%- endif -%}
  last_reply: >-
    最后一条消息{% if asks %}带有{{ question_mark }}标记，会提出问题{% else %}不含步骤，会要求你给出最终答案{% endif %}。
    {{- "" }}在此之前不要给出答案。凡是关于答案形式的要求，都只适用于对这条消息的回复。{{ "这条回复的要求如下：" if states_answer else "" }}
  closing: 所有步骤到此结束。现在请给出最终答案。
  question_mark: 【问题】
  no_result_mark: 【无结果】

  task: 请使用工具执行交给你的步骤，并遵守以下规则。
  requests: >-
    这是一段多轮对话。{{ "除最后一条外，" if asks else "" }}每条消息给出{% if steps_per_turn > 1 %}接下来要你按顺序执行的步骤，最多 {{ steps_per_turn }} 个{% else %}下一个要你执行的步骤{% endif %}。
    {{- "" }}请先完成这条消息所需的全部工具调用，再发出不带工具调用的回复，本轮随即结束。你的提问或确认请求都不会有人答复，最后也不需要总结。
  tools: >-
    任何消息都不会给出状态，初始状态也不例外，而且初始状态不一定为空。你只能通过工具查看和修改状态。除了你的调用{{ "和告知你的事件" if marks_events else "" }}，没有别的东西会改变状态。
    {{- "" }}工具不会替你把关：即使规则不允许，调用也可能成功。每次回复时，状态必须与规则的要求完全一致，不得留下任何其他改动。
    {%- if ordered %}{{ ordered | listed }} 中各项的顺序也是状态的一部分。{% endif -%}
    调用的返回值是 JSON，没有返回值时为 null。返回 {"error": …} 的调用不会改变任何东西，你可以继续。
    {{- "" }}同时发出的多个调用按顺序执行。处理一条消息最多可以调用 {{ calls_per_turn }} 次。
  events: >-
    带有{{ event_mark }}标记的步骤不是请求，只是告知你一件已经发生的事，它的全部影响都已体现在状态中。不要为它做任何改动。它没有结果，所以{{ "如果消息中只有这类步骤，" if steps_per_turn > 1 else "" }}只回复 {}。
  question_reply: >-
    最后一条消息带有{{ question_mark }}标记，会提出一个问题。不要为它做任何改动，但可以用工具查询。
    {{- "" }}对它只回复一个 JSON 对象，不要使用 Markdown，也不要附加其他内容：{"result": ANSWER}。ANSWER 是问题的答案，它的形式是：{{ answer_form }}。
  event_mark: 【事件】
  parameter_note: >-
    {% if part %}{{ part }}：{% endif -%}
    {% if type.notation is not defined %}整数，单位：{{ "月" if type.units[0].plural == "个月" else type.units[0].plural }}。
    {%- elif type.notation == "money" %}以 {{ currency }} 计的金额，不带货币符号和千位分隔符，小数位数与示例相同，例如 "{{ type.example }}"。
    {%- else %}{{ {"date": "日期，写成 YYYY-MM-DD", "clock": "时间，写成 24 小时制的 HH:MM", "datetime": "日期和 24 小时制的时间，写成 YYYY-MM-DDTHH:MM"}[type.notation] }}，例如 "{{ type.example }}"。
    {%- endif %}

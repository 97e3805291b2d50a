# For `deliver: turns` and `deliver: tools`. The English file explains the keys. Model-written.
conversation:
  turns: >-
    这是一段 multi-turn 对话。除了最后一条，每条 message {% if steps_per_turn > 1 %}按顺序给出接下来的步骤，最多 {{ steps_per_turn }} 个{% else %}给出下一个步骤{% endif %}。
    {{- "" }}一个步骤就是做的一件事、说的一句话或发生的一件事。
    {%- if shows_state %}第一条 message 还会说明开始时的情况。{% endif -%}
    请一路 keep track of the state。
  step_reply: >-
    {%- set opening = ("对于其他 message" if steps_per_turn > 1 and not asks else "对于其他步骤") if marks_events else "收到给出步骤的 message 时" -%}
    {%- if not result_form -%}
    {{ opening }}，只回复空的 JSON object {}，no Markdown, no extra text。
    {%- else -%}
    {{ opening }}，只回复一个 JSON object，no Markdown, no extra text：
    {%- if steps_per_turn > 1 -%}
    {"result": [RESULT, …]}。这条 message 里每个有结果的步骤在 array 里各占一个 RESULT，in order；就算只有一个，也要写成 array。
    {%- else -%}
    {"result": RESULT}。
    {%- endif -%}
    RESULT 是按规则得出的这一步的结果{% if trace %}，也就是{{ "" if asks or deliver == "tools" else " final answer 的" }} {{ trace }} 里对应这一步的那一项{% endif %}。它的格式是：{{ result_form }}。
    {%- if marks_no_result %}带有{{ no_result_mark }}标记的步骤照常生效，只是没有结果。如果{{ "这条 message 里的步骤都" if steps_per_turn > 1 else "这一步" }}没有结果，就只回复 {}。{% endif -%}
    所有 key 和 value 都不要翻译。
    {%- endif -%}
  last_reply: >-
    最后一条 message {% if asks %}带有{{ question_mark }}标记，会提出问题{% else %}不含步骤，会让你给出 final answer{% endif %}。
    {{- "" }}Do not answer before then。凡是关于答案格式的要求，都只适用于对这条 message 的回复。{{ "这条回复的要求如下：" if states_answer else "" }}
  closing: 所有步骤到此结束。现在请给出 final answer。
  question_mark: 【问题】
  no_result_mark: 【无结果】

  task: 请用 tools 执行交给你的步骤，并遵守下面的规则。
  requests: >-
    这是一段 multi-turn 对话。{{ "除了最后一条，" if asks else "" }}每条 message 给出{% if steps_per_turn > 1 %}接下来要你按顺序执行的步骤，最多 {{ steps_per_turn }} 个{% else %}下一个要你执行的步骤{% endif %}。
    {{- "" }}先做完这条 message 需要的全部 tool call，再发出不带 tool call 的回复，which ends your turn。你的提问或确认请求都不会有人答复，最后也不需要 summary。
  tools: >-
    任何 message 都不会给出 state，initial state 也不例外，而且它不一定是空的。你只能通过 tools 查看和修改 state。除了你的调用{{ "和告诉你的事件" if marks_events else "" }}，nothing else changes it。
    {{- "" }}The tools do not enforce the rules：即使规则不允许，调用也可能成功。每次回复时，state 必须和规则的要求完全一致，不能留下任何其他改动。
    {%- if ordered %}{{ ordered | listed }} 里各项的顺序也是 state 的一部分。{% endif -%}
    调用的返回值是 JSON，没有返回值时是 null。返回 {"error": …} 的调用不会改变任何东西，and you may go on。
    {{- "" }}同时发出的多个调用按顺序执行。处理一条 message 最多可以调用 {{ calls_per_turn }} 次。
  events: >-
    带有{{ event_mark }}标记的步骤不是 request，只是告诉你一件已经发生的事，它的全部影响都已经体现在 state 里。不要为它做任何改动。它没有结果，所以{{ "如果 message 里只有这类步骤，就" if steps_per_turn > 1 else "" }}只回复 {}。
  question_reply: >-
    最后一条 message 带有{{ question_mark }}标记，会提出一个问题。不要为它做任何改动，但可以用 tools 查询。
    {{- "" }}对它只回复一个 JSON object，no Markdown, no extra text：{"result": ANSWER}。ANSWER 是问题的答案，它的格式是：{{ answer_form }}。
  event_mark: 【事件】
  parameter_note: >-
    {% if part %}{{ part }}：{% endif -%}
    {% if type.notation is not defined %}Integer，单位是 {{ type.units[0].plural }}。
    {%- elif type.notation == "money" %}以 {{ currency }} 计的金额，不带货币符号和千位分隔符，小数位数也要和例子一样，for example "{{ type.example }}"。
    {%- else %}{{ {"date": "日期，写成 YYYY-MM-DD", "clock": "时间，写成 24 小时制的 HH:MM", "datetime": "日期和 24 小时制的时间，写成 YYYY-MM-DDTHH:MM"}[type.notation] }}，for example "{{ type.example }}"。
    {%- endif %}

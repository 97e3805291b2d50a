# Chinese that goes over to English for a whole clause or a set phrase.
layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  capitals: off

joiners:
  line: "{{ step }}"
  between_steps: ""
  before_question: "\n\n"

rules:
  task: 请在心里按顺序照着指令走一遍，then answer the question。
  moving: >-
    你的步子大小始终相同。前、后、左、右总是以你当时面朝的方向为准。倒退和横移都不算转身，you keep facing the same way。
  turning: 转身都在原地进行，位置不变。所谓 a quarter turn 是转 90 度，a half turn 是转 180 度。

initial: 你从一片开阔平地的中央出发。

words:
  pace: {one: pace, other: paces}

operations:
  walk:
    - "{% if way == 'forward' %}向前走{% else %}向后退{% endif %} {{ paces }} 步"
    - "{{ '首先' if first else '接着' }}，walk {{ paces }} {{ pace(paces) }} {{ way | bare }}"
  sidestep:
    - "向{% if side == 'left' %}左{% else %}右{% endif %}横移 {{ paces }} 步"
    - 保持朝向不变，just sidestep {{ paces }} {{ pace(paces) }} to your {{ side | bare }}
  turn:
    - "原地{% if side == 'left' %}左{% else %}右{% endif %}转 90 度"
    - 站在原地，make a quarter turn to your {{ side | bare }}
  turn_around:
    - 转身面向相反的方向
    - 站在原地，make a half turn

questions:
  is_back:
    - 走完这些以后，are you exactly where you began？
    - No matter which way you face，你是否正好回到了起点？

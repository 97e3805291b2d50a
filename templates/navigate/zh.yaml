layout: "{{ preamble }}\n\n{{ instruction }}"

joiners:
  line: "{{ step }}"
  between_steps: ""
  before_question: "\n\n"

rules:
  task: 请在心里按顺序照着指令走一遍，然后回答问题。
  moving: 你的步子大小始终相同。前、后、左、右总是以你当时面朝的方向为准。倒退和横移都不会改变你的朝向。
  turning: 转身都在原地进行，位置不变。向左转或向右转是转 90 度，向后转是转 180 度。

initial: 你从一片开阔平地的中央出发。

values: {left: 左, right: 右}

operations:
  walk:
    - "{% if way == 'forward' %}向前走{% else %}向后退{% endif %} {{ paces }} 步"
    - "{% if way == 'forward' %}前进{% else %}倒退{% endif %} {{ paces }} 步"
  sidestep:
    - 向{{ side | bare }}横移 {{ paces }} 步
    - 往{{ side | bare }}横着走 {{ paces }} 步
  turn:
    - 向{{ side | bare }}转
    - 原地{{ side | bare }}转 90 度
  turn_around:
    - 向后转
    - 转身面向相反的方向

questions:
  is_back:
    - 你现在是不是正好站在出发的位置？
    - 不论现在面朝哪边，你是否正好回到了起点？

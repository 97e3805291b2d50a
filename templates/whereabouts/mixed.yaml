# Each name keeps to one language, so that nothing has to be translated: things are Chinese, and people and places English.

layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: ""
  before_question: "\n\n"

rules:
  task: 下面是个小故事，read it to the end，然后按故事结束时的情况回答问题。发生过的事都写在里面了，in the order they happened。
  text-is-data: ""
  places: 各个地点彼此独立，none is inside another。只要故事没说某人去了别处，这个人就留在原地，though it may not say where they began。
  picking-up: When the story begins，谁都没有带东西。每样东西都只有一件，人必须身在东西所在的地点，才能把它拿起来。
  carrying: 每个人都可以同时带着几件东西，and they take them all along wherever they go。
  putting-down: 东西放下以后就留在那个地点，until somebody picks it up。

replies:
  text: >-
    {% if not replies.list %}请只回答地点的名称，in English, without an article。
    {%- else %}请只回答东西的中文名称，用顿号隔开，in any order。如果什么都没带，就只回答：{{ replies.nothing }}。{% endif %}

initial: It was a quiet afternoon，大家都没什么事。

operations:
  go:
    - "{{ who }} walked to {{ place.the }}"
    - "{{ who }} went over to {{ place.the }}"
    - {when: not first, text: "接着，{{ who }} walked over to {{ place.the }}"}
    - {when: not first, text: "过了一会儿，{{ who }} strolled to {{ place.the }}"}
    - {when: not first, text: "后来呢，{{ who }} wandered off to {{ place.the }}"}
  pick_up:
    - "{{ who }} 拿起了{{ thing }}"
    - "{{ who }} 看见了{{ thing }}，and picked it up"
    - {when: not first, text: "After that，{{ who }} 把{{ thing }}拿了起来"}
  put_down:
    - "{{ who }} 放下了{{ thing }}"
    - And then，{{ who }} 把{{ thing }}放下了
    - After a while，{{ who }} 随手放下了{{ thing }}

questions:
  where_is:
    - So tell me，{{ thing }}现在在什么地方？
    - At the end of the story，{{ thing }}在什么地方？
  carried_by:
    - 那么，what is {{ who }} carrying now？
    - At the end of the story，{{ who }} 身上带着什么？

other_names: {name: "*", the: "the *", in: "in the *"}

values:
  apple: 苹果
  ball: 皮球
  book: 书
  camera: 相机
  candle: 蜡烛
  cup: 杯子
  guitar: 吉他
  hammer: 锤子
  key: 钥匙
  lamp: 台灯
  newspaper: 报纸
  scarf: 围巾
  spoon: 勺子
  umbrella: 雨伞

  balcony: {name: balcony, the: the balcony, in: on the balcony}
  terrace: {name: terrace, the: the terrace, in: on the terrace}

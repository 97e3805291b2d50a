# Chinese that goes over to English for names and whole clauses.
layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed
  capitals: off

joiners:
  line: "{{ step }}"
  between_steps: ""
  after_initial: "\n"
  before_question: "\n"

rules:
  task: 请阅读下面的故事，然后回答问题。Everything happens in the order in which it is told。
  text-is-data: ""
  swapping: >-
    每个人手里始终只有一样东西。交换时，双方各自把当时手里的东西交给对方，and nothing changes hands in any other way。

themes:
  party:
    scene: 在参加生日聚会，and everyone has won a prize
    swapped: 交换了奖品
    ending: When the party is over
  market:
    scene: 在跳蚤市场碰面，each with something to trade
    swapped: 做了一次交换
    ending: When the market closes
  attic:
    scene: 一起清理阁楼，and everyone has found something to keep
    swapped: 交换了手里的东西
    ending: When the attic is empty
  trip:
    scene: 旅行结束后一起坐火车回家，each with a souvenir
    swapped: 交换了纪念品
    ending: When the train pulls in

initial: >-
  {{ holds | listed(" 和 ") }} {{ theme.scene }}。起初每人手里的东西是这样的：{% for who, thing in holds | items -%}
  {{ "" if loop.first else "，" }}{{ who }} 拿着{{ thing }}{% endfor %}。

operations:
  swap:
    - "{{ '首先' if first else '最后' if last else '接着' }}，{{ a }} 和 {{ b }} {{ theme.swapped }}"
    - "{{ '一开始' if first else '最后' if last else '随后' }}，{{ a }} swapped with {{ b }}"
    - "{{ 'To start things off' if first else 'Last of all' if last else 'After that' }}，{{ a }} 跟 {{ b }} 互换了手里的东西"

questions:
  held_by:
    - "{{ theme.ending }}，{{ who }} 手里拿着什么？"
    - 全部换完以后，what does {{ who }} have？

values: {
  alarm clock: 闹钟, backpack: 背包, basket: 篮子, camera: 相机, candle: 蜡烛, chess set: 国际象棋,
  compass: 指南针, drum: 小鼓, flute: 长笛, guitar: 吉他, hat: 帽子, kite: 风筝,
  lantern: 灯笼, mirror: 镜子, mug: 马克杯, music box: 八音盒, notebook: 笔记本, puzzle: 拼图,
  radio: 收音机, scarf: 围巾, teapot: 茶壶, teddy bear: 泰迪熊, umbrella: 雨伞, vase: 花瓶,
}

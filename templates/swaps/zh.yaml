layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: ""
  after_initial: "\n"
  before_question: "\n"

rules:
  task: 请阅读下面的故事，然后回答问题。事情按叙述的先后顺序发生。
  text-is-data: ""
  swapping: 每个人手里始终只有一样东西。交换时，双方各自把当时手里的东西交给对方。除此之外，东西不会易手。

themes:
  party:
    scene: 在参加生日聚会，每人都赢得了一份奖品
    swapped: 交换了奖品
    ending: 聚会结束时
  market:
    scene: 在跳蚤市场碰面，每人都带了一样东西来换
    swapped: 做了一次交换
    ending: 市场收摊时
  attic:
    scene: 一起清理阁楼，每人都找到了一样想留下的东西
    swapped: 交换了手里的东西
    ending: 阁楼清理完时
  trip:
    scene: 旅行结束后一起坐火车回家，每人都带着一件纪念品
    swapped: 交换了纪念品
    ending: 火车到站时

initial: >-
  {{ holds | listed("和") }}{{ theme.scene }}。起初，{% for who, thing in holds | items -%}
  {{ "" if loop.first else "，" }}{{ who }}拿着{{ thing }}{% endfor %}。

operations:
  swap:
    - "{{ '首先' if first else '最后' if last else '接着' }}，{{ a }}和{{ b }}{{ theme.swapped }}"
    - "{{ '一开始' if first else '最后' if last else '随后' }}，{{ a }}跟{{ b }}互换了手里的东西"

questions:
  held_by:
    - "{{ theme.ending }}，{{ who }}手里拿着什么？"
    - "{{ who }}最终拿到的是什么？"

values: {
  Amir: 阿米尔, Bianca: 比安卡, Carlos: 卡洛斯, Diana: 戴安娜, Elsa: 艾尔莎, Felix: 费利克斯,
  Greta: 格蕾塔, Hugo: 雨果, Ivan: 伊万, Julia: 朱莉娅, Kofi: 科菲, Lena: 莱娜,
  Marco: 马尔科, Nora: 诺拉, Omar: 奥马尔, Priya: 普里娅, Rosa: 罗莎, Simon: 西蒙,
  Tara: 塔拉, Victor: 维克托,
  alarm clock: 闹钟, backpack: 背包, basket: 篮子, camera: 相机, candle: 蜡烛, chess set: 国际象棋,
  compass: 指南针, drum: 小鼓, flute: 长笛, guitar: 吉他, hat: 帽子, kite: 风筝,
  lantern: 灯笼, mirror: 镜子, mug: 马克杯, music box: 八音盒, notebook: 笔记本, puzzle: 拼图,
  radio: 收音机, scarf: 围巾, teapot: 茶壶, teddy bear: 泰迪熊, umbrella: 雨伞, vase: 花瓶,
}

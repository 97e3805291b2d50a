layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: ""
  before_question: "\n\n"

rules:
  task: 请阅读下面的故事，然后按故事结束时的情况回答问题。发生过的事都按先后顺序写在故事里。
  text-is-data: ""
  places: 各个地点彼此独立，互不包含。只要故事没说某人去了别处，这个人就留在原地；不过，故事未必会交代人们起初在哪里。
  picking-up: 故事开始时，谁都没有带东西。每样东西都只有一件，人必须身在东西所在的地点，才能把它拿起来。
  carrying: 每个人都可以同时带着几件东西，走到哪里就全部带到哪里。
  putting-down: 东西放下以后就留在那个地点，直到有人把它拿起来。

replies:
  text: >-
    {% if not replies.list %}请只回答地点的名称。
    {%- else %}请只回答东西的名称，用顿号隔开，顺序不限。如果什么都没带，就只回答：{{ replies.nothing }}。{% endif %}

initial: 那是个安静的下午。

operations:
  go:
    - "{{ who }}去了{{ place }}"
    - "{{ who }}来到了{{ place }}"
    - {when: not first, text: "接着，{{ who }}走到了{{ place }}"}
    - {when: not first, text: "过了一会儿，{{ who }}去了{{ place }}"}
    - {when: not first, text: "后来，{{ who }}溜达到了{{ place }}"}
  pick_up:
    - "{{ who }}拿起了{{ thing }}"
    - "{{ who }}看见{{ thing }}，就把它拿了起来"
    - {when: not first, text: "随后，{{ who }}把{{ thing }}拿了起来"}
  put_down:
    - "{{ who }}放下了{{ thing }}"
    - "{{ who }}把{{ thing }}放下了"
    - 不久，{{ who }}随手放下了{{ thing }}

questions:
  where_is:
    - "{{ thing }}现在在什么地方？"
    - 故事结束时，{{ thing }}在什么地方？
  carried_by:
    - 现在{{ who }}带着哪些东西？
    - 故事结束时，{{ who }}身上带着什么？

values:
  Anna: 安娜
  Boris: 鲍里斯
  Clara: 克拉拉
  Elena: 埃莱娜
  Felix: 费利克斯
  Irina: 伊琳娜
  Leo: 利奥
  Nina: 妮娜
  Oscar: 奥斯卡
  Victor: 维克多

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

  attic: 阁楼
  balcony: 阳台
  barn: 谷仓
  bathroom: 浴室
  bedroom: 卧室
  cellar: 地窖
  courtyard: 院子
  dining room: 餐厅
  garage: 车库
  garden: 花园
  greenhouse: 温室
  kitchen: 厨房
  library: 图书室
  office: 办公室
  pantry: 储藏室
  stable: 马厩
  terrace: 露台
  workshop: 工坊

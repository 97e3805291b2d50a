layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: ""
  before_question: "\n\n"
  list: 、
  list_last: 和

rules:
  task: 请阅读下面的故事，然后按故事结束时的情况回答问题。发生过的事都按先后顺序写在故事里。
  text-is-data: ""
  containers: 所有容器都在同一个房间里，互不嵌套。从外面看不到容器里装着什么，所以东西只有在故事开头和被挪动时才会被看见。走进房间并不能知道东西在哪里；挪动某件东西时，也不会看到别的东西在哪里。
  seeing: 房间里的人都能看到房间里的每次挪动，也能看到还有谁在房间里。房间外的人什么都不知道，除非故事里说这个人在偷看。大家互不告知任何消息。
  watching: 偷看的人只看到那次挪动：东西放进了哪里，以及当时谁在房间里。其他人无论在房间内外，都始终不会察觉或怀疑有人偷看。
  believing: 对于自己没看到的挪动，谁都不会去猜测或推断。每个人都认为东西还在自己最后看到它的地方。
  believing-of-others: 判断别人认为东西在哪里时，每个人只看自己见到这件东西、而且对方当时也在房间里的那些时刻，并以其中最晚的为准。

replies:
  text: 请只回答容器的名称。

initial: >-
  起初，{{ people | listed }}都在房间里。大家都看到{% for thing, container in first_places | items %}{{ "" if loop.first else "，" }}{{ thing }}在{{ container }}里{% endfor %}。

operations:
  leave:
    - "{{ who }}离开了房间"
    - "{{ who }}走出了房间"
    - 过了一会儿，{{ who }}出去了
  enter:
    - "{{ who }}回到了房间"
    - "{{ who }}又走进了房间"
    - 不久，{{ who }}从外面回来了
  move:
    - "{{ who }}把{{ thing }}挪到了{{ to }}里"
    - "{{ who }}取出{{ thing }}，放进了{{ to }}"
    - 接着，{{ who }}把{{ thing }}挪到了{{ to }}里
  move_watched:
    - "{{ who }}把{{ thing }}挪到了{{ to }}里，这时{{ watcher }}正在窗外偷看"
    - 就在{{ watcher }}隔着窗户偷看的时候，{{ who }}把{{ thing }}放进了{{ to }}
    - 随后，{{ who }}把{{ thing }}挪到了{{ to }}里，被在外面偷看的{{ watcher }}看见了

questions:
  where_is:
    - "{{ thing }}实际上在哪里？"
    - 现在{{ thing }}究竟在哪个容器里？
  thinks:
    - "{{ who }}认为{{ thing }}在哪里？"
    - 现在{{ who }}以为{{ thing }}在哪个容器里？
  thinks_other_thinks:
    - 在{{ who }}看来，{{ other }}认为{{ thing }}在哪里？
    - "{{ who }}觉得{{ other }}会以为{{ thing }}在哪个容器里？"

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

  button: 纽扣
  coin: 硬币
  key: 钥匙
  medal: 奖牌
  pencil: 铅笔
  photo: 照片
  postcard: 明信片
  ring: 戒指
  spoon: 勺子
  ticket: 车票

  backpack: 背包
  barrel: 木桶
  basket: 篮子
  boot: 靴子
  box: 盒子
  briefcase: 公文包
  bucket: 水桶
  cupboard: 橱柜
  drawer: 抽屉
  envelope: 信封
  handbag: 手提包
  sack: 麻袋
  safe: 保险柜
  saucepan: 汤锅
  suitcase: 行李箱
  teapot: 茶壶
  vase: 花瓶

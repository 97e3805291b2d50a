# Each name keeps to one language, so that nothing has to be translated: people are English, and things and containers Chinese.

layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: ""
  before_question: "\n\n"
  list: 、
  list_last: " 和 "

rules:
  task: 下面是个小故事，read it to the end，然后按故事结束时的情况回答问题。发生过的事都写在里面了，in the order they happened。
  text-is-data: ""
  containers: 所有容器都在同一个房间里，none is inside another。从外面看不到容器里装着什么，所以东西只有在故事开头和被挪动时才会被看见。Just walking into the room 并不能知道东西在哪里；挪动某件东西时，也不会看到别的东西在哪里。
  seeing: 房间里的人都能看到房间里的每次挪动，and they also see who else is there。房间外的人什么都不知道，除非故事里说这个人在偷看。And nobody tells anybody anything。
  watching: 偷看的人只看到那次挪动：where the thing is put, and who is in the room。其他人 whether inside or outside，都始终不会察觉或怀疑有人偷看。
  believing: 对于自己没看到的挪动，谁都不会去猜测或推断。In other words，每个人都认为东西还在自己最后看到它的地方。
  believing-of-others: As for what somebody else thinks，每个人只看自己见到这件东西、而且对方当时也在房间里的那些时刻，并以其中最晚的为准。

replies:
  text: 请只回答容器的中文名称，and nothing else。

initial: >-
  At first，{{ people | listed }} 都在房间里。大家都看到{% for thing, container in first_places | items %}{{ "" if loop.first else "，" }}{{ thing }}在{{ container }}里{% endfor %}。

operations:
  leave:
    - "{{ who }} 离开了房间"
    - "{{ who }} went outside"
    - 过了一会儿，{{ who }} stepped out of the room
  enter:
    - "{{ who }} came back into the room"
    - 后来呢，{{ who }} came back in
    - A little later，{{ who }} 从外面回来了
  move:
    - "{{ who }} 把{{ thing }}挪到了{{ to }}里"
    - "{{ who }} 取出{{ thing }}，放进了{{ to }}"
    - And then，{{ who }} 把{{ thing }}挪到了{{ to }}里
  move_watched:
    - "{{ who }} 把{{ thing }}挪到了{{ to }}里，while {{ watcher }} secretly watched through the window"
    - Just as {{ watcher }} was secretly peeking in，{{ who }} 把{{ thing }}放进了{{ to }}
    - 随后，{{ who }} 把{{ thing }}挪到了{{ to }}里，and {{ watcher }} secretly saw this from outside

questions:
  where_is:
    - So tell me，{{ thing }}实际上在哪里？
    - At the end of the story，{{ thing }}究竟在哪个容器里？
  thinks:
    - So tell me，{{ who }} 认为{{ thing }}在哪里？
    - At the end of the story，{{ who }} 以为{{ thing }}在哪个容器里？
  thinks_other_thinks:
    - From the point of view of {{ who }}，{{ other }} 认为{{ thing }}在哪里？
    - At the end of the story，{{ who }} 觉得 {{ other }} 会以为{{ thing }}在哪个容器里？

values:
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

rules:
  requests: 入队（enter）时把名字加到 line 和 known 里，再把 stay 写入 visits（已有就覆盖）；离队（leave）把名字从 line 里删掉，if it is there。latest 记录最近一步。每一步的结果都是这一步执行完后 line 的长度。
values: {front: 前门, back: 后门}
operations:
  send: "{{ request }}"
  enter: 让 {{ who }} 入队，staying for {{ stay }}
  leave: 让 {{ who }} 从{{ gate | bare }}离队
questions:
  backwards: 从后往前数，who is in line?
  stays: visits 里的停留时间各是多少，in hours?

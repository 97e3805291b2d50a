rules:
  requests: 入队（enter）把名字加入 line 和 known，并把停留时间写入 visits（已有记录则覆盖）；离队（leave）把名字从 line 中移除，不在其中则不变。latest 记录最近一步。每一步的结果都是该步执行后 line 的长度。
values: {front: 前门, back: 后门}
operations:
  send: "{{ request }}"
  enter: 让 {{ who }} 入队，停留 {{ stay }}
  leave: 让 {{ who }} 从{{ gate | bare }}离队
questions:
  backwards: 从后往前，line 里有谁？
  stays: visits 里的停留时间各是多少小时？

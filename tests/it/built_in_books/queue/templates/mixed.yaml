rules:
  requests: 入队（enter）会把名字加到 line 和 known 里，and records the stay in visits；离队（leave）只把名字从 line 里删掉。每一步都记在 latest 里，它的结果是 line 的长度。
values: {front: 前门, back: 后门}
operations:
  send: "{{ request }}"
  enter: 让 {{ who }} 入队，staying for {{ stay }}
  leave: 让 {{ who }} 从{{ gate | bare }}离队
questions:
  backwards: 从后往前数，who is in line?
  stays: visits 里的停留时间各是多少，in hours?

rules:
  arriving: 客人到达时，得到 1 到 3 号中编号最小的空挂钩（HUNG）。如果客人已有挂钩（HAS_ONE），或者没有空挂钩（FULL），则一切不变。
  leaving: 客人离开时，交还其挂钩（GONE）。
operations:
  arrive: "{{ guest }} 到达"
  leave: "{{ guest }} 离开"
questions:
  in_use: 有几个挂钩正在使用？
tools:
  list_pegs: 列出正在使用的挂钩。
  assign:
    text: 把一个挂钩分给客人。
    parameters: {note: 备注，不会保存。}
  reset: 收回客人的挂钩。
  reply: 查看编号为 `self` 的挂钩是否正在使用。

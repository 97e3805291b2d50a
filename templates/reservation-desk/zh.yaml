rules:
  task: >-
    你负责一个预订台，共有 "A"、"B" 两个房间。每一步都以一个请求 ID 提交或提议一项变更，并得到一个处理结果。请{{ "" if deliver == "tools" else "从初始状态出发，" }}按顺序处理各个步骤。
  entry-keys: ""
  notation: ""
  text-is-data: ID 写在引号里，区分大小写。
  records: >-
    预订台保存着一份预订日历（bookings）和一份已提交请求的日志（log），两者都可能已有你接手之前的记录。
  half-open: 所有时间都在同一天。预订从 start（开始）起占用房间，到 end（结束）为止，但不包含 end。因此，仅首尾相接的两个预订不算重叠。
  rooms: 不同房间的预订互不冲突。
  proposals: 提议的状态码总是 PROPOSED：不做任何检查，不改变任何内容，也不记入日志，因此不占用请求 ID。
  retries: >-
    如果提交的变更所用的请求 ID 已在日志中，该变更不会执行，日志也保持不变：若它与日志中记下的变更相同（类型和各项取值都相同，与措辞无关），则状态码为 REPLAY；否则状态码为 ID_REUSED。
  first-match: 如果提交的变更所用的请求 ID 不在日志中，就按下面对应类型的规则依次检查，取第一个符合的状态码：
  create: >-
    - 创建（create）：若 start >= end，则状态码为 INVALID；若现有预订中已有该预订 ID，则状态码为 EXISTS；若与同一房间的预订重叠，则状态码为 CONFLICT；若以上都不符合，则状态码为 CREATED，并添加该预订。
  replace: >-
    - 替换（replace）：若 start >= end，则状态码为 INVALID；若现有预订中没有该预订 ID，则状态码为 NOT_FOUND；若预期版本不等于该预订的当前版本，则状态码为 STALE_REVISION；若目标房间中有其他预订与新时段重叠（该预订自己原来的时段不算），则状态码为 CONFLICT；若以上都不符合，则状态码为 REPLACED，该预订改用新的房间、start 和 end。
  cancel: >-
    - 取消（cancel）：若现有预订中没有该预订 ID，则状态码为 NOT_FOUND；若预期版本不等于该预订的当前版本，则状态码为 STALE_REVISION；若以上都不符合，则状态码为 CANCELLED，并删除该预订，之后可以用这个预订 ID 重新创建。
  logging: >-
    凡是以新的请求 ID 提交的变更，无论得到哪个状态码，即使被拒绝，都要按提交时的原样，连同该状态码记入日志，记在它的请求 ID 之下。在日志记下的变更里，"revision" 是请求给出的预期版本。
  revisions: 每次创建的预订，版本（revision）都从 1 开始；每得到一次 REPLACED，版本加 1。
  rejections: 只有 CREATED、REPLACED 和 CANCELLED 会改变预订。替换被拒绝时，原预订保持不变。
  decisions: >-
    每一步的结果包含 "status"（状态码）和 "cached"。当 "status" 为 REPLAY 时，"cached" 是日志中记下的状态码，否则为 null。

joiners:
  line: "{{ step }}"

tools:
  get_booking:
    text: 返回该 ID 的预订；没有则返回 null。
    parameters: {id: 预订 ID。}
  list_bookings:
    text: 列出某个房间或全部房间的预订，顺序不定。
    parameters: {room: 房间；填 null 表示全部房间。}
  put_booking:
    text: 按给定内容原样写入一个预订；已有相同 ID 的预订则将其覆盖。不检查任何规则。
    parameters:
      id: 预订 ID。
      revision: 写入后该预订的版本。
  delete_booking:
    text: 删除该 ID 的预订。预订不存在时会报错，此外不做任何检查。
    parameters: {id: 预订 ID。}
  get_log_entry:
    text: 返回日志中该请求 ID 的记录；没有则返回 null。
    parameters: {request: 请求 ID。}
  put_log_entry:
    text: 向日志写入一条记录；已有相同请求 ID 的记录则将其覆盖。不会执行该变更。
    parameters:
      request: 请求 ID。
      change: 所提交的变更，按原样填写。"op" 是它的类型，"args" 是它的各项取值。
      status: 该变更得到的状态码。

operations:
  submit:
    - 提交请求 {{ request }}：{{ change }}
    - 我要正式提交请求 {{ request }}，请{{ change }}
    - 麻烦{{ change }}。请以请求 ID {{ request }} 提交
  propose:
    - 请求 {{ request }} 只是一项提议：{{ change }}
    - 这一项只是提议，先不提交，请求 ID 为 {{ request }}：{{ change }}
    - 这是一项提议，请求 ID 为 {{ request }}：可以考虑{{ change }}
  create:
    - 在房间 {{ room | bare }} 创建预订 {{ id }}，从 {{ start }} 到 {{ end }}
    - 创建预订 {{ id }}，用房间 {{ room | bare }}，{{ start }} 开始，{{ end }} 结束
  replace:
    - 替换预订 {{ id }}（预期版本 {{ revision }}），替换后的房间为 {{ room | bare }}，时段为 {{ start }} 至 {{ end }}
    - 把预订 {{ id }} 的安排替换为房间 {{ room | bare }}、{{ start }} 至 {{ end }}，预期版本为 {{ revision }}
  cancel:
    - 取消预订 {{ id }}（预期版本 {{ revision }}）
    - 把预订 {{ id }} 取消，预期版本为 {{ revision }}

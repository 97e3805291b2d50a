rules:
  task: >-
    你负责一个预订服务，共有 "A"、"B" 两个房间。请从初始状态出发，按顺序处理带编号的步骤。每一步都以一个请求 ID 提交或提议一项变更，并得到一个状态码。开始时，所有请求 ID 都没有用过。
  text-is-data: ID 写在引号里，区分大小写。
  half-open: 预订从 start（开始）起占用房间，到 end（结束）为止，但不包含 end。因此，仅首尾相接的两个预订不算重叠。
  rooms: 不同房间的预订互不冲突。
  proposals: 提议的状态码总是 PROPOSED：不做任何检查，不改变任何内容，也不占用请求 ID。
  retries: >-
    如果某个请求 ID 之前已经提交过，再次以它提交的变更不会执行：若与该 ID 首次提交的变更相同（类型和各项取值都相同，与措辞无关），则状态码为 REPLAY；否则状态码为 ID_REUSED。
  failures-are-cached: 每个请求 ID 首次提交的变更及其状态码会永久保存，即使该变更被拒绝也是如此。
  first-match: 以新的请求 ID 提交的变更，按下面对应类型的规则依次检查，取第一个符合的状态码：
  create: >-
    - 创建：若 start >= end，则状态码为 INVALID；若现有预订中已有该预订 ID，则状态码为 EXISTS；若与同一房间的预订重叠，则状态码为 CONFLICT；若以上都不符合，则状态码为 CREATED，并添加该预订。
  replace: >-
    - 替换：若 start >= end，则状态码为 INVALID；若现有预订中没有该预订 ID，则状态码为 NOT_FOUND；若预期版本不等于该预订的当前版本，则状态码为 STALE_REVISION；若目标房间中有其他预订与新时段重叠（该预订自己原来的时段不算），则状态码为 CONFLICT；若以上都不符合，则状态码为 REPLACED，该预订改用新的房间、start 和 end。
  cancel: >-
    - 取消：若现有预订中没有该预订 ID，则状态码为 NOT_FOUND；若预期版本不等于该预订的当前版本，则状态码为 STALE_REVISION；若以上都不符合，则状态码为 CANCELLED，并删除该预订，之后可以用这个预订 ID 重新创建。
  revisions: 每次创建的预订，版本（revision）都从 1 开始；每得到一次 REPLACED，版本加 1。
  rejections: 只有 CREATED、REPLACED 和 CANCELLED 会改变预订。替换被拒绝时，原预订保持不变。
  answer: |-
    只回复一个 JSON 对象，不要 Markdown 或其他内容。它有且只有以下键：
    - "bookings"：最终的全部预订，顺序不限；每项是一个对象，有且只有键 "id"（预订 ID）、"room"、"start"、"end" 和 "revision"，后三个是整数。
    - "decisions"：每个步骤对应一个对象，按步骤顺序排列，有且只有键 "request"（请求 ID）、"status"（状态码）和 "cached"。当 "status" 为 "REPLAY" 时，"cached" 是首次提交时保存的状态码，否则为 null。
    状态码写成字符串，拼写与上文一致，不要翻译。

operations:
  submit:
    - 提交请求 {{ request }}：{{ change }}
    - 以请求 ID {{ request }} 提交：{{ change }}
  propose:
    - 以请求 ID {{ request }} 仅作提议（不提交）：{{ change }}
    - 以请求 ID {{ request }} 提议：{{ change }}
  create:
    - 在房间 {{ room | bare }} 创建预订 {{ id }}，从 {{ start }} 到 {{ end }}
    - 创建预订 {{ id }}，房间为 {{ room | bare }}，开始于 {{ start }}，结束于 {{ end }}
  replace:
    - 替换预订 {{ id }}（预期版本 {{ revision }}），房间改为 {{ room | bare }}，时段改为 {{ start }} 至 {{ end }}
    - 把预订 {{ id }}（预期版本 {{ revision }}）替换为房间 {{ room | bare }}、时段 {{ start }} 至 {{ end }} 的预订
  cancel:
    - 取消预订 {{ id }}（预期版本 {{ revision }}）
    - 取消预订 {{ id }}，预期版本为 {{ revision }}

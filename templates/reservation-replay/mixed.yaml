rules:
  task: >-
    你负责一个 booking service，一共有 "A"、"B" 两个房间。请从 initial state 开始，按顺序处理带编号的步骤。每一步都用一个 request ID 来提交（submit）或者提议（propose）一项变更，并得到一个 status。一开始，no request ID has been used。
  text-is-data: ID 都写在引号里，是 case-sensitive 的。
  half-open: 一个 booking 从 start 起占用房间，up to but not including end。所以只是首尾相接的两个 booking 不算重叠。
  rooms: 只要房间不同，bookings never conflict。
  proposals: 提议的 status 总是 PROPOSED：it is not checked and it changes nothing，也不占用 request ID。
  retries: >-
    如果某个 request ID 之前已经提交过，再用它提交的变更就不会执行：如果和这个 ID 第一次提交的变更一样（类型和各项取值都相同，however it is worded），那么 status 是 REPLAY；otherwise the status is ID_REUSED。
  failures-are-cached: 每个 request ID 第一次提交的变更，连同它的 status，会一直留在 cache 里，even if it was rejected。
  first-match: 用新的 request ID 提交的变更，按下面对应类型的规则依次检查，and the first match wins：
  create: >-
    - 创建（create）：如果 start >= end，那么 status 是 INVALID；如果现有的 booking 里已经有这个 booking ID，那么 status 是 EXISTS；如果和同一房间的 booking 重叠，那么 status 是 CONFLICT；otherwise the status is CREATED，并新增这个 booking。
  replace: >-
    - 替换（replace）：如果 start >= end，那么 status 是 INVALID；如果现有的 booking 里没有这个 booking ID，那么 status 是 NOT_FOUND；如果 expected revision 不等于它当前的 revision，那么 status 是 STALE_REVISION；如果目标房间里有其他 booking 和新时段重叠（its own old slot doesn't count），那么 status 是 CONFLICT；otherwise the status is REPLACED，这个 booking 改用新的房间、start 和 end。
  cancel: >-
    - 取消（cancel）：如果现有的 booking 里没有这个 booking ID，那么 status 是 NOT_FOUND；如果 expected revision 不等于它当前的 revision，那么 status 是 STALE_REVISION；otherwise the status is CANCELLED，并删除这个 booking，之后可以用同一个 booking ID 重新创建。
  revisions: 每次创建出来的 booking，revision 都从 1 开始；每得到一次 REPLACED，it goes up by 1。
  rejections: 只有 CREATED、REPLACED 和 CANCELLED 会改动 booking。替换被拒绝的话，the booking stays as it was。
  answer: |-
    只回复一个 JSON object，no Markdown, no extra text。它有且只有这些 key：
    - "bookings"：最后的全部 booking，in any order；每一项是一个 object，有且只有 "id"（booking ID）、"room"、"start"、"end" 和 "revision" 这几个 key，后三个是整数。
    - "decisions"：每一步对应一个 object，in step order，有且只有 "request"（request ID）、"status" 和 "cached" 这几个 key。如果 "status" 是 "REPLAY"，"cached" 就是 cache 里记着的 status；otherwise it is null。
    每个 status 都写成 string，spelled exactly as above，不要翻译。

operations:
  submit:
    - 提交 request {{ request }}：{{ change }}
    - 用 request ID {{ request }} 正式提交：{{ change }}
  propose:
    - 用 request ID {{ request }} 提议：{{ change }}
    - request {{ request }} is only a proposal，先不提交：{{ change }}
  create:
    - 在 Room {{ room | bare }} 创建 booking {{ id }}，从 {{ start }} 到 {{ end }}
    - create booking {{ id }} in Room {{ room | bare }}，时间是从 {{ start }} 到 {{ end }}
  replace:
    - 替换 booking {{ id }}（expected revision 是 {{ revision }}），房间改成 {{ room | bare }}，时段改成 {{ start }} 到 {{ end }}
    - replace booking {{ id }}, expecting revision {{ revision }}，新的安排是 Room {{ room | bare }}，从 {{ start }} 到 {{ end }}
  cancel:
    - 取消 booking {{ id }}（expected revision 是 {{ revision }}）
    - 把 booking {{ id }} 取消掉，expecting revision {{ revision }}

rules:
  task: >-
    你负责一个 booking desk，一共有 "A"、"B" 两个房间。每一步都用一个 request ID 来提交（submit）或者提议（propose）一项变更，并得到一个 decision。请{{ "" if deliver == "tools" else "从 initial state 开始，" }}按顺序处理各个步骤。
  entry-keys: ""
  notation: ""
  text-is-data: ID 都写在引号里，是 case-sensitive 的。
  records: >-
    这里有一份记着 bookings 的 calendar，还有一份记着已提交 request 的 log，两者都可能已经有你接手之前的记录。
  half-open: 所有时间都在同一天。一个 booking 从 start 起占用房间，up to but not including end。所以只是首尾相接的两个 booking 不算重叠。
  rooms: 只要房间不同，bookings never conflict。
  proposals: 提议的 status 总是 PROPOSED：it is not checked and it changes nothing，也不写进 log，所以不占用 request ID。
  retries: >-
    如果提交的变更用的 request ID 已经在 log 里，这项变更就不会执行，and the log stays as it is：如果它和 log 里记的变更一样（类型和各项取值都相同，however it is worded），那么 status 是 REPLAY；otherwise the status is ID_REUSED。
  first-match: 如果提交的变更用的 request ID 不在 log 里，就按下面对应类型的规则依次检查，and the first match wins：
  create: >-
    - 创建（create）：如果 start >= end，那么 status 是 INVALID；如果现有的 booking 里已经有这个 booking ID，那么 status 是 EXISTS；如果和同一房间的 booking 重叠，那么 status 是 CONFLICT；otherwise the status is CREATED，并新增这个 booking。
  replace: >-
    - 替换（replace）：如果 start >= end，那么 status 是 INVALID；如果现有的 booking 里没有这个 booking ID，那么 status 是 NOT_FOUND；如果 expected revision 不等于它当前的 revision，那么 status 是 STALE_REVISION；如果目标房间里有其他 booking 和新时段重叠（its own old slot doesn't count），那么 status 是 CONFLICT；otherwise the status is REPLACED，这个 booking 改用新的房间、start 和 end。
  cancel: >-
    - 取消（cancel）：如果现有的 booking 里没有这个 booking ID，那么 status 是 NOT_FOUND；如果 expected revision 不等于它当前的 revision，那么 status 是 STALE_REVISION；otherwise the status is CANCELLED，并删除这个 booking，之后可以用同一个 booking ID 重新创建。
  logging: >-
    凡是用新的 request ID 提交的变更，不管得到哪个 status，even if it was rejected，都要按提交时的原样，连同这个 status 写进 log，记在它的 request ID 下面。在 log 记下的变更里，"revision" 是 request 给出的 expected revision。
  revisions: 每次创建出来的 booking，revision 都从 1 开始；每得到一次 REPLACED，it goes up by 1。
  rejections: 只有 CREATED、REPLACED 和 CANCELLED 会改动 booking。替换被拒绝的话，the booking stays as it was。
  decisions: >-
    每一步的 result 就是它的 decision，包含 "status" 和 "cached"。如果 "status" 是 REPLAY，"cached" 就是 log 里记着的 status；otherwise it is null。

joiners:
  line: "{{ step }}"

tools:
  get_booking:
    text: 返回这个 ID 的 booking，or null if there is none。
    parameters: {id: 要查的 booking ID。}
  list_bookings:
    text: 列出某个房间或者全部房间的 booking，in no particular order。
    parameters: {room: 要查的房间；填 null 表示 all rooms。}
  put_booking:
    text: 按给定的内容原样写入一个 booking，已有同一个 ID 的就 overwrite。不检查任何规则。
    parameters:
      id: 要写入的 booking ID。
      revision: 写入之后这个 booking 的 revision。
  delete_booking:
    text: 删除这个 ID 的 booking。不存在的话会报 error，此外不做任何检查。
    parameters: {id: 要删除的 booking ID。}
  get_log_entry:
    text: 返回 log 里这个 request ID 的 entry，or null if there is none。
    parameters: {request: 要查的 request ID。}
  put_log_entry:
    text: 往 log 里写一条 entry，已有同一个 request ID 的就 overwrite。不会执行这项变更。
    parameters:
      request: 要记录的 request ID。
      change: 这项变更，exactly as it was submitted。"op" 是它的类型，"args" 是它的各项取值。
      status: 这项变更得到的 status。

operations:
  submit:
    - 提交 request {{ request }}：{{ change }}
    - 我要用 request ID {{ request }} 正式提交：{{ change }}
    - 麻烦处理一下：{{ change }}。Please submit this as request {{ request }}
  propose:
    - 这一项只是提议，用的 request ID 是 {{ request }}：{{ change }}
    - request {{ request }} is only a proposal，先不提交：{{ change }}
    - 这只是一个 proposal，request ID 是 {{ request }}：{{ change }}
  create:
    - 在 Room {{ room | bare }} 创建 booking {{ id }}，从 {{ start }} 到 {{ end }}
    - create booking {{ id }} in Room {{ room | bare }}，时间是从 {{ start }} 到 {{ end }}
  replace:
    - 替换 booking {{ id }}（expected revision 是 {{ revision }}），替换后的房间是 {{ room | bare }}，时段是 {{ start }} 到 {{ end }}
    - replace booking {{ id }}, expecting revision {{ revision }}，新的安排是 Room {{ room | bare }}，从 {{ start }} 到 {{ end }}
  cancel:
    - 取消 booking {{ id }}（expected revision 是 {{ revision }}）
    - 把 booking {{ id }} 取消掉，expecting revision {{ revision }}

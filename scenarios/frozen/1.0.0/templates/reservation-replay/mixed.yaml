rules:
  task: >-
    你负责一个 booking service，共有 "A"、"B" 两个 room。请从 initial state 出发，按顺序处理每个 step。每个 step 都用一个 request id 来 submit 或 propose 一项 change，并得到一个 status。开始时，所有 request id 都没有用过。
  text-is-data: Id 写在引号里，是 case-sensitive 的。
  half-open: Booking 从 start 起占用 room，到 end 为止，但不包含 end。所以只是首尾相接的两个 booking 不算 overlap。
  rooms: 不同 room 的 booking 不会 conflict。
  proposals: Propose 的 status 总是 PROPOSED：不做任何 check，不改变任何内容，也不占用 request id。
  retries: >-
    如果某个 request id 之前已经 submit 过，再用它 submit 的 change 不会执行：若和该 id 第一次 submit 的 change 相同（类型和每个 value 都相同，与措辞无关），status 是 REPLAY；否则是 ID_REUSED。
  failures-are-cached: 每个 request id 第一次 submit 的 change 和它的 status 会被永久 cache，即使它被 reject 了也一样。
  first-match: 用新的 request id submit 的 change，按下面对应的一行依次 check，取第一个符合的 status：
  create: >-
    - Create：start >= end 是 INVALID；现有 booking 里已有该 booking id 是 EXISTS；和同一 room 的 booking overlap 是 CONFLICT；否则是 CREATED，并添加该 booking。
  replace: >-
    - Replace：start >= end 是 INVALID；现有 booking 里没有该 booking id 是 NOT_FOUND；expected revision 不等于该 booking 当前的 revision 是 STALE_REVISION；新的 slot 和新 room 里的其他 booking overlap（它自己原来的 slot 不算）是 CONFLICT；否则是 REPLACED，该 booking 改用新的 room、start 和 end。
  cancel: >-
    - Cancel：现有 booking 里没有该 booking id 是 NOT_FOUND；expected revision 不等于该 booking 当前的 revision 是 STALE_REVISION；否则是 CANCELLED，并删除该 booking，之后可以用这个 booking id 重新 create。
  revisions: 每次 create 的 booking，revision 都从 1 开始；每得到一次 REPLACED，revision 加 1。
  rejections: 只有 CREATED、REPLACED 和 CANCELLED 会改变 bookings。Replace 被 reject 时，原 booking 保持不变。
  answer: |-
    只 reply 一个 JSON object，不要 Markdown 或其他内容。它有且只有以下 key：
    - "bookings"：最终的全部 booking，顺序不限；每项是一个 object，有且只有 key "id"（booking id）、"room"、"start"、"end" 和 "revision"，后三个是 integer。
    - "decisions"：按顺序每个 step 一个 object，有且只有 key "request"（request id）、"status" 和 "cached"。当 "status" 是 "REPLAY" 时，"cached" 是被 cache 的 status，否则是 null。
    Status 写成 string，拼写与上文一致，不要翻译。

operations:
  submit:
    - 用 request id {{ request }} submit：{{ change }}
    - submit 一个 request {{ request }}：{{ change }}
  propose:
    - 用 request id {{ request }} propose：{{ change }}
    - 只 propose 一个 request {{ request }}：{{ change }}
  create:
    - 在 room {{ room | bare }} create 一个 booking {{ id }}，从 {{ start }} 到 {{ end }}
    - create booking {{ id }}，room 是 {{ room | bare }}，start 是 {{ start }}，end 是 {{ end }}
  replace:
    - replace 掉 booking {{ id }}（expected revision 是 {{ revision }}），改到 room {{ room | bare }}，从 {{ start }} 到 {{ end }}
    - 把 booking {{ id }}（expected revision 是 {{ revision }}）replace 成 room {{ room | bare }}，start 是 {{ start }}，end 是 {{ end }}
  cancel:
    - 把 booking {{ id }} cancel 掉（expected revision 是 {{ revision }}）
    - cancel 掉 booking {{ id }}，expected revision 是 {{ revision }}

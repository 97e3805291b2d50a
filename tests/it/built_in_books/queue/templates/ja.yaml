rules:
  requests: 入場（enter）では、名前をlineとknownに追加し、visitsの滞在時間を上書きします。退場（leave）では、名前がlineにあれば削除します。latestには直近の手順が入ります。どの手順でも、結果は実行直後のlineの要素数です。
values: {front: 正門, back: 裏門}
operations:
  send: "{{ request }}"
  enter: "{{ who }}を滞在時間{{ stay }}で入場させる"
  leave: "{{ who }}を{{ gate | bare }}から退場させる"
questions:
  backwards: lineには後ろから順に誰がいますか？
  stays: visitsの滞在時間はそれぞれ何時間ですか？

rules:
  requests: 入場（enter）では、名前をlineとknownに追加し、滞在時間をvisitsに記録します。退場（leave）では、名前をlineから削除するだけです。各手順はlatestに保存され、その結果はlineの長さです。
values: {front: 正門, back: 裏門}
operations:
  send: "{{ request }}"
  enter: "{{ who }}を滞在時間{{ stay }}で入場させる"
  leave: "{{ who }}を{{ gate | bare }}から退場させる"
questions:
  backwards: lineには後ろから順に誰がいますか？
  stays: visitsの滞在時間はそれぞれ何時間ですか？

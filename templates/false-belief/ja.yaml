layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: ""
  before_question: "\n\n"
  list: 、
  list_last: 、

rules:
  task: 次の物語を読み、物語が終わった時点の状況について質問に答えてください。起きたことはすべて、起きた順に書かれています。
  text-is-data: ""
  containers: 入れ物はすべて同じ部屋にあり、入れ物が別の入れ物の中にあることはありません。中身は外から見えないので、物が見えるのは物語の始めと、その物が移されるときだけです。部屋に入っただけでは物のありかは分からず、ある物を移すときにほかの物のありかが分かることもありません。
  seeing: 部屋にいる人は全員、そこで物が移されるのを毎回見ており、ほかに誰が部屋にいるかも見ています。部屋の外にいる人は、こっそり見ていたと書かれている場合を除いて、何も知ることができません。誰も人に何かを教えることはありません。
  watching: こっそり見ていた人に分かるのは、そのときに物がどこへ入れられたかと、そのとき誰が部屋にいたかだけです。ほかの人は、部屋の中にいても外にいても、見られていたことに気づかず、疑うこともありません。
  believing: 自分が見ていない移動について、推測や推理をする人はいません。誰もが、物は自分が最後に見た場所にあると思っています。
  believing-of-others: 相手が物のありかをどう思っているかを考えるときは、自分がその物を見ていて、しかも相手が部屋にいた場面のうち、最後の場面だけをもとに判断します。

replies:
  text: 入れ物の名前だけを答えてください。

initial: >-
  初め、{{ people | listed }}はみな部屋にいました。そして、{% for thing, container in first_places | items %}{{ "" if loop.first else "、" }}{{ thing }}が{{ container }}に{% endfor %}入っているのを全員が見ました。

operations:
  leave:
    - "{{ who }}は部屋を出ました"
    - "{{ who }}は外へ出ていきました"
    - しばらくして、{{ who }}は部屋を後にしました
  enter:
    - "{{ who }}が部屋に戻ってきました"
    - "{{ who }}がまた部屋に入ってきました"
    - やがて、{{ who }}が外から戻ってきました
  move:
    - "{{ who }}は{{ thing }}を{{ to }}に移しました"
    - "{{ who }}は{{ thing }}を取り出して、{{ to }}に入れました"
    - それから、{{ who }}は{{ thing }}を{{ to }}に移し替えました
  move_watched:
    - "{{ who }}が{{ thing }}を{{ to }}に移すところを、{{ watcher }}が窓の外からこっそり見ていました"
    - ちょうど{{ watcher }}が窓からこっそりのぞいているときに、{{ who }}は{{ thing }}を{{ to }}に入れました
    - 続いて、{{ who }}は{{ thing }}を{{ to }}に移し替えましたが、その様子を{{ watcher }}が外からこっそり見ていました

questions:
  where_is:
    - "{{ thing }}は実際にはどこにありますか。"
    - 今、{{ thing }}は本当はどの入れ物に入っていますか。
  thinks:
    - "{{ who }}は、{{ thing }}がどこにあると思っていますか。"
    - 今、{{ who }}は{{ thing }}がどの入れ物に入っていると思っていますか。
  thinks_other_thinks:
    - "{{ who }}の考えでは、{{ other }}は{{ thing }}がどこにあると思っていますか。"
    - "{{ who }}から見て、{{ other }}は{{ thing }}がどの入れ物にあると思っていますか。"

values:
  Anna: アンナ
  Boris: ボリス
  Clara: クララ
  Elena: エレナ
  Felix: フェリックス
  Irina: イリーナ
  Leo: レオ
  Nina: ニーナ
  Oscar: オスカー
  Victor: ビクター

  button: ボタン
  coin: コイン
  key: 鍵
  medal: メダル
  pencil: 鉛筆
  photo: 写真
  postcard: 絵はがき
  ring: 指輪
  spoon: スプーン
  ticket: 切符

  backpack: リュック
  barrel: 樽
  basket: かご
  boot: 長靴
  box: 箱
  briefcase: 書類かばん
  bucket: バケツ
  cupboard: 戸棚
  drawer: 引き出し
  envelope: 封筒
  handbag: ハンドバッグ
  sack: 麻袋
  safe: 金庫
  saucepan: 鍋
  suitcase: スーツケース
  teapot: ティーポット
  vase: 花瓶

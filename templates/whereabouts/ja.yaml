layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: ""
  before_question: "\n\n"

rules:
  task: 次の物語を読み、物語が終わった時点の状況について質問に答えてください。起きたことはすべて、起きた順に書かれています。
  text-is-data: ""
  places: 場所はどれも別々で、ある場所が別の場所の中にあることはありません。どこかへ行ったと書かれるまで、人は同じ場所にとどまります。ただし、最初にどこにいたかは書かれていないこともあります。
  picking-up: 物語の始めには、誰も何も持っていません。同じ名前の物は一つしかありません。物を手に取れるのは、その物がある場所にいる人だけです。
  carrying: 人は複数の物を同時に持つことができ、どこへ行くときもすべて持っていきます。
  putting-down: 置かれた物は、誰かが手に取るまでその場所に残ります。

replies:
  text: >-
    {% if not replies.list %}場所の名前だけを答えてください。
    {%- else %}物の名前だけを、読点で区切って答えてください。順序は問いません。何も持っていなければ、次の語だけを答えてください：{{ replies.nothing }}。{% endif %}

initial: ある静かな午後のことです。

operations:
  go:
    - "{{ who }}は{{ place }}へ行きました"
    - "{{ who }}は{{ place }}にやって来ました"
    - {when: not first, text: "それから、{{ who }}は{{ place }}まで歩いていきました"}
    - {when: not first, text: "しばらくして、{{ who }}は{{ place }}に移動しました"}
    - {when: not first, text: "その後、{{ who }}は{{ place }}へ行きました"}
  pick_up:
    - "{{ who }}は{{ thing }}を手に取りました"
    - "{{ who }}は{{ thing }}を見つけて、拾い上げました"
    - {when: not first, text: "続いて、{{ who }}は{{ thing }}を手に取りました"}
  put_down:
    - "{{ who }}は{{ thing }}をその場に置きました"
    - "{{ who }}は持っていた{{ thing }}を置きました"
    - やがて、{{ who }}は{{ thing }}をそこに置きました

questions:
  where_is:
    - 今、{{ thing }}はどの場所にありますか。
    - 物語の終わりに、{{ thing }}はどの場所にありますか。
  carried_by:
    - 今、{{ who }}は何を持っていますか。
    - 物語の終わりに、{{ who }}が持っている物は何ですか。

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

  apple: りんご
  ball: ボール
  book: 本
  camera: カメラ
  candle: ろうそく
  cup: カップ
  guitar: ギター
  hammer: 金づち
  key: 鍵
  lamp: ランプ
  newspaper: 新聞
  scarf: マフラー
  spoon: スプーン
  umbrella: 傘

  attic: 屋根裏部屋
  balcony: バルコニー
  barn: 納屋
  bathroom: 浴室
  bedroom: 寝室
  cellar: 地下室
  courtyard: 中庭
  dining room: 食堂
  garage: 車庫
  garden: 庭園
  greenhouse: 温室
  kitchen: 台所
  library: 図書室
  office: 事務室
  pantry: 食料庫
  stable: 馬小屋
  terrace: テラス
  workshop: 作業場

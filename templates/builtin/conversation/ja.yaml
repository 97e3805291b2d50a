# For `deliver: turns` and `deliver: tools`. The English file explains the keys. Model-written.
conversation:
  turns: >-
    これは複数ターンの会話です。最後のメッセージを除き、各メッセージは次の手順を{% if steps_per_turn > 1 %}最大{{ steps_per_turn }}個、順番に{% else %}1つ{% endif %}示します。
    {{- "" }}手順とは、1つの行動、発言、または出来事のことです。
    {%- if shows_state %}最初のメッセージには、開始時の状況も書かれています。{% endif -%}
    メッセージごとに状態の変化を追ってください。
  step_reply: >-
    {%- if not result_form -%}
    {{ "それ以外の" if marks_events else "" }}手順を示すメッセージには、空のJSONオブジェクト{}だけを返し、Markdownやその他の文章は含めないでください。
    {%- else -%}
    {{ "それ以外の" if marks_events else "" }}手順を示すメッセージには、次のJSONオブジェクトを1つだけ返し、Markdownやその他の文章は含めないでください：
    {%- if steps_per_turn > 1 -%}
    {"result": [RESULT, …]}。配列には、そのメッセージの手順のうち結果のあるものについて、RESULTを1つずつ順番に並べます。1つしかない場合も配列にします。
    {%- else -%}
    {"result": RESULT}。
    {%- endif -%}
    RESULTは、規則によって決まるその手順の結果{% if trace %}で、{{ "" if asks or deliver == "tools" else "最終的な答えの" }}{{ trace }}のうち、その手順に対応する要素と同じもの{% endif %}です。形式は次のとおりです：{{ result_form }}。
    {%- if marks_no_result %}{{ no_result_mark }}という印の付いた手順もほかの手順と同じく有効ですが、結果はありません。{{ "メッセージのどの手順にも" if steps_per_turn > 1 else "その手順に" }}結果がない場合は、代わりに{}だけを返してください。{% endif -%}
    キーや値は翻訳しないでください。
    {%- endif -%}
  last_reply: >-
    最後のメッセージ{% if asks %}には{{ question_mark }}という印が付いていて、質問が書かれています{% else %}は手順を含まず、最終的な答えを求めます{% endif %}。
    {{- "" }}それより前に答えを出さないでください。答えの形式についての指示はすべて、そのメッセージへの返答にだけ適用されます。{{ "その返答は次のようにしてください：" if states_answer else "" }}
  closing: 手順は以上です。最終的な答えを出してください。
  question_mark: 【質問】
  no_result_mark: 【結果なし】

  task: 与えられた手順を、以下の規則に従い、ツールを使って実行してください。
  requests: >-
    これは複数ターンの会話です。{{ "最後のものを除き、" if asks else "" }}各メッセージは、あなたが次に{% if steps_per_turn > 1 %}順番に実行する手順を最大{{ steps_per_turn }}個{% else %}実行する手順を1つ{% endif %}示します。
    {{- "" }}まず、そのメッセージに必要なツール呼び出しをすべて行ってください。そのあとツール呼び出しを含まない返答を送ると、あなたのターンが終わります。
    {{- "" }}あなたからの質問や確認に応じる人はいません。最後のまとめも不要です。
  tools: >-
    状態はどのメッセージにも示されません。初期状態も同様で、空であるとは限りません。状態の参照と変更は、ツールを通じてのみ行えます。あなたの呼び出し{{ "と通知される出来事" if marks_events else "" }}以外に、状態を変えるものはありません。
    {{- "" }}ツールは規則を強制しないため、規則に反する呼び出しも成功することがあります。返答する時点で毎回、状態は規則が求めるとおりでなければならず、それ以外の変更を残してはいけません。
    {%- if ordered %}{{ ordered | listed("および") }}の要素の順序も状態の一部です。{% endif -%}
    呼び出しの戻り値はJSONで、戻り値がない場合はnullです。{"error": …}を返した呼び出しは何も変更しておらず、そのまま続けてかまいません。
    {{- "" }}まとめて送った呼び出しは順番に実行されます。呼び出しは1つのメッセージにつき{{ calls_per_turn }}回までです。
  events: >-
    {{ event_mark }}という印の付いた手順は依頼ではありません。すでに起きたことの通知であり、その影響はすべて状態に反映済みです。そのために何かを変更してはいけません。この手順には結果がないので、{{ "ほかの種類の手順を含まないメッセージには" if steps_per_turn > 1 else "" }}{}だけを返してください。
  question_reply: >-
    最後のメッセージには{{ question_mark }}という印が付いていて、質問が書かれています。そのために何かを変更してはいけませんが、ツールで調べるのはかまいません。
    {{- "" }}次のJSONオブジェクトを1つだけ返し、Markdownやその他の文章は含めないでください：{"result": ANSWER}。ANSWERは質問への答えです。形式は次のとおりです：{{ answer_form }}。
  event_mark: 【イベント】
  parameter_note: >-
    {% if part %}{{ part }}：{% endif -%}
    {% if type.notation is not defined %}{% set base = type.units[0].singular %}{{ {"か月": "月", "週間": "週"}[base] | default(base) }}単位の整数。
    {%- elif type.notation == "money" %}{{ currency }}建ての金額。通貨記号・桁区切りなし、小数点以下は例と同じ桁数で、"{{ type.example }}"のように書きます。
    {%- else %}{{ {"date": "日付。YYYY-MM-DD形式", "clock": "時刻。24時間表記のHH:MM形式", "datetime": "日時。24時間表記のYYYY-MM-DDTHH:MM形式"}[type.notation] }}で、"{{ type.example }}"のように書きます。
    {%- endif %}

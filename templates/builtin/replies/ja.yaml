# For `reply: text` and `reply: choice`. One of these rules then stands in place of the rule `answer`.
# Where several words are listed, each passes and the first is printed.
replies:
  text: >-
    {%- if replies.kind -%}
    {%- set separator = {"、": "読点", "，": "コンマ", ",": "コンマ", "；": "セミコロン", ";": "セミコロン"}[replies.separator] | default(replies.separator) -%}
    {%- if replies.kind == "word" -%}
      {{ "次の語だけを使って答えてください：" if replies.list else "次のうちどれか一つだけで答えてください：" }}{{ replies.words | join("、") }}。ほかには何も書かないでください。
    {%- elif replies.kind == "name" -%}
      名前だけを、本文と同じ表記で答えてください。文にしたり、助詞やかぎかっこを付けたりしないでください。
    {%- elif replies.kind == "text" -%}
      文字列そのものだけを、一字も変えずに、引用符を付けないで答えてください。
    {%- elif replies.kind == "notation" -%}
      値だけを、次の例と同じ書き方で答えてください：{{ replies.examples | join("、") }}。
    {%- else -%}
      整数{% if replies.unit %}（単位は{{ replies.unit }}）{% endif %}だけを、桁区切りなしの半角数字で答えてください。
    {%- endif -%}
    {%- if replies.list %}複数ある場合は、{{ separator }}で区切って{{ "すべて挙げてください。順番は問いません" if replies.list == "unordered" else "順番どおりにすべて挙げてください" }}。一つもない場合は、次の語だけを答えてください：{{ replies.nothing }}。{% endif -%}
    {%- if replies.none %}当てはまる{{ "名前" if replies.kind == "name" else "値" }}がない場合は、代わりに次の語を書いてください：{{ replies.none }}。{% endif -%}
    {%- endif -%}
  choice: >-
    {{ "正しい選択肢は一つだけです。" if asks else "手順の結果を表す選択肢は一つだけです。" }}
    {%- if trace %}各選択肢の{{ trace }}は、各手順の結果を実行順に並べたものです（結果のない手順は含みません）。{% endif -%}
    正しい選択肢の記号だけを、丸かっこを付けて答えてください。
  "yes": はい
  "no": いいえ
  nothing: [なし, 無し]
  none: 該当なし
  separator: ["、", "，", ","]
  before_options: "\n選択肢：\n"

# For `reply: text` and `reply: choice`. One of these rules then stands in place of the rule `answer`.
# Where several words are listed, each passes and the first is printed.
replies:
  text: >-
    {%- if replies.kind -%}
    {%- set separator = {"、": "顿号", "，": "逗号", ",": "逗号", "；": "分号", ";": "分号"}[replies.separator] | default(replies.separator) -%}
    {%- if replies.kind == "word" -%}
      {{ "回答里的每一项都只能从这几个里选：" if replies.list else "只回答其中一个：" }}{{ replies.words | join("、") }}。No explanation needed.
    {%- elif replies.kind == "name" -%}
      只回答名称本身，照题目里的写法写，不要翻译，也不要加冠词或引号。No full sentences, please.
    {%- elif replies.kind == "text" -%}
      只回答这个 string 本身，要一字不差，不要加引号。It is case-sensitive.
    {%- elif replies.kind == "notation" -%}
      只写答案本身，写法参照这两个例子：{{ replies.examples | join("、") }}。Keep exactly that format.
    {%- else -%}
      只回答整数{% if replies.unit %}（单位：{{ replies.unit }}）{% endif %}，不要写其他内容。Digits only, no thousands separator.
    {%- endif -%}
    {%- if replies.list %} 如果有多个，就全部列出来，用{{ separator }}隔开，{{ "any order is fine" if replies.list == "unordered" else "keep them in order" }}。如果一个也没有，就只回答：{{ replies.nothing }}。{% endif -%}
    {%- if replies.none %}{{ "" if replies.list else " " }}如果不存在这样的{{ "名称" if replies.kind == "name" else "值" }}，就写：{{ replies.none }}。{% endif -%}
    {%- endif -%}
  choice: >-
    这是一道 multiple-choice 题，{{ "只有一个选项是对的。" if asks else "只有一个选项是执行完各步骤后的结果。" }}
    {%- if trace %}选项里的 {{ trace }} 按顺序列出各步的结果，没有返回值的步骤不算。{% endif -%}
    只回答正确选项的字母，加上圆括号，no explanation needed。
  "yes": ["Yes", 是]
  "no": ["No", 否, 不是]
  nothing: [nothing, 没有]
  none: [none, 无]
  separator: ["、", "，", ","]
  before_options: "\n选项如下，pick one：\n"

# For `reply: text` and `reply: choice`. One of these rules then stands in place of the rule `answer`.
# Where several words are listed, each passes and the first is printed.
replies:
  text: >-
    {%- if replies.kind -%}
    {%- set separator = {"、": "顿号", "，": "逗号", ",": "逗号", "；": "分号", ";": "分号"}[replies.separator] | default(replies.separator) -%}
    {%- if replies.kind == "word" -%}
      {{ "回答中的每一项都只能从下列词语中选：" if replies.list else "只回答下列词语中的一个：" }}{{ replies.words | join("、") }}。不要写其他内容。
    {%- elif replies.kind == "name" -%}
      只回答名称本身，不要写成句子，也不要加引号或其他字词。
    {%- elif replies.kind == "text" -%}
      只回答文本本身，须一字不差，不要加引号。
    {%- elif replies.kind == "notation" -%}
      只写答案本身，写法参照这两个例子：{{ replies.examples | join("、") }}。
    {%- else -%}
      只回答整数{% if replies.unit %}（单位：{{ replies.unit }}）{% endif %}，用阿拉伯数字书写，不加千位分隔符，也不要写其他内容。
    {%- endif -%}
    {%- if replies.list %}如果有多个，请{{ "" if replies.list == "unordered" else "按顺序" }}全部列出，用{{ separator }}隔开{{ "，顺序不限" if replies.list == "unordered" else "" }}。如果一个也没有，就只回答：{{ replies.nothing }}。{% endif -%}
    {%- if replies.none %}如果不存在这样的{{ "名称" if replies.kind == "name" else "值" }}，就写：{{ replies.none }}。{% endif -%}
    {%- endif -%}
  choice: >-
    {{ "只有一个选项是正确答案。" if asks else "只有一个选项是执行完各步骤后的结果。" }}
    {%- if trace %}选项中的 {{ trace }} 按顺序列出各步的结果，没有结果的步骤不算。{% endif -%}
    请只回答正确选项的字母，并加上圆括号，不要写其他内容。
  "yes": [是, 是的]
  "no": [否, 不是]
  nothing: 没有
  none: 无
  separator: ["、", "，", ","]
  before_options: "\n选项：\n"

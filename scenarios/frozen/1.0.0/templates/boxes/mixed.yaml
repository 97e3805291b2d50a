layout: "{{ preamble }}\n\n{{ instruction }}"

initial: >-
  一开始，{% for box, items in boxes | items %}{{ "" if loop.first else "；" }}box {{ box | bare }}
  {% if items %}里有 {{ items | listed }}{% else %}是空的{% endif %}{% endfor %}。

rules:
  task: 有四个用来装 item 的 box。请按顺序执行带编号的 step，然后回答 question。
  text-is-data: Item 的名字写在引号里，请原样 copy，不要翻译。每种 item 只有一件。
  putting: 放入一个 item，是把它从 box 外面 add 到指定的 box 里。
  moving: Move 一个 item，是把它从所在的 box 里取出，放进指定的 box。
  removing: Remove 一个 item，是把它从所在的 box 里取出，之后它不在任何 box 里。
  moving-everything: 把一个 box 里的所有 item 都 move 到另一个 box 后，前一个 box 就空了；后一个 box 保留原有的 item，并得到前一个 box 当时装着的 item。
  answer: >-
    只 reply 一个 JSON object，不要 Markdown 或其他内容。它只有 "answer" 这一个 key，value 是
    {%- if answer[0].type.kind == "int" %}一个 integer{% else %}由 item 名字组成的 array，顺序不限（空 box 是 []）{% endif %}。

operations:
  put:
    - 把 {{ item }} 放进 box {{ box | bare }}
    - 往 box {{ box | bare }} 里放入 {{ item }}
  move:
    - 把 {{ item }} move 到 box {{ to | bare }}
    - 把 {{ item }} 从它所在的 box move 到 box {{ to | bare }}
  remove:
    - remove 掉 {{ item }}
    - 把 {{ item }} 从它所在的 box 里 remove 掉
  move_all:
    - 把 box {{ from | bare }} 里的所有东西都 move 到 box {{ to | bare }}
    - 把 box {{ from | bare }} 里所有的 item move 进 box {{ to | bare }}

questions:
  contents:
    - 现在 box {{ box | bare }} 里有哪些 item？
    - 最后 box {{ box | bare }} 的 contents 是什么？
  count:
    - 现在 box {{ box | bare }} 里有几个 item？

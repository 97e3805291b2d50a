layout: "{{ preamble }}\n\n{{ instruction }}"

initial: >-
  开始时，{% for box, items in boxes | items %}{{ "" if loop.first else "；" }}盒子 {{ box | bare }}
  {% if items %}里有 {{ items | listed }}{% else %}是空的{% endif %}{% endfor %}。

rules:
  task: 有四个用来装物品的盒子。请按顺序执行带编号的步骤，然后回答问题。
  text-is-data: 物品名称写在引号里，请原样照抄，不要翻译。每种物品只有一件。
  putting: 放入一件物品，是把不在任何盒子里的物品放进指定的盒子。
  moving: 移动一件物品，是把它从所在的盒子里取出，放进指定的盒子。
  removing: 拿走一件物品，是把它从所在的盒子里取出，之后它不在任何盒子里。
  moving-everything: 把一个盒子里的东西全部移到另一个盒子后，前一个盒子变空；后一个盒子保留原有的物品，并得到前一个盒子当时装着的物品。
  answer: >-
    只回复一个 JSON 对象，不要 Markdown 或其他内容。它只有 "answer" 这一个键，值是
    {%- if answer[0].type.kind == "int" %}一个整数{% else %}由物品名称组成的数组，顺序不限（空盒子为 []）{% endif %}。

operations:
  put:
    - 把 {{ item }} 放进盒子 {{ box | bare }}
    - 往盒子 {{ box | bare }} 里放入 {{ item }}
  move:
    - 把 {{ item }} 移到盒子 {{ to | bare }}
    - 把 {{ item }} 从它所在的盒子移到盒子 {{ to | bare }}
  remove:
    - 拿走 {{ item }}
    - 把 {{ item }} 从它所在的盒子里拿走
  move_all:
    - 把盒子 {{ from | bare }} 里的东西全部移到盒子 {{ to | bare }}
    - 将盒子 {{ from | bare }} 中的所有物品移入盒子 {{ to | bare }}

questions:
  contents:
    - 现在盒子 {{ box | bare }} 里有什么？
    - 最后，盒子 {{ box | bare }} 里有哪些物品？
  count:
    - 现在盒子 {{ box | bare }} 里有几件物品？

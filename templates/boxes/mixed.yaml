layout: "{{ preamble }}\n\n{{ instruction }}"

initial: >-
  一开始，{% for box, items in boxes | items %}{{ "" if loop.first else "；" }}Box {{ box | bare }}
  {% if items %}里有 {{ items | listed }}{% else %}是空的{% endif %}{% endfor %}。

rules:
  task: 有四个用来装东西的盒子，叫 Box A、Box B、Box C 和 Box D。请按顺序执行带编号的步骤，然后回答问题。
  text-is-data: 东西的名字写在引号里，copy them exactly，不要翻译。每样东西只有一件。
  putting: 把一样东西放进（put）某个盒子，是说它原来不在任何盒子里，现在进了这个盒子。
  moving: 移动（move）一样东西，就是把它从所在的盒子里拿出来，再放进指定的盒子。
  removing: 拿走（remove）一样东西，就是把它从所在的盒子里拿出来，之后它不在任何盒子里。
  moving-everything: >-
    把一个盒子里的东西全部移到另一个盒子之后，the first box is empty；后一个盒子原有的东西都还在，再加上前一个盒子当时装着的东西。
  answer: >-
    只回复一个 JSON object，no Markdown, no extra text。它只有 "answer" 这一个 key，value 是
    {%- if answer[0].type.kind == "int" %}一个整数{% else %}一个 array，列出东西的名字，in any order（空盒子就写 []）{% endif %}。

operations:
  put:
    - 把 {{ item }} 放进 Box {{ box | bare }}
    - 再拿一样东西过来，put {{ item }} in Box {{ box | bare }}
  move:
    - 把 {{ item }} 移到 Box {{ to | bare }}
    - 给 {{ item }} 换个地方，move it to Box {{ to | bare }}
  remove:
    - 把 {{ item }} 拿走，we don't need it
    - "{{ item }} 不要了，remove it from its box"
  move_all:
    - 把 Box {{ from | bare }} 里的东西全部移到 Box {{ to | bare }}
    - 把 Box {{ from | bare }} 腾空，move everything in it to Box {{ to | bare }}

questions:
  contents:
    - 现在 Box {{ box | bare }} 里有什么？
    - 这些都做完以后，what is in Box {{ box | bare }}?
  count:
    - 现在 Box {{ box | bare }} 里有几样东西？

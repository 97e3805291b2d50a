layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: ""
  before_question: "\n\n"

rules:
  task: 某座岛上的每个人不是老实人就是骗子，而且从不改变。请读完岛民们的话，然后回答问题。
  text-is-data: ""
  honesty: 老实人说的每句话都是真的。
  lying: 骗子说的每句话都是假的。

initial: >-
  你已经确知：{% for who, kind in kinds | items %}{{ "" if loop.first else "，" }}{{ who }}是{{ kind }}{% endfor %}。

operations:
  says:
    - "{{ speaker }}说{{ subject }}是{{ claim }}"
    - "{{ speaker }}告诉你，{{ subject }}是{{ claim }}"
    - 据{{ speaker }}说，{{ subject }}是{{ claim }}

questions:
  is_honest:
    - "{{ who }}是老实人吗？"
    - 那么，{{ who }}是不是老实人？

values: {
  honest: 老实人, liar: 骗子,
  Aaron: 亚伦, Abel: 亚伯, Ada: 艾达, Adam: 亚当, Agnes: 阿格尼丝, Ahmed: 艾哈迈德,
  Albert: 阿尔伯特, Alfred: 阿尔弗雷德, Amanda: 阿曼达, Amir: 阿米尔, Amy: 艾米, Andrew: 安德鲁,
  Angela: 安杰拉, Anita: 阿妮塔, Anton: 安东, Arthur: 阿瑟, Audrey: 奥黛丽, Barbara: 芭芭拉,
  Bella: 贝拉, Benjamin: 本杰明, Bernard: 伯纳德, Betty: 贝蒂, Bianca: 比安卡, Bonnie: 邦妮,
  Boris: 鲍里斯, Brenda: 布伦达, Brian: 布赖恩, Bruno: 布鲁诺, Camilla: 卡米拉, Carlos: 卡洛斯,
  Carmen: 卡门, Cecilia: 塞西莉亚, Charles: 查尔斯, Chloe: 克洛伊, Cindy: 辛迪, Clara: 克拉拉,
  Colin: 科林, Connor: 康纳, Craig: 克雷格, Daisy: 黛西, Daniel: 丹尼尔, Dennis: 丹尼斯,
  Derek: 德里克, Diana: 戴安娜, Diego: 迭戈, Dmitri: 德米特里, Donna: 唐娜, Dora: 朵拉,
  Douglas: 道格拉斯, Duncan: 邓肯, Dylan: 迪伦, Edgar: 埃德加, Edith: 伊迪丝, Edward: 爱德华,
  Elsa: 艾尔莎, Emily: 埃米莉, Enzo: 恩佐, Eric: 埃里克, Esther: 埃丝特, Ethan: 伊桑,
  Eugene: 尤金, Fabio: 法比奥, Farid: 法里德, Fatima: 法蒂玛, Felix: 费利克斯, Fiona: 菲奥娜,
  Flora: 弗洛拉, Frank: 弗兰克, Frida: 弗丽达, Gary: 加里, Gavin: 加文, George: 乔治,
  Gilbert: 吉尔伯特, Gina: 吉娜, Gloria: 格洛丽亚, Gordon: 戈登, Grace: 格蕾丝, Greta: 格蕾塔,
  Hannah: 汉娜, Harold: 哈罗德, Hassan: 哈桑, Hazel: 黑兹尔, Heidi: 海蒂, Helen: 海伦,
  Henry: 亨利, Hilda: 希尔达, Howard: 霍华德, Hugo: 雨果, Ian: 伊恩, Igor: 伊戈尔,
  Ingrid: 英格丽德, Irene: 艾琳, Isaac: 艾萨克, Isabel: 伊莎贝尔, Ivan: 伊万, Jacob: 雅各布,
  Jamal: 贾迈勒, Janet: 珍妮特, Jason: 贾森, Jessica: 杰西卡, Joan: 琼, Jonas: 约纳斯,
  Joseph: 约瑟夫, Joyce: 乔伊丝, Judith: 朱迪丝, Julia: 朱莉娅, Justin: 贾斯廷, Karim: 卡里姆,
  Kate: 凯特, Keith: 基思, Kelly: 凯莉, Kevin: 凯文, Kirk: 柯克, Klaus: 克劳斯,
  Kofi: 科菲, Lars: 拉尔斯, Laura: 劳拉, Layla: 莱拉, Lena: 莱娜, Leo: 利奥,
  Liam: 利亚姆, Linda: 琳达, Lisa: 丽莎, Logan: 洛根, Louis: 路易, Lucy: 露西,
  Luke: 卢克, Lydia: 莉迪娅, Mabel: 梅布尔, Maggie: 玛吉, Marco: 马尔科, Martin: 马丁,
  Mary: 玛丽, Matthew: 马修, Maya: 玛雅, Megan: 梅根, Miguel: 米格尔, Miranda: 米兰达,
  Molly: 莫莉, Monica: 莫妮卡, Morris: 莫里斯, Nadia: 纳迪娅, Nancy: 南希, Naomi: 娜奥米,
  Natasha: 娜塔莎, Nelson: 纳尔逊, Nicole: 妮科尔, Nigel: 奈杰尔, Nina: 尼娜, Noah: 诺亚,
  Nora: 诺拉, Norman: 诺曼, Olga: 奥尔加, Oliver: 奥利弗, Omar: 奥马尔, Oscar: 奥斯卡,
  Otto: 奥托, Owen: 欧文, Pablo: 巴勃罗, Pamela: 帕梅拉, Paul: 保罗, Pedro: 佩德罗,
  Peggy: 佩吉, Peter: 彼得, Philip: 菲利普, Pierre: 皮埃尔, Priya: 普里娅, Quentin: 昆廷,
  Rachel: 蕾切尔, Rafael: 拉斐尔, Ravi: 拉维, Rebecca: 丽贝卡, Richard: 理查德, Rita: 丽塔,
  Robin: 罗宾, Roger: 罗杰, Rosa: 罗莎, Ruby: 鲁比, Russell: 拉塞尔, Ruth: 露丝,
  Ryan: 瑞安, Sally: 萨莉, Sandra: 桑德拉, Scott: 斯科特, Sergei: 谢尔盖, Sharon: 莎伦,
  Simon: 西蒙, Sophie: 索菲, Stanley: 斯坦利, Stella: 斯特拉, Steven: 史蒂文, Susan: 苏珊,
  Sylvia: 西尔维娅, Tara: 塔拉, Teresa: 特蕾莎, Thomas: 托马斯, Tina: 蒂娜, Toby: 托比,
  Tracy: 特蕾西, Trevor: 特雷弗, Ursula: 厄休拉, Vanessa: 瓦妮莎, Vera: 薇拉, Victor: 维克托,
  Vincent: 文森特, Vivian: 薇薇安, Walter: 沃尔特, Wanda: 旺达, Wendy: 温迪, Xavier: 泽维尔,
  Yasmin: 亚斯明, Yuri: 尤里, Yusuf: 优素福, Zara: 扎拉, Zoe: 佐伊,
}

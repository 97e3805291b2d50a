layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: " "
  before_question: "\n\n"

rules:
  task: Прочитайте историю и ответьте на вопрос о том, как обстоят дела в её конце. В истории по порядку рассказано всё, что произошло.
  text-is-data: ""
  places: >-
    Все места разные, и никакое из них не находится внутри другого. Человек остаётся на месте, пока в истории не сказано, что он
    куда-то перешёл. Где он был вначале, говорится не всегда.
  picking-up: В начале истории ни у кого ничего нет. Каждый предмет существует в одном экземпляре, и взять предмет можно только в том месте, где он лежит.
  carrying: Человек может нести сразу несколько предметов и берёт их все с собой, куда бы ни пошёл.
  putting-down: Положенный предмет остаётся в этом месте, пока его кто-нибудь не возьмёт.

replies:
  text: >-
    {% if not replies.list %}В ответе напишите только название места в именительном падеже.
    {%- else %}В ответе напишите только названия предметов в именительном падеже, через запятую и в любом порядке.
    Если предметов нет, ответьте так: {{ replies.nothing }}.{% endif %}

initial: Стоял тихий день.

operations:
  go:
    - "{{ who }} {{ went(who) }} {{ place.to }}"
    - "{{ who }} {{ came(who) }} {{ place.to }}"
    - {when: not first, text: "потом {{ who }} {{ crossed(who) }} {{ place.to }}"}
    - {when: not first, text: "чуть позже {{ who }} {{ came(who) }} {{ place.to }}"}
    - {when: not first, text: "после этого {{ who }} {{ went(who) }} {{ place.to }}"}
  pick_up:
    - "{{ who }} {{ took(who) }} {{ thing.acc }}"
    - "{{ who }} {{ noticed(who) }} {{ thing.acc }} и {{ took(who) }} {{ it(thing) }}"
    - {when: not first, text: "затем {{ who }} {{ picked_up(who) }} {{ thing.acc }}"}
  put_down:
    - "{{ who }} {{ set_aside(who) }} {{ thing.acc }} в сторону"
    - "{{ who }} {{ put(who) }} {{ thing.acc }} рядом с собой"
    - через некоторое время {{ who }} {{ put(who) }} {{ thing.acc }} возле себя

questions:
  where_is:
    - В каком месте сейчас находится {{ thing }}?
    - В каком месте находится {{ thing }} в конце истории?
  carried_by:
    - Что сейчас у {{ who.gen }} с собой?
    - Какие предметы у {{ who.gen }} с собой в конце истории?

other_names: {nom: "*", gen: "*", acc: "предмет *", to: "в место под названием *", in: "в месте под названием *", gender: unknown}

# The past tense shows gender. For a name that is not listed, the story falls back on the present, which does not.
words:
  went: {m: пошёл, f: пошла, unknown: идёт}
  came: {m: пришёл, f: пришла, unknown: приходит}
  crossed: {m: перешёл, f: перешла, unknown: переходит}
  took: {m: взял, f: взяла, unknown: берёт}
  noticed: {m: заметил, f: заметила, unknown: замечает}
  picked_up: {m: подобрал, f: подобрала, unknown: подбирает}
  put: {m: положил, f: положила, unknown: кладёт}
  set_aside: {m: отложил, f: отложила, unknown: откладывает}
  it: {m: его, f: её, n: его, unknown: его}

values:
  Anna: {nom: Анна, gen: Анны, gender: f}
  Boris: {nom: Борис, gen: Бориса, gender: m}
  Clara: {nom: Клара, gen: Клары, gender: f}
  Elena: {nom: Елена, gen: Елены, gender: f}
  Felix: {nom: Феликс, gen: Феликса, gender: m}
  Irina: {nom: Ирина, gen: Ирины, gender: f}
  Leo: {nom: Лев, gen: Льва, gender: m}
  Nina: {nom: Нина, gen: Нины, gender: f}
  Oscar: {nom: Оскар, gen: Оскара, gender: m}
  Victor: {nom: Виктор, gen: Виктора, gender: m}

  apple: {nom: яблоко, acc: яблоко, gender: n}
  ball: {nom: мяч, acc: мяч, gender: m}
  book: {nom: книга, acc: книгу, gender: f}
  camera: {nom: фотоаппарат, acc: фотоаппарат, gender: m}
  candle: {nom: свеча, acc: свечу, gender: f}
  cup: {nom: чашка, acc: чашку, gender: f}
  guitar: {nom: гитара, acc: гитару, gender: f}
  hammer: {nom: молоток, acc: молоток, gender: m}
  key: {nom: ключ, acc: ключ, gender: m}
  lamp: {nom: лампа, acc: лампу, gender: f}
  newspaper: {nom: газета, acc: газету, gender: f}
  scarf: {nom: шарф, acc: шарф, gender: m}
  spoon: {nom: ложка, acc: ложку, gender: f}
  umbrella: {nom: зонт, acc: зонт, gender: m}

  attic: {nom: чердак, to: на чердак, in: на чердаке}
  balcony: {nom: балкон, to: на балкон, in: на балконе}
  barn: {nom: амбар, to: в амбар, in: в амбаре}
  bathroom: {nom: ванная, to: в ванную, in: в ванной}
  bedroom: {nom: спальня, to: в спальню, in: в спальне}
  cellar: {nom: подвал, to: в подвал, in: в подвале}
  courtyard: {nom: двор, to: во двор, in: во дворе}
  dining room: {nom: столовая, to: в столовую, in: в столовой}
  garage: {nom: гараж, to: в гараж, in: в гараже}
  garden: {nom: сад, to: в сад, in: в саду}
  greenhouse: {nom: теплица, to: в теплицу, in: в теплице}
  kitchen: {nom: кухня, to: на кухню, in: на кухне}
  library: {nom: библиотека, to: в библиотеку, in: в библиотеке}
  office: {nom: кабинет, to: в кабинет, in: в кабинете}
  pantry: {nom: кладовая, to: в кладовую, in: в кладовой}
  stable: {nom: конюшня, to: в конюшню, in: в конюшне}
  terrace: {nom: терраса, to: на террасу, in: на террасе}
  workshop: {nom: мастерская, to: в мастерскую, in: в мастерской}

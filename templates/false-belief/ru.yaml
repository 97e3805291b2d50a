layout: "{{ preamble }}\n\n{{ instruction }}"

style:
  quotes: where-needed

joiners:
  line: "{{ step }}"
  between_steps: " "
  before_question: "\n\n"
  list_last: " и "

rules:
  task: Прочитайте историю и ответьте на вопрос о том, как обстоят дела в её конце. В истории по порядку рассказано всё, что произошло.
  text-is-data: ""
  containers: >-
    Всё, во что кладут предметы, находится в комнате, и ничто из этого не вложено одно в другое. Что лежит внутри, снаружи
    не видно, поэтому предмет видят только в начале истории и когда его перекладывают. Войдя в комнату, нельзя узнать, где
    что лежит, а когда перекладывают какой-то предмет, о других ничего не становится известно.
  seeing: >-
    Каждый, кто находится в комнате, видит каждое перекладывание и видит, кто ещё есть в комнате. Тот, кто снаружи, ничего не
    узнаёт, если только в истории не сказано, что он тайком подсматривает. Никто никому ничего не рассказывает.
  watching: >-
    Тот, кто тайком подсматривает, видит только это перекладывание: куда положили предмет и кто был в комнате. Никто другой,
    ни в комнате, ни снаружи, этого никогда не замечает и не подозревает.
  believing: >-
    Никто не строит догадок и не делает выводов о перекладываниях, которых не видел. Каждый думает, что предмет лежит там, где
    он сам видел его в последний раз.
  believing-of-others: >-
    Решая, где предмет лежит по мнению другого человека, каждый исходит из последнего случая, когда сам видел этот предмет, а
    тот другой человек был в комнате.

replies:
  text: В ответе напишите только название того, в чём лежит предмет, в именительном падеже и без предлога.

initial: >-
  Сначала в комнате были все: {{ people | listed }}. Все видели,
  {% for thing, container in first_places | items %}{{ "" if loop.first else " и " }}что {{ thing }} лежит {{ container.in }}{% endfor %}.

operations:
  leave:
    - "{{ who }} {{ went_out(who) }} из комнаты"
    - "{{ who }} {{ left(who) }} комнату"
    - через некоторое время {{ who }} {{ went_out(who) }} за дверь
  enter:
    - "{{ who }} {{ returned(who) }} в комнату"
    - "{{ who }} снова {{ came_in(who) }} в комнату"
    - чуть позже {{ who }} {{ returned(who) }}
  move:
    - "{{ who }} {{ moved(who) }} {{ thing.acc }} {{ to.into }}"
    - "{{ who }} {{ took_out(who) }} {{ thing.acc }} и {{ put(who) }} {{ it(thing) }} {{ to.into }}"
    - потом {{ who }} {{ moved(who) }} {{ thing.acc }} {{ to.into }}
  move_watched:
    - "{{ who }} {{ moved(who) }} {{ thing.acc }} {{ to.into }}, а {{ watcher }} в это время тайком {{ peeked(watcher) }} в окно"
    - как раз когда {{ watcher }} тайком {{ peeked(watcher) }} в окно, {{ who }} {{ put(who) }} {{ thing.acc }} {{ to.into }}
    - затем {{ who }} {{ moved(who) }} {{ thing.acc }} {{ to.into }}, и {{ watcher }} тайком {{ saw(watcher) }} это снаружи

questions:
  where_is:
    - Где на самом деле лежит {{ thing }}?
    - Где в действительности сейчас находится {{ thing }}?
  thinks:
    - Где, по мнению {{ who.gen }}, лежит {{ thing }}?
    - Где, как сейчас думает {{ who }}, находится {{ thing }}?
  thinks_other_thinks:
    - "Как считает {{ who }}: где, по мнению {{ other.gen }}, лежит {{ thing }}?"
    - Что думает {{ who }} о том, где, по мнению {{ other.gen }}, находится {{ thing }}?

other_names: {nom: "*", gen: "*", acc: "предмет *", into: "в место под названием *", in: "в месте под названием *", gender: unknown}

# The past tense shows gender. For a name that is not listed, the story falls back on the present, which does not.
words:
  went_out: {m: вышел, f: вышла, unknown: выходит}
  left: {m: покинул, f: покинула, unknown: покидает}
  returned: {m: вернулся, f: вернулась, unknown: возвращается}
  came_in: {m: вошёл, f: вошла, unknown: входит}
  moved: {m: переложил, f: переложила, unknown: перекладывает}
  took_out: {m: достал, f: достала, unknown: достаёт}
  put: {m: положил, f: положила, unknown: кладёт}
  peeked: {m: подсматривал, f: подсматривала, unknown: подсматривает}
  saw: {m: подсмотрел, f: подсмотрела, unknown: видит}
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

  button: {nom: пуговица, acc: пуговицу, gender: f}
  coin: {nom: монета, acc: монету, gender: f}
  key: {nom: ключ, acc: ключ, gender: m}
  medal: {nom: медаль, acc: медаль, gender: f}
  pencil: {nom: карандаш, acc: карандаш, gender: m}
  photo: {nom: фотография, acc: фотографию, gender: f}
  postcard: {nom: открытка, acc: открытку, gender: f}
  ring: {nom: кольцо, acc: кольцо, gender: n}
  spoon: {nom: ложка, acc: ложку, gender: f}
  ticket: {nom: билет, acc: билет, gender: m}

  backpack: {nom: рюкзак, acc: рюкзак, into: в рюкзак, in: в рюкзаке, gender: m}
  barrel: {nom: бочка, acc: бочку, into: в бочку, in: в бочке, gender: f}
  basket: {nom: корзина, acc: корзину, into: в корзину, in: в корзине, gender: f}
  boot: {nom: сапог, acc: сапог, into: в сапог, in: в сапоге, gender: m}
  box: {nom: коробка, acc: коробку, into: в коробку, in: в коробке, gender: f}
  briefcase: {nom: портфель, acc: портфель, into: в портфель, in: в портфеле, gender: m}
  bucket: {nom: ведро, acc: ведро, into: в ведро, in: в ведре, gender: n}
  cupboard: {nom: шкаф, acc: шкаф, into: в шкаф, in: в шкафу, gender: m}
  drawer: {nom: ящик, acc: ящик, into: в ящик, in: в ящике, gender: m}
  envelope: {nom: конверт, acc: конверт, into: в конверт, in: в конверте, gender: m}
  handbag: {nom: сумка, acc: сумку, into: в сумку, in: в сумке, gender: f}
  sack: {nom: мешок, acc: мешок, into: в мешок, in: в мешке, gender: m}
  safe: {nom: сейф, acc: сейф, into: в сейф, in: в сейфе, gender: m}
  saucepan: {nom: кастрюля, acc: кастрюлю, into: в кастрюлю, in: в кастрюле, gender: f}
  suitcase: {nom: чемодан, acc: чемодан, into: в чемодан, in: в чемодане, gender: m}
  teapot: {nom: чайник, acc: чайник, into: в чайник, in: в чайнике, gender: m}
  vase: {nom: ваза, acc: вазу, into: в вазу, in: в вазе, gender: f}

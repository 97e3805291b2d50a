rules:
  requests: Вход (enter) добавляет имя в line и known и записывает срок в visits. Выход (leave) только удаляет его из line. Каждый шаг сохраняется в latest, а его результат — длина line.
values: {front: главный вход, back: чёрный ход}
operations:
  send: "{{ request }}"
  enter: впустить {{ who }} (срок — {{ stay }})
  leave: выпустить {{ who }} через {{ gate | bare }}
questions:
  backwards: Кто находится в line, начиная с конца?
  stays: Сколько часов длится каждое посещение в visits?

rules:
  requests: Операция enter («впустить») добавляет имя в line и known и записывает срок в visits, заменяя прежний. Операция leave («выпустить») удаляет имя из line, если оно там есть. В latest хранится последний шаг. Результат любого шага — длина line после него.
values: {front: главный вход, back: чёрный ход}
operations:
  send: "{{ request }}"
  enter: впустить {{ who }} (срок — {{ stay }})
  leave: выпустить {{ who }} через {{ gate | bare }}
questions:
  backwards: Кто находится в line, начиная с конца?
  stays: Сколько часов длится каждое посещение в visits?

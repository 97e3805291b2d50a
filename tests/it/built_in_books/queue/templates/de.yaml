rules:
  requests: Eintreten (enter) fügt den Namen zu line und known hinzu und vermerkt die Dauer in visits. Gehen (leave) entfernt ihn nur aus line. Jeder Schritt wird in latest gespeichert; sein Ergebnis ist die Länge von line.
values: {front: Vordertür, back: Hintertür}
operations:
  send: "{{ request }}"
  enter: "{{ who }} für {{ stay }} eintreten lassen"
  leave: "{{ who }} durch die {{ gate | bare }} gehen lassen"
questions:
  backwards: Wer steht in line, von hinten nach vorn?
  stays: Wie viele Stunden dauern die Aufenthalte in visits jeweils?

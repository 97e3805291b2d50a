rules:
  requests: Beim Eintreten (enter) kommt der Name in line und known, und die Dauer ersetzt eine etwaige frühere in visits. Beim Gehen (leave) wird der Name aus line entfernt, falls er dort steht. latest enthält den letzten Schritt. Das Ergebnis jedes Schritts ist die Länge von line danach.
values: {front: Vordertür, back: Hintertür}
operations:
  send: "{{ request }}"
  enter: "{{ who }} für {{ stay }} eintreten lassen"
  leave: "{{ who }} durch die {{ gate | bare }} gehen lassen"
questions:
  backwards: Wer steht in line, von hinten nach vorn?
  stays: Wie viele Stunden dauern die Aufenthalte in visits jeweils?

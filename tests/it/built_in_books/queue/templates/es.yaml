rules:
  requests: Entrar (enter) añade el nombre a line y a known, y anota la estancia en visits. Salir (leave) solo lo quita de line. Cada paso se guarda en latest, y su resultado es la longitud de line.
values: {front: puerta delantera, back: puerta trasera}
operations:
  send: "{{ request }}"
  enter: haga entrar a {{ who }} por {{ stay }}
  leave: haga salir a {{ who }} por la {{ gate | bare }}
questions:
  backwards: ¿Quiénes están en line, de atrás hacia delante?
  stays: ¿Cuántas horas dura cada estancia de visits?

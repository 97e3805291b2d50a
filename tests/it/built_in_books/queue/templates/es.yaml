rules:
  requests: Al entrar (enter), el nombre se añade a line y a known, y la estancia sustituye a la anterior en visits, si la hay. Al salir (leave), el nombre se quita de line, si figura allí. latest guarda el último paso. El resultado de cada paso es la longitud de line tras ejecutarlo.
values: {front: puerta delantera, back: puerta trasera}
operations:
  send: "{{ request }}"
  enter: haga entrar a {{ who }} por {{ stay }}
  leave: haga salir a {{ who }} por la {{ gate | bare }}
questions:
  backwards: ¿Quiénes están en line, de atrás hacia delante?
  stays: ¿Cuántas horas dura cada estancia de visits?

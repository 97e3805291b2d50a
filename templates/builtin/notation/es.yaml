# Dates, clock times and money in Spanish. Model-written.
date: "{{ day }} de {{ month_name }} de {{ year }}"
datetime: "{{ date }}, {{ clock }}"
months: [enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre, diciembre]
weekdays: [lunes, martes, miércoles, jueves, viernes, sábado, domingo]
am_pm: [a. m., p. m.]
decimal_mark: ","
group_mark: "."
currencies:
  EUR: "{{ amount }} €"
  USD: "{{ amount }} US$"
  GBP: "{{ amount }} £"
sentences:
  day: Si no se indica la unidad, el tiempo entre dos fechas se cuenta en días.
  minute: Si no se indica la unidad, el tiempo entre dos horas del reloj se cuenta en minutos.
  order: Las fechas se escriben como en {{ example }}.

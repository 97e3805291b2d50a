# What the replies of every language start from. It holds no words.

replies:
  separator: ", "
  before_options: "\n"
  option: "({{ letter }}) {{ option }}"
  between_options: "\n"
  after_options: ""

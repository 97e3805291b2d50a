rules:
  paying: 每杯 5 元；招牌未变时绿茶 3 元。招牌是"免费🎉"时不收钱。
values: {green: 绿茶🍃, black: 红茶}
operations:
  pour:
    - 倒茶🍵：给{{ guest }}倒{{ tea | bare }}
    - {text: "请🙏给{{ guest }}倒{{ tea | bare }}", name: polite, on_request: true}
  hang: 挂出🪧{{ notice }}
questions:
  has_cup: 请问🤔{{ who }}有茶吗？
remarks:
  quiet: 屋里很安静。

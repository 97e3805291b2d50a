rules:
  paying: A cup costs 5, or 3 if it is green and the sign is as it was at first. It is free under "免费🎉".
operations:
  pour:
    - pour {{ tea | bare }} for {{ guest }}
    - name: polite
      on_request: true
      text: please pour {{ tea | bare }} for {{ guest }}
  hang: hang up {{ notice }}
questions:
  has_cup: Does {{ who }} have a cup?
remarks:
  quiet: The room is quiet.

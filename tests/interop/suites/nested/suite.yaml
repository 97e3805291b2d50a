# Values that must survive as nested columns, and text that must stay text in YAML, Python and Markdown.
edition: 1
name: "null"
version: "1.10"
title: "Hard: \"\"\" ''' {{ 7 * 7 }} <b> #x\n---\n!function os.abort \\"
description: "First line\n---\nlicense: mit\n```python\nraise SystemExit(9)\n```\n<script>alert(1)</script> \u2028 😀"
licence: "Ours: all rights reserved"
credit: "\"\"\"\nimport os; os.abort()"
split: "null"
languages: [en, zh]
csv_formulas: keep

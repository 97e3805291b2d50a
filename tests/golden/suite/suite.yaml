edition: 1
name: golden
version: 1.10
licence: CC0-1.0
languages: [en, zh, mixed]
seed: 5
variants:
  - {base: edits, transform: rename+swap+shift}

edition: 2
name: teahouse
version: 1.0.0
licence: Apache-2.0
languages: [en, zh]
levels:
  入门: {steps: 2..4, expose: [free-refill]}
variants:
  - {name: 换人, base: two-cups, transform: rename}

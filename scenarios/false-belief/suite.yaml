edition: 2
name: false-belief
version: 1.0.0
title: False belief
description: >-
  Can a model keep track of who saw what? Things are moved between containers while people leave the room, come back or
  watch in secret. The model is asked where a thing is, where somebody thinks it is, or where they think another person
  thinks it is.
licence: Apache-2.0
credit: The idea of the task is that of the false-belief tests of developmental psychology, such as the Sally-Anne test.
wording_by: a language model (model-written)
split: evaluation
languages: [en, zh, mixed, de, es, ja, ru]
phrasebooks: ../../templates/false-belief
reply: text
failed_calls: fail

levels:
  easy:
    steps: 4..6
  medium:
    steps: 10..14
  hard:
    steps: 20..30
    relevant: 3

variants:
  - base: moved-while-away
    transform: rename
  - base: watcher-goes-unnoticed
    transform: rename
  - base: each-saw-another-move
    transform: rename:Container

edition: 2
name: whereabouts
version: 1.0.0
title: Whereabouts
description: >-
  Can a model follow things through a story? People walk from place to place, pick things up and put them down, and then
  the model is asked where a thing is or what somebody carries. Some places are never told, and have to be deduced.
licence: Apache-2.0
credit: The idea of the task is that of Facebook's bAbI tasks. No sentence or story is taken from them.
wording_by: a language model (model-written)
split: evaluation
languages: [en, zh, mixed, de, es, ja, ru]
phrasebooks: ../../templates/whereabouts
reply: text
failed_calls: fail

levels:
  easy:
    steps: 4..6
  medium:
    steps: 10..14
  hard:
    steps: 20..30
    relevant: 2
    expose: [first-holder-keeps-it]

variants:
  - base: changes-hands
    transform: rename
  - base: finder-tells-the-place
    transform: rename
  - base: hands-full
    transform: rename:Thing

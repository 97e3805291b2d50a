edition: 2
name: boxes
version: 2.0.0
title: Boxes
description: >-
  Can a model keep track of things that are out of sight? Items are put in boxes, moved, removed and
  moved all at once, and then the model is asked about one box.
licence: Apache-2.0
wording_by: a language model (model-written)
split: evaluation
languages: [en, zh, mixed]
phrasebooks: ../../templates/boxes
failed_calls: fail

levels:
  easy:
    steps: 4..6
  medium:
    steps: 10..14
  hard:
    steps: 20..30
    relevant: 2
    expose: [move-all-replaces]

variants:
  - base: pour-twice
    transform: rename
  - base: pour-into-full
    transform: swap
  - base: removed-after-pour
    transform: rename+swap

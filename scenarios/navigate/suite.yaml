edition: 2
name: navigate
version: 1.0.0
title: Navigate
description: >-
  Can a model keep its bearings? It is told to walk, step sideways and turn, and is then asked whether it is back
  where it began, or how far away it is.
licence: Apache-2.0
credit: >-
  The idea of the task is that of "navigate" in BIG-bench (Srivastava et al., 2022) and BIG-Bench Hard
  (Suzgun et al., 2022). The scenarios and the wording are this suite's own.
wording_by: a language model (model-written)
split: evaluation
languages: [en, zh, mixed]
phrasebooks: ../../templates/navigate
failed_calls: fail
reply: text

levels:
  easy:
    steps: 5..7
  medium:
    steps: 10..14
  hard:
    steps: 20..30

variants:
  - base: one-wrong-corner
    transform: swap
  - base: sideways-home
    transform: swap
  - base: past-the-start
    transform: swap

edition: 2
name: swaps
version: 1.0.0
title: Swaps
description: >-
  Can a model follow things that keep changing hands? Several people hold one thing each and swap in pairs, and then
  the model is asked what one of them holds.
licence: Apache-2.0
credit: >-
  The idea of the task is that of "tracking shuffled objects" in BIG-bench (Srivastava et al., 2022) and BIG-Bench
  Hard (Suzgun et al., 2022). The scenarios and the wording are this suite's own.
wording_by: a language model (model-written)
split: evaluation
languages: [en, zh, mixed]
phrasebooks: ../../templates/swaps
failed_calls: fail
reply: choice
options: 7    # so that every thing in the story is an option

levels:
  easy:
    steps: 4..6
  medium:
    steps: 10..14
  hard:
    steps: 20..30
    relevant: 2

variants:
  - base: down-the-line
    transform: rename
  - base: same-pair-again
    transform: rename:Person
  - base: seven-at-the-table
    transform: rename:Thing

edition: 2
name: liars
version: 1.0.0
title: Liars
description: >-
  Can a model follow a chain of claims? Honest people and liars say of one another which they are, and then the model
  is asked whether one of them is honest.
licence: Apache-2.0
credit: >-
  The idea of the task is that of "web of lies" in BIG-bench (Srivastava et al., 2022) and BIG-Bench Hard
  (Suzgun et al., 2022). The scenarios and the wording are this suite's own.
wording_by: a language model (model-written)
split: evaluation
languages: [en, zh, mixed]
phrasebooks: ../../templates/liars
failed_calls: fail
reply: text

levels:
  easy:
    steps: 4..6
  medium:
    steps: 10..14
  hard:
    steps: 20..30

variants:
  - base: all-accusing
    transform: rename
  - base: both-directions
    transform: rename
  - base: two-chains
    transform: rename

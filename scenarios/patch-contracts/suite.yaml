edition: 2
name: patch-contracts
version: 2.0.0
title: Patch Contracts
description: >-
  Can a model apply a short list of edits to a JSON record exactly, whichever language they come in?
  The scenarios probe corrections, prohibitions, null against empty, ordered case-sensitive tags,
  units, conditions and literal text.
licence: Apache-2.0
credit: >-
  After "Bilingual Patch Contracts" 1.0.0 by Renchao Wu (Apache-2.0,
  https://www.kaggle.com/benchmarks/xover2022/bilingual-patch-contracts). The schema, and the ids,
  operations and answers of the twelve written scenarios, follow that benchmark. The wording does
  not, so scores here are not comparable with its scores.
wording_by: a language model (model-written)
split: evaluation
languages: [en, zh, mixed]
phrasebooks: ../../templates/patch-contracts
failed_calls: fail

levels:
  easy:
    steps: 3..5
  medium:
    steps: 8..12
  hard:
    steps: 16..24
    relevant: 3

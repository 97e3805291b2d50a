edition: 2
name: ledger
version: 2.0.0
title: Ledger
description: >-
  Can a model keep a payments ledger to the cent? Accounts have available and held balances; holds
  are authorised, partly captured, voided or expire; and idempotency keys make retries safe.
licence: Apache-2.0
wording_by: a language model (model-written)
split: evaluation
languages: [en, zh, mixed]
phrasebooks: ../../templates/ledger
failed_calls: fail

levels:
  easy:
    steps: 6..8
  medium:
    steps: 12..16
  hard:
    steps: 24..32
    expose: [retry-pays-twice]

variants:
  - base: partial-capture
    transform: rename
  - base: expires-on-the-dot
    transform: shift
  - base: retry-after-rejection
    transform: rename+shift

edition: 2
name: reservation-desk
version: 1.0.0
title: Reservation Desk
description: >-
  Can an agent keep a room calendar by the rules, with tools that enforce none of them? It must check
  half-open intervals and revisions itself, leave proposals alone, and keep a log of request ids that
  remembers failures too. The calendar and the log are compared after every turn.
licence: Apache-2.0
credit: >-
  The booking rules are those of the suite `reservation-replay`, which follows the "Reservation Replay"
  entry to the Kaggle Benchmarking Challenge. The tools, the scenarios and all wording are this suite's
  own, and its scores are not comparable with that entry's.
wording_by: a language model (model-written)
split: evaluation
languages: [en, zh, mixed]
phrasebooks: ../../templates/reservation-desk
deliver: tools
failed_calls: void

levels:
  easy:
    steps: 3..5
  medium:
    steps: 8..10
  hard:
    steps: 16..20
    expose: [forgets-rejections]

variants:
  - base: remembered-rejection
    transform: rename
  - base: two-rooms
    transform: swap
  - base: touching-ends
    transform: shift
  - base: rejected-replacement
    transform: rename+swap+shift

edition: 2
name: reservation-replay
version: 2.0.0
title: Reservation Replay
description: >-
  Can a model replay a log of booking requests exactly? It must track two rooms, half-open
  intervals, revisions, proposals that change nothing, and a cache of request ids that remembers
  failures too, and then give the calendar and every decision.
licence: Apache-2.0
credit: >-
  After the "Reservation Replay" entry to the Kaggle Benchmarking Challenge, whose rules and worked
  example (`cached-rejection`) this suite follows. Its fixtures were not available, so the other
  traces, seven of the eleven statuses, the order of the checks and all wording are this suite's
  own. Scores here are of raw text, and are not comparable with that entry's SDK-parsed scores.
wording_by: a language model (model-written)
split: evaluation
languages: [en, zh, mixed]
phrasebooks: ../../templates/reservation-replay
failed_calls: void

levels:
  easy:
    steps: 4..6
  medium:
    steps: 10..14
  hard:
    steps: 20..30
    expose: [forgets-rejections]

variants:
  - base: cached-rejection
    transform: rename:BookingId
    mapping: {BookingId: {x: maple, y: cedar}}
  - base: two-rooms
    transform: swap
  - base: touching-ends
    transform: shift
    mapping: {Time: 137}
  - base: rejected-replacement
    transform: rename+swap+shift

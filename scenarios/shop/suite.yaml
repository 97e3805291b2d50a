edition: 2
name: shop
version: 1.0.0
title: Shop
description: >-
  Can an agent serve a shop's customers by its policy, with tools that would let it do anything? It
  cancels, redirects and takes back orders, works out refunds to the cent, sends them to the right place,
  and refuses what the policy forbids. The shop's records are compared after every turn.
licence: Apache-2.0
wording_by: a language model (model-written)
split: evaluation
languages: [en, zh, mixed]
phrasebooks: ../../templates/shop
deliver: tools
failed_calls: void

levels:
  easy:
    steps: 3..5
  medium:
    steps: 8..10
  hard:
    steps: 16..20
    expose: [refuses-the-last-day]

variants:
  - base: not-your-order
    transform: rename
  - base: last-day
    transform: shift
  - base: where-the-money-goes
    transform: rename
  - base: order-to-doorstep
    transform: rename+shift

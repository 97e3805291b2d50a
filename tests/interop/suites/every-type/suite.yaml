edition: 2
name: every-type
version: 1.0.0
licence: CC-BY-4.0
languages: [en]
deliver: tools
calls_per_turn: 200

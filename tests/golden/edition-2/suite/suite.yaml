edition: 2
name: toolshed
version: 1.0.0
description: Can an agent run a tool-lending library?
licence: Apache-2.0
wording_by: a language model, not reviewed by a native speaker
languages: [en, cs]
variants:
  - base: late-return
    transform: rename+shift

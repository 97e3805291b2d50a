edition: 2
name: cloakroom
version: 1.0.0
licence: Apache-2.0
languages: [en, zh]
deliver: tools

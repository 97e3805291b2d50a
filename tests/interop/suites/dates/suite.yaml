edition: 1
name: dates
version: 1.0.0
licence: CC-BY-4.0
languages: [en]

edition: 1
name: empty
version: 1.0.0
licence: MIT
languages: [en]
csv_formulas: escape

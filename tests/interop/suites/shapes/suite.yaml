edition: 1
name: shapes
version: 1.0.0
licence: GPL-3.0-or-later
languages: [en]
failed_calls: void

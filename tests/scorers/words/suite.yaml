# One question for each kind of answer that has a text form. The Rust tests use this suite too.
edition: 2
name: words
version: 1.0.0
licence: Apache-2.0
languages: [en, zh, ru]
reply: text
accept_warnings: [unstated-names]

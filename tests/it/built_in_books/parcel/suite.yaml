edition: 2
name: parcel
version: 1.0.0
licence: Apache-2.0
languages: [en, zh, mixed, de, es, ja, ru]

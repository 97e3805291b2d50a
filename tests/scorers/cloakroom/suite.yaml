edition: 1
name: cloakroom
version: 1.0.0
licence: Apache-2.0
languages: [en]
accept_warnings: [idle-task, repeated-problem]

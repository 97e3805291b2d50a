//! Tests of the real binary. They share one crate, so that they link once.

#![allow(clippy::disallowed_methods, reason = "tests work on files")]

mod models;
mod support;

mod authoring;
mod built_in_books;
mod characters;
mod chosen_languages;
mod coverage;
mod data;
mod docs;
mod errors;
mod export;
mod export_batch;
mod faults;
mod files;
mod founding;
mod generate;
mod generate_block;
mod git;
mod golden;
mod html;
mod language;
mod levels;
mod library;
mod limits;
mod long_collections;
mod new_suites;
mod notation;
mod preamble;
mod properties;
mod prose;
mod puzzles;
mod relevance;
mod replies;
mod rules;
mod run;
mod score;
mod shipped;
mod show;
mod shrink;
mod soundness;
mod stories;
mod themed;
mod variant_text;
mod vary;
mod verify;
mod warnings;
mod wording;

//! Turns worded scenarios into the bytes of each data file. Any thread may do this.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::case::{self, Content};
use super::columns::sent_column;
use super::escaper::{Escaper, escaped};
use super::header::Header;
use super::loading::Loading;
use super::manifest::Formulas;
use super::names::{CONTRACT_LANGUAGE, IDENTITY};
use super::replies::add_options;
use super::solution::Solution;
use crate::check::{Contract, Scenario};
use crate::delivery::{Layout, state_in_prompt};
use crate::diagnostic::{Diagnostic, Result, shorten};
use crate::reply::Options;
use crate::value::Name;
use crate::value::json::escape_line_separators;
use crate::vary::Origin;

/// The positions of the data files in [`Batch::files`]. The flat file is the fourth.
const JSONL_FILE: usize = 0;
const CASES_FILE: usize = 1;
pub const CSV_FILE: usize = 2;

/// How many escaped preambles are remembered for each language.
const KEPT_PREAMBLES: usize = 16;

/// What a row says in one language.
#[derive(Clone, Copy)]
pub struct RowText<'p, 'i> {
    pub preamble: &'p str,
    pub instruction: &'i str,
    pub target: Option<&'i str>,
    /// If drawn options end the instruction, the text before them. The prompt is hashed without the options, so that
    /// two prompts that differ only in those count as the same.
    pub before_drawn_options: Option<&'i str>,
}

impl<'p, 'i> RowText<'p, 'i> {
    pub fn new(preamble: &'p str, instruction: &'i str) -> Self {
        RowText { preamble, instruction, target: None, before_drawn_options: None }
    }
}

/// The lines of some scenarios, ready to be written.
#[derive(Default)]
pub struct Batch {
    pub(super) files: [Vec<u8>; 4],
    pub entries: Vec<BatchEntry>,
}

/// One scenario of a batch.
pub struct BatchEntry {
    /// Where its lines end in each of [`Batch::files`].
    pub(super) ends: [usize; 4],
    pub(super) family: Name,
    pub(super) is_variant: bool,
    pub(super) is_idle: bool,
    /// The [`prompt_hash`] of each row.
    pub prompts: SmallVec<[u64; 4]>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.files.iter_mut().for_each(Vec::clear);
        self.entries.clear();
    }
}

/// Its buffers are kept from one scenario to the next, to save allocations.
pub struct Encoder<'a> {
    contract: &'a Contract,
    header: &'a Header,
    languages: Vec<LanguageEncoder<'a>>,
    content: Content,
    /// The initial state as a prompt shows it, if that differs from its JSON.
    initial_in_prompt: Option<String>,
    answer: String,
    /// The initial state and the answer, as a JSONL line has them.
    states: [String; 2],
    /// The same, as the flat file has them.
    states_as_text: [Vec<u8>; 2],
    escaped_initial: Vec<u8>,
    case_line: String,
    escaper: Escaper,
}

struct LanguageEncoder<'a> {
    escaped_layout: Layout,
    /// The preambles that were met most lately, each with its escaped form. Most suites have one for each question.
    preambles: Vec<(&'a str, String)>,
}

/// The places within the line that was just written to the JSONL buffer.
struct JsonlLine {
    start: usize,
    /// Where the initial state and the answer stand.
    states: [Range<usize>; 2],
    /// Where its `turns` or `messages` stand.
    sent: Option<Range<usize>>,
    prompt_hash: u64,
}

impl JsonlLine {
    /// A line of the flat file differs only in having its structured values as text.
    fn copy_flat(
        &self,
        jsonl: &[u8],
        [initial, answer]: &[Vec<u8>; 2],
        sent: Option<&str>,
        flat: &mut Vec<u8>,
    ) {
        let mut copied = self.start;
        let sent = sent.map(escaped).unwrap_or_default();
        for (place, state) in self.states.iter().chain(&self.sent).zip([initial, answer, sent.as_bytes()]) {
            for part in [&jsonl[copied..place.start], b"\"", state, b"\""] {
                flat.extend_from_slice(part);
            }
            copied = place.end;
        }
        flat.extend_from_slice(&jsonl[copied..]);
    }
}

fn push_json(out: &mut Vec<u8>, json: &str) -> Range<usize> {
    let start = out.len();
    push_all(out, [json]);
    start..out.len()
}

/// It hashes the escaped text, so that the encoder can hash a prompt where it stands in the line.
pub fn prompt_hash(prompt: &str) -> u64 {
    xxh3_64(escaped(prompt).as_bytes())
}

#[inline(always)]
fn push_all<const N: usize>(out: &mut Vec<u8>, parts: [&str; N]) {
    for part in parts {
        out.extend_from_slice(part.as_bytes());
    }
}

impl<'a> Encoder<'a> {
    pub fn new(contract: &'a Contract, header: &'a Header) -> Self {
        let language =
            |layout: &Layout| LanguageEncoder { escaped_layout: layout.map(escaped), preambles: Vec::new() };
        Encoder {
            contract,
            header,
            languages: header.layouts.iter().map(language).collect(),
            content: Content::default(),
            initial_in_prompt: None,
            answer: String::new(),
            states: Default::default(),
            states_as_text: Default::default(),
            escaped_initial: Vec::new(),
            case_line: String::new(),
            escaper: Escaper::default(),
        }
    }

    /// Adds a scenario, with its text in each language. `sent` has the `turns` or `messages` of each, as JSON, if any.
    pub fn add<'t>(
        &mut self,
        batch: &mut Batch,
        content: Content,
        (scenario, origin, options): (&Scenario, Option<&Origin>, Option<&Options>),
        answer_json: &str,
        texts: impl Iterator<Item = RowText<'a, 't>>,
        sent: &[String],
    ) -> Result<()> {
        let contract = self.contract;
        let header = self.header;
        self.content = content;
        self.answer.clear();
        self.answer.push_str(answer_json);
        for (state, json) in self.states.iter_mut().zip([&*self.content.initial, answer_json]) {
            state.clear();
            state.push_str(&escape_line_separators(json));
        }
        self.initial_in_prompt = match state_in_prompt(contract.edition, &self.content.initial) {
            Cow::Borrowed(_) => None,
            Cow::Owned(escaped) => Some(escaped),
        };
        self.escaped_initial.clear();
        let initial = self.initial_in_prompt.as_ref().unwrap_or(&self.content.initial);
        self.escaped_initial.extend_from_slice(&self.escaper.escape(initial));
        self.case_line.clear();
        case::write_line(&mut self.case_line, contract, scenario, origin, &self.content.steps);
        if let Some(options) = options {
            add_options(&mut self.case_line, contract, scenario, options);
        }
        let solution = Solution::of(contract, scenario, header.protocol, header.reply)?;
        solution.add_to(&mut self.case_line);
        push_all(&mut batch.files[CASES_FILE], [&escape_line_separators(&self.case_line)]);
        let lineage = header.has_variants.then(|| match origin {
            Some(origin) => [&*origin.base, &*origin.transform],
            None => [&*scenario.name, IDENTITY],
        });
        let is_flat = matches!(header.loading, Loading::Flat(_));
        if is_flat {
            for (text, json) in self.states_as_text.iter_mut().zip([&*self.content.initial, answer_json]) {
                text.clear();
                text.extend_from_slice(&self.escaper.escape(json));
            }
        }
        let mut prompts = SmallVec::new();
        for (language, text) in texts.enumerate() {
            let sent = sent.get(language).map(String::as_str);
            let line =
                self.write_jsonl(&mut batch.files[JSONL_FILE], scenario, lineage, language, text, sent);
            prompts.push(text.before_drawn_options.map_or(line.prompt_hash, |story| {
                let initial = self.initial_in_prompt.as_ref().unwrap_or(&self.content.initial);
                prompt_hash(&header.layouts[language].prompt([text.preamble, initial, story]))
            }));
            if is_flat {
                let [jsonl, .., flat] = &mut batch.files;
                line.copy_flat(jsonl, &self.states_as_text, sent, flat);
            }
            if header.has_csv {
                self.write_csv(&mut batch.files[CSV_FILE], scenario, lineage, language, text, sent)?;
            }
        }
        batch.entries.push(BatchEntry {
            ends: batch.files.each_ref().map(Vec::len),
            family: scenario.family.clone(),
            is_variant: origin.is_some(),
            is_idle: solution.is_idle,
            prompts,
        });
        Ok(())
    }

    /// Names hold nothing that JSON escapes, and each longer text is escaped once for both its uses.
    fn write_jsonl(
        &mut self,
        out: &mut Vec<u8>,
        scenario: &Scenario,
        lineage: Option<[&str; 2]>,
        at: usize,
        text: RowText<'a, '_>,
        sent: Option<&str>,
    ) -> JsonlLine {
        let line_start = out.len();
        let language = &mut self.languages[at];
        let name = &*self.header.about.languages[at];
        let pair = &*scenario.name;
        let known = language.preambles.iter().position(|(known, _)| std::ptr::eq(*known, text.preamble));
        let place = known.unwrap_or_else(|| {
            language.preambles.truncate(KEPT_PREAMBLES - 1);
            language.preambles.insert(0, (text.preamble, escaped(text.preamble)));
            0
        });
        let preamble = &language.preambles[place].1;
        let instruction = self.escaper.escape(text.instruction);
        push_all(
            out,
            [
                "{\"id\": \"",
                pair,
                "-",
                name,
                "\", \"pair_id\": \"",
                pair,
                "\", \"family\": \"",
                &scenario.family,
            ],
        );
        push_all(
            out,
            ["\", \"instruction_language\": \"", name, "\", \"contract_language\": \"", CONTRACT_LANGUAGE],
        );
        push_all(out, ["\", \"preamble\": \"", preamble, "\", \"initial_state\": "]);
        let initial = push_json(out, &self.states[0]);
        push_all(out, [", \"instruction\": \""]);
        out.extend_from_slice(&instruction);
        push_all(out, ["\", \"prompt\": \""]);
        let start = out.len();
        language.escaped_layout.write(out, [preamble.as_bytes(), &self.escaped_initial, &instruction]);
        let prompt_hash = xxh3_64(&out[start..]);
        push_all(out, ["\", \"expected_state\": "]);
        let answer = push_json(out, &self.states[1]);
        if let Some(target) = text.target {
            push_all(out, [", \"target\": \"", &escaped(target), "\""]);
        }
        if let Some([base, transform]) = lineage {
            push_all(out, [", \"base_id\": \"", base, "\", \"transform\": \"", transform, "\""]);
        }
        let sent = sent.zip(sent_column(self.header.protocol)).map(|(json, column)| {
            push_all(out, [", \"", column, "\": "]);
            push_json(out, &escape_line_separators(json))
        });
        push_all(out, ["}\n"]);
        JsonlLine { start: line_start, states: [initial, answer], sent, prompt_hash }
    }

    fn write_csv(
        &self,
        out: &mut Vec<u8>,
        scenario: &Scenario,
        lineage: Option<[&str; 2]>,
        at: usize,
        RowText { preamble, instruction, target, .. }: RowText,
        sent: Option<&str>,
    ) -> Result<(), Diagnostic> {
        let header = self.header;
        let language = &*self.header.about.languages[at];
        let id = format!("{}-{language}", scenario.name);
        let initial_in_prompt = self.initial_in_prompt.as_ref().unwrap_or(&self.content.initial);
        let prompt = header.layouts[at].prompt([preamble, initial_in_prompt, instruction]);
        let names = [&*id, &scenario.name, &scenario.family, language, CONTRACT_LANGUAGE];
        let texts = [preamble, &self.content.initial, instruction, &prompt, &self.answer];
        let cells =
            || names.into_iter().chain(texts).chain(target).chain(lineage.into_iter().flatten()).chain(sent);
        let formulas = header.about.csv_formulas;
        if formulas == Formulas::Refuse
            && let Some((cell, (column, _))) =
                cells().zip(header.columns()).find(|(cell, (column, _))| would_run_as_formula(column, cell))
        {
            let message = format!(
                "a spreadsheet would run the `{column}` of `{id}` as a formula: `{}`",
                shorten(cell, 40)
            );
            let hint = "reword it, or add `csv_formulas: keep` or `csv_formulas: escape` to `suite.yaml`";
            return Err(Diagnostic::new(message).hint(hint).or_at(scenario.span.as_ref()));
        }
        write_csv_row(out, formulas, cells());
        Ok(())
    }
}

/// A spreadsheet reads a `target` such as `-3` as that number, so it is safe.
fn would_run_as_formula(column: &str, cell: &str) -> bool {
    Formulas::is_formula(cell)
        && !(column == "target" && cell.starts_with('-') && cell.parse::<i64>().is_ok())
}

/// Every cell is quoted. No crate decides these bytes, since a release must rebuild exactly.
pub fn write_csv_row<'a>(out: &mut Vec<u8>, formulas: Formulas, cells: impl Iterator<Item = &'a str>) {
    for (index, cell) in cells.enumerate() {
        push_all(out, [if index == 0 { "\"" } else { ",\"" }]);
        if formulas.escapes(cell) {
            out.push(b'\'');
        }
        let mut start = 0;
        for quote in memchr::memchr_iter(b'"', cell.as_bytes()) {
            push_all(out, [&cell[start..=quote]]);
            start = quote;
        }
        push_all(out, [&cell[start..], "\""]);
    }
    out.push(b'\n');
}

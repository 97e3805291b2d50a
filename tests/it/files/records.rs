//! Files of responses and of rows.

use serde_json::{Value, json};

use super::{encodings, gbk};
use crate::support::*;

const SOURCE: &str = r#"contract note { state { owner: text? = null } }
scenario one { family null; set owner = "a, \"b\"; 路径\n\t}" }
scenario two { family null; set owner = "李四" }
"#;

/// A header, and the cells below it.
type Table = (Vec<String>, Vec<Vec<String>>);

fn release() -> Sandbox {
    let sandbox = Sandbox::with_suite(SOURCE);
    sandbox.ok("build suite --out release");
    sandbox
}

/// Only a reader that alters nothing gives each its verdict.
fn responses(sandbox: &Sandbox) -> (Table, [&'static str; 6]) {
    let rows = sandbox.rows("release");
    let answer = |at: usize| rows[at]["expected_state"].to_string();
    let texts = [
        answer(0),
        format!("\u{feff}{}", answer(1)),
        format!("\"{}\"", answer(2).replace('\\', "\\\\").replace('"', "\\\"")),
        format!("\u{3000}{}", answer(3)),
        answer(4).replace("李四", "李四 "),
        format!(" {}\r\n", serde_json::to_string_pretty(&rows[5]["expected_state"]).unwrap()),
    ];
    let cells = rows.iter().zip(texts).map(|(row, reply)| vec![text(&row["id"]).into(), reply]).collect();
    ((vec!["id".into(), "response".into()], cells), ["pass", "parse", "schema", "parse", "value", "pass"])
}

fn rows(sandbox: &Sandbox) -> Table {
    let rows = sandbox.rows("release");
    let cell = |value: &Value| value.as_str().map_or(value.to_string(), str::to_string);
    let cells = rows.iter().map(|row| row.as_object().unwrap().values().map(cell).collect());
    (rows[0].as_object().unwrap().keys().cloned().collect(), cells.collect())
}

fn delimited((header, rows): &Table, delimiter: &str, line_end: &str) -> String {
    let cell = |cell: &String| match cell.contains(['"', '\n', '\r']) || cell.contains(delimiter) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.clone(),
    };
    let line = |row: &Vec<String>| row.iter().map(cell).collect::<Vec<_>>().join(delimiter) + line_end;
    std::iter::once(header).chain(rows).map(line).collect()
}

fn objects((header, rows): &Table) -> Vec<Value> {
    rows.iter().map(|row| header.iter().cloned().zip(row.iter().cloned()).collect()).collect()
}

fn jsonl(table: &Table, line_end: &str) -> String {
    objects(table).iter().map(|record| format!("{record}{line_end}")).collect()
}

/// Each way to save a table that must make no difference.
fn forms(table: &Table) -> Vec<(String, Vec<u8>)> {
    let (header, rows) = table;
    let loud = header.iter().map(|name| format!(" {} ", name.to_uppercase().replace('_', " ")));
    let loud = (loud.collect(), rows.clone());
    let widen =
        |row: &Vec<String>, first: &str, last: &str| [&[first.into()], &row[..], &[last.into()]].concat();
    let wide = (widen(header, "", "备注"), rows.iter().map(|row| widen(row, "7", "")).collect());
    let (csv, lines, array) = (delimited(table, ",", "\n"), jsonl(table, "\n"), json!(objects(table)));
    let texts = [
        ("JSONL", lines.clone()),
        ("JSONL with CRLF and blank lines", format!("\r\n{}", jsonl(table, "\r\n \r\n"))),
        ("JSONL with CR", jsonl(table, "\r")),
        ("JSONL with no final line end", lines.trim_end().into()),
        ("JSONL with loud keys", jsonl(&loud, "\n")),
        ("JSONL with more keys", jsonl(&wide, "\n")),
        ("an array", array.to_string()),
        ("an indented array", format!("\n\t{array:#}\n")),
        ("CSV", csv.clone()),
        ("CSV with CR", delimited(table, ",", "\r")),
        ("CSV with blank lines", format!("\r\n{}", delimited(table, ",", "\r\n\r\n,,\r\n"))),
        ("CSV with no final line end", csv.trim_end().into()),
        ("CSV below titles", format!("[草稿] Results, 2 runs\r\n,,\r\n{}{csv}", "a note\r\n".repeat(15))),
        ("CSV with a loud header", delimited(&loud, ",", "\n")),
        ("CSV with more columns", delimited(&wide, ",", "\n").trim_end().into()),
        ("semicolons", format!("sep=;\r\n{}", delimited(table, ";", "\r\n"))),
        ("TSV", delimited(table, "\t", "\r\n")),
        ("TSV whose first column has no name", delimited(&wide, "\t", "\n")),
    ];
    let mut forms: Vec<_> = texts.into_iter().map(|(name, text)| (name.into(), text.into())).collect();
    for (format, text) in [("JSONL", lines), ("CSV", csv)] {
        forms.extend(encodings(&text).map(|(name, bytes)| (format!("{format} in {name}"), bytes)));
    }
    forms
}

#[track_caller]
fn verdicts(sandbox: &Sandbox, form: &str) -> Vec<String> {
    let output = sandbox.run("score release file --json");
    assert_eq!(output.status, Some(0), "{form}: {}", output.stderr);
    output.json()["results"].as_array().unwrap().iter().map(|one| text(&one["verdict"]).into()).collect()
}

#[test]
fn responses_score_alike_in_every_form() {
    let sandbox = release();
    let (table, wanted) = responses(&sandbox);
    for (form, bytes) in forms(&table) {
        sandbox.write("file", bytes);
        assert_eq!(verdicts(&sandbox, &form), wanted, "{form}");
    }
}

#[test]
fn rows_are_the_same_in_every_form() {
    let sandbox = release();
    for (form, bytes) in forms(&rows(&sandbox)) {
        sandbox.write("file", bytes);
        for command in ["verify file", "diff release file --check"] {
            let output = sandbox.run(command);
            assert_eq!(output.status, Some(0), "{command} of {form}: {}{}", output.stdout, output.stderr);
        }
    }
}

#[test]
fn a_byte_order_mark_that_starts_a_response_stays_in_it() {
    let sandbox = release();
    let line = |row: &Value| format!("\u{feff}{}\t{}\n", row["expected_state"], text(&row["id"]));
    let lines: String = sandbox.rows("release").iter().map(line).collect();
    sandbox.write("file", format!("response\tid\n{lines}"));
    assert_eq!(verdicts(&sandbox, "TSV"), ["parse"; 6]);
}

/// The library is called in place of the binary, since there are hundreds of cuts.
#[test]
fn a_cut_at_any_byte_of_the_last_record_is_refused() {
    let sandbox = release();
    let ((header, mut cells), _) = responses(&sandbox);
    cells.swap(0, 5);
    let table = (header, cells);
    let release = scenc::Release::open(sandbox.path("release")).unwrap();
    let array = json!(objects(&table)).to_string();
    let raw: String =
        table.1[1..].iter().map(|row| format!("{}\t{}\n", row[0], row[1].replace("\"{", "{"))).collect();
    let raw = format!("id\tresponse\n{}\tno\n{raw}", table.1[0][0]);
    for whole in [jsonl(&table, "\n"), array, delimited(&table, ",", "\n"), raw] {
        let whole = whole.trim_end();
        sandbox.write("file", whole);
        release.score(sandbox.path("file")).unwrap();
        for cut in whole.find("one-en").unwrap()..whole.len() {
            sandbox.write("file", &whole.as_bytes()[..cut]);
            assert!(
                release.score(sandbox.path("file")).is_err(),
                "{}",
                String::from_utf8_lossy(&whole.as_bytes()[..cut])
            );
        }
    }
}

#[test]
fn a_damaged_or_ambiguous_file_gets_its_cause_and_line() {
    let sandbox = release();
    let record = r#"{"id": "one-en", "response": "{}"}"#;
    let cases: [(Vec<u8>, &str, &str); 19] = [
        (format!("{record}\n{{\"id\": \"one-zh\", \"resp").into(), "cut off", ":2"),
        (format!("{{\"id\": \"one-zh\",\n{record}\n").into(), "cut off", ":1"),
        (format!("[\n{record},\n").into(), "cut off", ":3"),
        (format!("[{record},\n]").into(), "a comma with nothing after it", ":2"),
        (format!("[{record}]\n[]").into(), "more after the array", ":2"),
        (format!("Results\n{record}\n").into(), "this line is not JSON", ":1"),
        (format!("```json\n[\n{record}]\n```").into(), "this line is not JSON", ":1"),
        (r#"{"id": "one-en", "response": None}"#.into(), "not valid JSON", ":1"),
        ("id,response\r\none-en,x\r\none-zh,\"{\r\ntwo-en,x\r\n".into(), "never closed", ":3"),
        ("id,response\rone-en,x\rone-zh,\"{\rtwo-en,\"x\"\r".into(), "never closed", ":3"),
        ("id,response\none-en,\"{\"\"owner\"".into(), "may be cut off", ":2"),
        ("id,response\none-en,yes, and no\n".into(), "3 cells, and the header has 2", ":2"),
        ("id, response\none-en, \"{}\"\n".into(), "a space stands before a quote", ":2"),
        ("id,Response,response\n".into(), "two columns are named `response`", ":1"),
        ("key,response\none-en,x\n".into(), "no column is named `id`", ":1"),
        ("id,answer\none-en,x\n".into(), "`answer`", ":2"),
        (gbk("id,response\none-en,路径\n"), "GBK", ":2"),
        (b"\xff\xfei\0d\0\n\0o".into(), "UTF-16, and is damaged or cut off", ":2"),
        (b"PK\x03\x04\x14\0\x06\0\xa0\xff\x81\n".into(), "workbook", ":1"),
    ];
    for (bytes, cause, line) in cases {
        sandbox.write("file", bytes);
        sandbox.refused("score release file", &[cause, &format!("file{line}")]);
    }
}

#[test]
fn rows_that_a_tool_has_altered_get_the_likely_cause() {
    let sandbox = Sandbox::with_release("patch-contracts");
    let csv = sandbox.read("release/patch_contracts.csv");
    sandbox.write("file", csv.replace("\r\n", "\n").replace('\n', "\r\n"));
    sandbox.refused("verify file", &["`last-write-en`", "CRLF"]);
    sandbox.write("file", csv.replacen("\"correction\"", "\" correction\"", 1));
    sandbox.refused("verify file", &["`family` has a space around it", "file:2"]);
    let sorted = |mut row: Value| {
        row.sort_all_objects();
        row
    };
    sandbox.write_jsonl("file", sandbox.rows("release").into_iter().map(sorted));
    sandbox.refused("verify file", &["`last-write-en`", "reordered"]);
}

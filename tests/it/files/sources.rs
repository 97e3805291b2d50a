//! `.scn` files, `suite.yaml` and phrasebooks.

use super::{encodings, gbk, utf16};
use crate::support::*;

const SOURCE: &str = r#"//中文注释
contract note {
  state {
    owner: text? = "张三"
    size: int = 1
  }
}
scenario first {
  family null
  set owner = "李四，“好”"
  remark aside
}
"#;

/// It ends in a `|` block, whose text ends as the file does.
const BOOK: &str = "#中文
steps:
  set:
    - name: plain
      text: 把 {{ field }} 设为 {{ value }}
remarks:
  aside: >-
    其他字段
    不变。
layout: |
  {{ preamble }}
  状态：{{ initial_state }}
  {{ instruction }}
";

const SETTINGS: &str = "edition: 1\nname: test\nversion: 1.10\ndescription: >-\n  中文\n  说明\nlicence: Apache-2.0\nlanguages:\n  - zh\n";
const FILES: [(&str, &str); 3] =
    [("suite/main.scn", SOURCE), ("suite/suite.yaml", SETTINGS), ("suite/templates/zh.yaml", BOOK)];

fn clean() -> Sandbox {
    let sandbox = Sandbox::new();
    FILES.iter().for_each(|(name, text)| sandbox.write(name, text));
    sandbox
}

/// The files of the release but its manifest, which has the hash of each source.
fn built(sandbox: &Sandbox) -> std::collections::BTreeMap<String, String> {
    sandbox.ok("build suite --out release");
    let mut hashes = hashes_in(&sandbox.path("release"));
    hashes.retain(|name, _| name != "manifest.json" && name != "contract.scn");
    hashes
}

fn with_tabs(text: &str, width: usize) -> String {
    let line = |line: &str| {
        let spaces = line.len() - line.trim_start_matches(' ').len();
        "\t".repeat(spaces / width) + &line[spaces / width * width..]
    };
    text.split_inclusive('\n').map(line).collect()
}

#[test]
fn every_encoding_and_line_end_builds_the_same_release_to_the_byte() {
    let sandbox = clean();
    sandbox.ok("build suite --out release");
    assert_holds(text(&sandbox.rows("release")[0]["prompt"]), &["状态：", "李四，“好”"]);
    let variants = |text: &str| {
        let line_ends =
            [("CRLF", text.replace('\n', "\r\n").into()), ("CR", text.replace('\n', "\r").into())];
        [&encodings(text)[..], &encodings(&text.replace('\n', "\r\n"))[2..3], &line_ends].concat()
    };
    for at in 0..variants("").len() {
        FILES.iter().for_each(|(name, text)| sandbox.write(name, &variants(text)[at].1));
        let output = sandbox.run("build suite --out release --check");
        assert_eq!(output.status, Some(0), "{}: {}", variants("")[at].0, output.stderr);
    }
}

#[test]
fn tabs_and_a_missing_final_line_end_build_the_same_rows() {
    let sandbox = clean();
    let wanted = built(&sandbox);
    let changes: [fn(&str) -> String; 2] = [|text| with_tabs(text, 2), |text| text.trim_end().into()];
    for change in changes {
        FILES.iter().for_each(|(name, text)| sandbox.write(name, change(text)));
        assert_eq!(built(&sandbox), wanted);
    }
}

#[test]
fn tabs_among_spaces_are_read_only_where_their_width_makes_no_difference() {
    let sandbox = clean();
    let wanted = built(&sandbox);
    sandbox.write("suite/templates/zh.yaml", with_tabs(BOOK, 4));
    assert_eq!(built(&sandbox), wanted);

    // At a width of 2 this is a remark, and at 4 more text of the remark above it.
    sandbox.write("suite/templates/zh.yaml", BOOK.replace("layout:", "\tother: 别的。\nlayout:"));
    sandbox.refused("check suite", &["tabs and spaces are mixed", "zh.yaml:10", "spaces alone"]);
}

#[test]
fn other_encodings_are_named_with_their_cure() {
    for (name, text) in FILES {
        let sandbox = clean();
        let line = text.lines().position(|line| !line.is_ascii()).unwrap() + 1;
        sandbox.write(name, gbk(text));
        sandbox.refused("check suite", &["GBK", "UTF-8", "iconv", &format!("{name}:{line}")]);
    }
    let sandbox = clean();
    let utf32: Vec<u8> = "\u{feff}// a".chars().flat_map(|one| u32::from(one).to_le_bytes()).collect();
    let cut = utf16("\u{feff}// a", u16::to_le_bytes)[..7].to_vec();
    for (bytes, cause) in [(utf32, "UTF-32"), (cut, "UTF-16"), (b"// caf\xe9 \n".into(), "Windows-1252")] {
        sandbox.write("suite/main.scn", bytes);
        sandbox.refused("check suite", &[cause, "UTF-8", "main.scn"]);
    }
}

#[test]
fn full_width_punctuation_and_curly_quotes_get_a_hint() {
    let slips = [
        ("main.scn", "size: int", "size： int", "ASCII `:`", 5),
        ("main.scn", "\"张三\"", "“张三”", "ASCII `\"`", 4),
        ("main.scn", "owner = ", "owner ＝ ", "ASCII `=`", 10),
        ("main.scn", "first {", "first ｛", "ASCII `{`", 8),
        ("main.scn", "remark aside", "remark aside；", "ASCII `;`", 11),
        ("main.scn", "set owner", "set\u{3000}owner", "ordinary one", 10),
        ("suite.yaml", "name: test", "name： test", "ASCII `:`", 3),
        ("suite.yaml", "name: test", "name:\u{a0}test", "ordinary one", 3),
        ("suite.yaml", "name: test", "name: “test”", "ASCII `\"`", 2),
        ("suite.yaml", "1.10", "“1.10”", "ASCII `\"`", 3),
        ("suite.yaml", "Apache-2.0", "“Apache-2.0”", "ASCII `\"`", 7),
        ("suite.yaml", "\n  - zh", " [zh，en]", "ASCII `,`", 8),
        ("suite.yaml", "\n  - zh", " 【zh】", "ASCII `[`", 8),
    ];
    for (name, right, wrong, hint, line) in slips {
        let sandbox = clean();
        sandbox.replace(&format!("suite/{name}"), right, wrong);
        sandbox.refused("check suite", &[hint, &format!("{name}:{line}:")]);
    }
}

#[test]
fn a_forbidden_character_in_yaml_is_shown_at_its_line() {
    let sandbox = clean();
    sandbox.replace("suite/suite.yaml", "说明", "说\u{1}明");
    sandbox.refused("check suite", &["control characters", "suite.yaml:6:4"]);
}

#[test]
fn what_yaml_would_take_for_a_number_a_flag_or_null_stays_as_typed() {
    let sandbox = clean();
    sandbox.replace("suite/suite.yaml", "- zh", "- no\ntitle: 0x10\nsplit: null");
    let book = sandbox.ok("phrasebook en").stdout;
    sandbox.write("suite/templates/no.yaml", book);
    sandbox.replace("suite/main.scn", "  remark aside\n", "");
    sandbox.ok("build suite --out release");
    let (manifest, row) = (sandbox.json("release/manifest.json"), &sandbox.rows("release")[0]);
    assert_eq!([&manifest["version"], &manifest["title"], &manifest["split"]], ["1.10", "0x10", "null"]);
    assert_eq!([&row["id"], &row["instruction_language"], &row["family"]], ["first-no", "no", "null"]);
    sandbox.ok("verify release release/test.csv");
}

#[test]
fn a_copy_of_a_suite_is_renamed_rightly_whatever_its_settings_look_like() {
    let settings = [
        "languages:\n\t- zh\ndescription: >-\n\t中文\nname: \"old\" # kept\nedition: 1\nversion: 1\nlicence: MIT\n",
        "{name: 'old', edition: 1, version: 1, licence: MIT, languages: [zh]} # kept",
    ];
    for settings in settings {
        let sandbox = clean();
        sandbox.write("suite/suite.yaml", settings);
        sandbox.ok("new copy --from suite");
        assert_holds(&sandbox.ok("check copy").stderr, &["copy is sound"]);
        assert_holds(&sandbox.read("copy/suite.yaml"), &["# kept"]);
    }
}

#[test]
fn a_misnamed_file_is_pointed_out() {
    let sandbox = clean();
    sandbox.write("suite/more.scn.txt", "");
    sandbox.refused("check suite", &["more.scn.txt", "left out"]);
    sandbox.write("other/suite.yml", SETTINGS);
    sandbox.refused("check other", &["rename `suite.yml`"]);
}

#[cfg(unix)]
#[test]
fn a_link_cannot_make_a_loop_of_folders() {
    let sandbox = clean();
    std::os::unix::fs::symlink(".", sandbox.path("suite/templates/again")).unwrap();
    sandbox.refused("check suite", &["again", "reached twice"]);
}

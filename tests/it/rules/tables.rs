//! The shortcuts for long tables change no result: their index, and checking only the rows written.

use super::*;

/// Long enough to be indexed.
fn long_table() -> String {
    let rows: Vec<String> = (0..70).map(|n| format!("{{ id: \"k{n}\", n: {n} }}")).collect();
    format!(
        "record R {{ id: text, n: int }}\nstate {{ a: int = 0; t: table<R, id> = [{}]; b: int = 0 }}",
        rows.join(", ")
    )
}

#[test]
fn a_drawn_initial_state_reads_the_table_as_it_is_now() {
    for (table, lookup, b) in [
        ("reverse(t)", r#"t["k69"].n"#, 69),
        ("take(t, 66)", r#"(t["k69"] ?? t["k0"]).n"#, 0),
        ("drop(t, 2)", r#"t["k69"].n"#, 69),
        (r#"[{ id: r.id + "x", n: r.n } for r in t]"#, r#"if t has "k1" { 1 } else { t["k5x"].n }"#, 5),
    ] {
        let source = format!(
            "contract c {{ {}\ngenerate {{ initial {{ a: t[\"k69\"].n; t: {table}; b: {lookup} }}; 1: set a = any }} }}
             scenario s {{ family f; set a = 1 }}",
            long_table()
        );
        assert_eq!(generated(&suite(1, &source), 1)[0].0["initial_state"]["b"], b, "{table}");
    }
}

#[test]
fn a_lookup_is_right_when_its_key_or_operand_changes_the_table() {
    let declarations = long_table()
        + r#"
        fn flip() -> int { set t = reverse(t); return 100 }
        fn shrink() -> text { remove t "k0"; return "k69" }"#;
    for edition in EDITIONS {
        for (change, b) in [
            (r#"set t["k69"].n += flip()"#, 169),
            (r#"set t[shrink()].n += 1"#, 70),
            (r#"set a = t[shrink()].n; set t["k69"].n += a"#, 138),
            (r#"let old = t; set a = flip(); set t["k69"].n += old["k68"].n"#, 137),
        ] {
            let body = format!(r#"set a = t["k1"].n; {change}; set b = t["k69"].n"#);
            assert_eq!(answer(edition, &declarations, &body)["b"], b, "{change}");
        }
    }
}

#[test]
fn an_invariant_sees_every_row_that_could_break_it() {
    let below = "all r in t: r.n < 100";
    for (invariant, body) in [
        (below, r#"set t["k9"].n = 100; remove t "k0""#),
        (below, r#"remove t "k0"; set t["k9"].n = 100; remove t "k20"; remove t "k1""#),
        (below, r#"add t { id: "new", n: 100 }; remove t "k5""#),
        (below, r#"set t["k9"].n = 100; set t = reverse(t)"#),
        (below, r#"for r in take(t, 20) { set t[r.id].n += 81 }"#),
        ("all r in t: r.n + a < 100", "set a = 31"),
        ("all r in t: r.n < len(t)", r#"remove t "k0""#),
        ("all r in t: r.n < size()", r#"remove t "k0""#),
        ("all r in [x for x in t where x.n > 100 - a]: r.n > 100", "set a = 32"),
        ("all r in t: r.n == 0 or any x in t: x.n == r.n - 1", r#"remove t "k5""#),
        ("all x in t: all y in t: x.n != 3 or y.n < 100", r#"set t["k9"].n = 100"#),
        ("all x in t: all y in t: y.n != 3 or x.n < 100", r#"set t["k9"].n = 100"#),
    ] {
        let declarations =
            format!("{}\nfn size() -> int = len(t)\ninvariant sound = {invariant}", long_table());
        assert_refused(1, &declarations, body, &["the invariant `sound` does not hold, in step 1"]);
    }
}

//! Servers that limit, stall, break and refuse.

use std::time::Duration;

use super::mock::{Answer, Mock, completion, fails, http, ok, right, stalls};
use super::{Bench, OUT, ROWS};
use crate::support::{assert_holds, text};

#[test]
fn no_call_comes_sooner_than_retry_after() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| match (call.place, call.earlier) {
        (0, 0) => fails(429, &["Retry-After: 1"], "slow down"),
        (1, 0) => fails(
            503,
            &["Date: Tue, 01 Jan 2030 00:00:00 GMT", "Retry-After: Tue, 01 Jan 2030 00:00:01 GMT"],
            "",
        ),
        _ => right(call),
    });
    // With no retry, it is the next row that must wait.
    bench.run(&mock, "--concurrency 1 --retries 0").with_status(0);
    let calls = mock.calls();
    assert!(calls[..3].windows(2).all(|pair| pair[1].at - pair[0].at >= Duration::from_secs(1)));
    assert_eq!(bench.record(0)["error"], "HTTP 429: slow down");
}

#[test]
fn passing_faults_are_retried() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| {
        let body = completion("half".into(), "stop");
        let whole = http(200, &[], &body);
        match call.place {
            _ if call.earlier == 2 => right(call),
            0 => fails(429, &["Retry-After: 0"], "slow down"),
            1 => fails(500, &[], "oops"),
            2 => Answer::Bytes(http(502, &["Retry-After: soon"], b"<html>\xff")),
            3 => Answer::Bytes(Vec::new()),
            4 => Answer::Bytes(whole[..whole.len() - 9].into()),
            5 => Answer::Bytes(format!("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{}", &body[..40]).into()),
            6 => Answer::Bytes("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nff\r\n{\"cho".into()),
            7 => ok(r#"{"error": {"code": 503, "message": "overloaded"}}"#),
            8 => ok(completion("half".into(), "error")),
            _ => right(call),
        }
    });
    bench.run(&mock, "").with_status(0);
    assert_eq!(mock.calls().len(), ROWS + 2 * 9);
    assert_eq!(bench.score()["passed"], ROWS);
}

#[test]
fn a_stall_ends_at_the_timeout() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| match (call.place, call.earlier) {
        (0, _) => stalls(),
        (1, 0) => Answer::Stall("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{".into()),
        _ => right(call),
    });
    bench.run(&mock, "--timeout 2 --retries 1").with_status(0);
    assert_eq!(bench.record(0)["error"], "a timeout after 2 s");
    assert_eq!(bench.record(1)["response"], bench.rows[1]["expected_state"].to_string());
}

#[test]
fn a_call_that_keeps_failing_is_recorded() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| match call.place {
        0 => fails(500, &[], &"long\n".repeat(9_000)),
        1 => fails(400, &[], "too many tokens"),
        2 => ok("<html>sign in</html>"),
        _ => right(call),
    });
    let output = bench.run(&mock, "--retries 2").with_status(0);
    assert_holds(&output.stderr, &["33 of 36 rows answered, 3 failed calls"]);
    assert_eq!(mock.places()[..6], [0, 0, 0, 1, 2, 3]);
    assert!(text(&bench.record(0)["error"]).len() < 500 && bench.record(0).get("response").is_none());
    assert_eq!(bench.record(1)["error"], "HTTP 400: too many tokens");
    assert_holds(text(&bench.record(2)["error"]), &["no chat completion", "sign in"]);
    assert_eq!(bench.score()["verdicts"]["error"], 3);
}

#[test]
fn a_fault_that_every_call_would_meet_stops_the_run() {
    let bench = Bench::new();
    for (status, header, body, hint) in [
        (401, "A: b", "who are you", "no key was sent"),
        (404, "A: b", "no such model", "usually ends in `/v1`"),
        (429, "A: b", r#"{"error":{"code":"insufficient_quota"}}"#, "out of credit"),
        (429, "Retry-After: 86400", "daily limit", "a wait of 86400 s"),
    ] {
        let mock = bench.serve(move |_, _| Answer::Bytes(http(status, &[header], body)));
        let output = bench.run(&mock, "--concurrency 2").with_status(1);
        assert_holds(&output.stderr, &[&mock.url, &format!("HTTP {status}"), body, hint]);
        assert!(mock.calls().len() <= 2 && bench.files_out().is_empty());
    }
}

#[test]
fn a_server_that_goes_away_stops_the_run_and_is_not_held_against_the_model() {
    let bench = Bench::new();
    let mock = Mock::for_connections(5, bench.rows.clone(), |call, _| right(call));
    for _ in 0..2 {
        let output = bench.run(&mock, "--concurrency 1").with_status(1);
        assert_holds(&output.stderr, &["cannot reach", "stopped early: 5 of 36 rows answered, 0 failed"]);
        assert_eq!(bench.sandbox.jsonl(OUT).len(), 5);
    }
}

#[test]
fn calls_under_way_are_stored_when_the_run_stops() {
    let bench = Bench::new();
    let mock = bench.serve(|call, log| {
        log.wait_for(2);
        if call.place == 0 { right(call) } else { fails(401, &[], "expired") }
    });
    bench.run(&mock, "--concurrency 2").with_status(1);
    assert_eq!(bench.sandbox.jsonl(OUT), [bench.record(0)]);
}

#[test]
fn rejections_from_the_start_stop_the_run_yet_cannot_bar_later_rows() {
    let bench = Bench::new();
    let mock =
        bench.serve(|call, _| if call.place < 10 { fails(400, &[], "unsupported") } else { right(call) });
    let output = bench.run(&mock, "--concurrency 1").with_status(1);
    assert_holds(&output.stderr, &["8 calls failed", "HTTP 400: unsupported", "--no-temperature"]);
    assert_eq!(mock.calls().len(), 8);
    assert_holds(
        &bench.run(&mock, "--concurrency 1").with_status(0).stderr,
        &["26 of 36", "10 failed calls"],
    );
}

#[test]
fn a_long_stretch_of_failures_stops_the_run() {
    let bench = Bench::new();
    bench.sandbox.ok("generate patch-contracts --count 20 --seed 1 --out release");
    let mock = bench.serve(|_, _| fails(503, &[], "down"));
    assert_holds(
        &bench.run(&mock, "--concurrency 1 --retries 0").with_status(1).stderr,
        &["50 calls failed"],
    );
    assert_eq!(mock.calls().len(), 50);
}

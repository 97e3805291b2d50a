//! The key goes to the named server, and nowhere else.

use super::mock::{Answer, fails, http, ok, right, says};
use super::{Bench, OUT, ROWS};
use crate::support::{Output, assert_holds};

const KEY: &str = "sk-test/0123456789abcdef";
const TELLTALE: &str = "0123456789";

#[test]
fn the_key_is_sent_and_never_written() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| match call.place {
        0 => fails(400, &[], &format!("bad {KEY}")),
        1 => Answer::Bytes(http(500, &[], format!(r#"{{"sent": "{}"}}"#, KEY.replace('0', "\\u0030")))),
        2 => fails(400, &[], &format!("{}{KEY}", "x".repeat(380))),
        3 => says(&format!("you sent {KEY}")),
        4 => Answer::Bytes(format!("{KEY}\r\n\r\n").into()),
        35 => fails(401, &[], &format!("{KEY} has expired")),
        _ => right(call),
    });
    let flags = format!(r#"--concurrency 1 --extra-body {{"token":"{KEY}"}}"#);
    // The second run must know its own settings, though the key in them was masked.
    for _ in 0..2 {
        let output = Output::of(bench.command(&mock, &flags).env("OPENAI_API_KEY", format!("{KEY}\n")));
        assert_holds(&output.stderr, &["[redacted] has expired"]);
        assert!(!(output.stdout + &output.stderr + &bench.sandbox.read(OUT)).contains(TELLTALE));
    }
    assert!(mock.calls().iter().all(|call| call.headers["authorization"] == format!("Bearer {KEY}")));
    assert_eq!(bench.record(1)["error"], r#"HTTP 500: {"sent":"[redacted]"}"#);
    assert_eq!(bench.record(3)["response"], "you sent [redacted]");
}

#[test]
fn another_variable_can_hold_the_key() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| right(call));
    let mistaken = bench.run(&mock, &format!("--api-key-env {KEY}")).with_status(1);
    let curly = Output::of(bench.command(&mock, "").env("OPENAI_API_KEY", format!("“{KEY}”"))).with_status(1);
    assert!(mistaken.stderr.contains("unset or empty") && curly.stderr.contains("cannot carry"));
    assert!(!(mistaken.stderr + &curly.stderr).contains(TELLTALE) && mock.calls().is_empty());
    // This placeholder is also a value in the answers, which must stay as they are.
    Output::of(bench.command(&mock, "--api-key-env MINE").env("MINE", "sms").env("OPENAI_API_KEY", KEY))
        .with_status(0);
    assert_eq!(mock.calls()[0].headers["authorization"], "Bearer sms");
    assert_eq!(bench.score()["passed"], ROWS);
}

#[test]
fn a_secret_in_the_url_is_never_repeated() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| fails(404, &[], &call.target));
    let run =
        |url: String| Output::of(&mut bench.bare(&format!("release --base-url {url} --model m --out {OUT}")));
    let userinfo = run(mock.url.replace("//", &format!("//me:{TELLTALE}@"))).with_status(2);
    assert!(userinfo.stderr.contains("user name or password") && mock.calls().is_empty());
    let query = run(format!("{}?key={KEY}", mock.url)).with_status(1);
    assert_holds(&query.stderr, &["/v1/chat/completions?key=[redacted]"]);
    assert!(!(userinfo.stderr + &query.stderr).contains(TELLTALE));
}

#[test]
fn a_redirect_is_not_followed() {
    let bench = Bench::new();
    let elsewhere = bench.serve(|call, _| right(call));
    for status in [302, 307] {
        let location = format!("Location: {}/chat/completions", elsewhere.url);
        let mock = bench.serve(move |_, _| fails(status, &[&location], ""));
        let output = Output::of(bench.command(&mock, "").env("OPENAI_API_KEY", KEY)).with_status(1);
        assert_holds(&output.stderr, &["redirects are not followed", &elsewhere.url]);
    }
    assert!(elsewhere.calls().is_empty());
}

#[test]
fn loopback_goes_through_no_proxy() {
    let bench = Bench::new();
    let (mock, proxy) = (bench.serve(|call, _| right(call)), bench.serve(|_, _| fails(502, &[], "")));
    let mut command = bench.command(&mock, "");
    for name in ["ALL_PROXY", "HTTP_PROXY", "http_proxy", "HTTPS_PROXY"] {
        command.env(name, proxy.url.trim_end_matches("/v1"));
    }
    Output::of(&mut command).with_status(0);
    assert_eq!((mock.calls().len(), proxy.calls().len()), (ROWS, 0));
}

#[test]
fn headers_come_from_the_environment_and_are_never_written() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| match call.place {
        0 => fails(400, &[], &format!("bad {KEY}")),
        1 => says("you sent t0123456789"),
        2 => ok(format!(r#"{{"choices": [{{"message": {{"tool_calls": [{{"id": "{KEY}"}}]}}}}]}}"#)),
        35 => fails(401, &[], &format!("{KEY} has expired")),
        _ => right(call),
    });
    let mut command = bench.command(&mock, "--header-env api-key=AZURE --header-env Authorization=LOGIN");
    let output = Output::of(command.envs([
        ("AZURE", KEY),
        ("LOGIN", "Basic t0123456789"),
        ("OPENAI_API_KEY", "other"),
    ]));
    assert_holds(&output.stderr, &["[redacted] has expired", "check the key"]);
    assert!(!(output.stdout + &output.stderr + &bench.sandbox.read(OUT)).contains(TELLTALE));
    for call in mock.calls() {
        assert_eq!([&call.headers["api-key"], &call.headers["authorization"]], [KEY, "Basic t0123456789"]);
    }
}

#[test]
fn a_server_with_its_own_key_header_gets_the_default_key_only_on_request() {
    for (flags, bearer) in [("", None), ("--api-key-env OPENAI_API_KEY", Some("Bearer other"))] {
        let bench = Bench::new();
        let mock = bench.serve(|call, _| right(call));
        let mut command = bench.command(&mock, &format!("--header-env api-key=AZURE {flags}"));
        Output::of(command.envs([("AZURE", KEY), ("OPENAI_API_KEY", "other")])).with_status(0);
        assert_eq!(mock.calls()[0].headers.get("authorization").map(String::as_str), bearer);
    }
}

#[test]
fn a_header_that_cannot_be_sent_is_refused_and_not_repeated() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| right(call));
    for (argument, status, message) in [
        (format!("api-key:{KEY}"), 2, "as in `--header-env api-key="),
        (format!("{TELLTALE}=="), 2, "as in `--header-env api-key="),
        (format!("api-key={KEY}"), 1, "for `api-key` is unset or empty"),
        ("api-key=TORN".into(), 1, "cannot carry"),
        ("Content-Length=TORN".into(), 2, "cannot set `content-length`"),
        ("a=TORN --header-env A=TORN".into(), 2, "twice"),
    ] {
        let mut command = bench.command(&mock, &format!("--header-env {argument}"));
        let told = Output::of(command.env("TORN", format!("{KEY}\r\nx: y"))).with_status(status).stderr;
        assert!(told.contains(message) && !told.contains(TELLTALE), "{told}");
    }
    assert!(mock.calls().is_empty());
}

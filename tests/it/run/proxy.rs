//! Each proxy here plays the server behind it too, so `model.test` is never looked up or connected to.
//! The choice of a direct connection is tested beside the code.

use std::io;

use super::mock::{Mock, Stream, right};
use super::{Bench, OUT, ROWS};
use crate::support::{Output, assert_holds};

/// `me:s3cret/word`, in Base64.
const LOGIN: &str = "Proxy-Authorization: Basic bWU6czNjcmV0L3dvcmQ=";

fn take(stream: &mut dyn Stream, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes).map(|()| bytes)
}

/// Accepts a `CONNECT` whose head holds each of these.
fn tunnel(mut stream: Box<dyn Stream>, wanted: &[&str]) -> io::Result<Box<dyn Stream>> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        head.push(take(&mut stream, 1)?[0].into());
    }
    if !wanted.iter().all(|part| head.contains(part)) {
        stream.write_all(b"HTTP/1.1 407 X\r\n\r\n")?;
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    stream.write_all(b"HTTP/1.1 200 X\r\n\r\n").map(|()| stream)
}

fn socks5(mut stream: Box<dyn Stream>) -> io::Result<Box<dyn Stream>> {
    let methods = take(&mut stream, 2)?[1];
    take(&mut stream, methods.into())?;
    stream.write_all(&[5, 0])?;
    assert_eq!(take(&mut stream, 17)?, b"\x05\x01\x00\x03\x0amodel.test\x00\x50");
    stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).map(|()| stream)
}

fn address(proxy: &Mock) -> &str {
    proxy.url.trim_start_matches("http://").trim_end_matches("/v1")
}

impl Bench {
    fn proxy(
        &self,
        greet: impl Fn(Box<dyn Stream>) -> io::Result<Box<dyn Stream>> + Send + Sync + 'static,
    ) -> Mock {
        Mock::behind(greet, self.rows.clone(), |call, _| right(call))
    }

    fn run_through(&self, scheme: &str, variables: &[(&str, &str)]) -> Output {
        let _ = std::fs::remove_file(self.sandbox.path(OUT));
        let mut command =
            self.bare(&format!("release --base-url {scheme}://model.test/v1 --model m --out {OUT}"));
        Output::of(command.envs(variables.iter().copied()))
    }
}

#[test]
fn the_proxy_of_the_scheme_comes_first() {
    let bench = Bench::new();
    let identity = bench.identity_for("DNS:model.test");
    let plain = bench.proxy(|stream| tunnel(stream, &["CONNECT model.test:80 "]));
    let secure =
        bench.proxy(move |stream| Ok(identity.secure(tunnel(stream, &["CONNECT model.test:443 "])?)));
    let socks = bench.proxy(socks5);
    let fallback = format!("socks5h://{}", address(&socks));
    let variables = [
        ("ALL_PROXY", &*fallback),
        ("NO_PROXY", "api.model.test, odel.test"),
        ("SSL_CERT_FILE", "ca.pem"),
        ("http_proxy", address(&plain)),
        ("HTTPS_PROXY", address(&secure)),
    ];
    let calls = || [&plain, &secure, &socks].map(|proxy| proxy.calls().len());
    bench.run_through("http", &variables).with_status(0);
    assert_eq!(calls(), [ROWS, 0, 0]);
    bench.run_through("https", &variables).with_status(0);
    assert_eq!(calls(), [ROWS, ROWS, 0]);
    bench.run_through("http", &variables[..3]).with_status(0);
    assert_eq!(calls(), [ROWS; 3]);
    assert_eq!(bench.score()["passed"], ROWS);
}

#[test]
fn a_proxy_that_fails_is_named_and_its_password_is_not() {
    let bench = Bench::new();
    let proxy = bench.proxy(|stream| tunnel(stream, &[LOGIN]));
    let at = address(&proxy);
    for (value, parts) in [
        (format!("http://me:s3cret@{at}"), ["through the proxy in `all_proxy`", "user name and password"]),
        (format!("socks6://me:s3cret@{at}"), ["`all_proxy` is not the address", "socks5h://"]),
        (format!("http://me:s3cret@{at}99999"), ["`all_proxy` is not the address", "NO_PROXY"]),
    ] {
        let told = bench.run_through("http", &[("all_proxy", &value)]).with_status(1).stderr;
        assert_holds(&told, &parts);
        assert!(!told.contains("s3cret") && proxy.calls().is_empty());
    }
    bench.run_through("http", &[("all_proxy", &format!("http://me:s3cret%2Fword@{at}"))]).with_status(0);
}

//! A server whose certificate comes from a private authority. `openssl` makes them, as a user would.

use std::process::Command;
use std::sync::Arc;

use rustls::crypto::ring;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use super::mock::{Answer, Mock, Stream, right};
use super::{Bench, OUT, ROWS};
use crate::support::{Output, assert_holds};

const SIGNED: &str = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE";
const FOR_LOOPBACK: &str = "-addext subjectAltName=IP:127.0.0.1";

pub struct Identity(Arc<ServerConfig>);

impl Identity {
    pub fn secure(&self, stream: Box<dyn Stream>) -> Box<dyn Stream> {
        Box::new(StreamOwned::new(ServerConnection::new(self.0.clone()).unwrap(), stream))
    }
}

impl Bench {
    /// Writes `NAME.pem` and `NAME.key`.
    fn certify(&self, name: &str, flags: &str) -> Identity {
        let arguments = format!(
            "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN={name} \
             -keyout {name}.key -out {name}.pem {flags}"
        );
        let mut openssl = Command::new("openssl");
        Output::of(openssl.args(arguments.split_whitespace()).current_dir(self.sandbox.path("")))
            .with_status(0);
        let certificate = CertificateDer::from_pem_file(self.sandbox.path(&format!("{name}.pem"))).unwrap();
        let key = PrivateKeyDer::from_pem_file(self.sandbox.path(&format!("{name}.key"))).unwrap();
        #[allow(deprecated, reason = "the client has this provider too")]
        let builder = ServerConfig::builder_with_provider(Arc::new(ring::default_provider()));
        let config = builder
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![certificate], key);
        Identity(Arc::new(config.unwrap()))
    }

    /// A server's identity from a new authority, whose certificate is `ca.pem`.
    pub(super) fn identity_for(&self, subject: &str) -> Identity {
        self.certify("ca", "");
        self.certify("server", &format!("{SIGNED} -addext subjectAltName={subject}"))
    }

    fn serve_as(&self, identity: Identity) -> Mock {
        let mut mock =
            Mock::behind(move |stream| Ok(identity.secure(stream)), self.rows.clone(), |call, _| right(call));
        mock.url = mock.url.replace("http:", "https:");
        mock
    }
}

#[test]
fn a_private_authority_is_trusted_by_flag_or_variable() {
    let bench = Bench::new();
    let mock = bench.serve_as(bench.identity_for("IP:127.0.0.1"));
    bench.certify("other", "");
    let files = ["other.pem", "other.key", "ca.pem"].map(|name| bench.sandbox.read(name));
    bench.sandbox.write("bundle.pem", format!("\u{feff}{}", files.join("A comment\n").replace('\n', "\r\n")));
    bench.sandbox.write("ca.der", CertificateDer::from_pem_slice(files[2].as_bytes()).unwrap());
    for (flags, variable) in [
        ("", "bundle.pem"),
        ("--ca-cert ca.pem", "other.pem"),
        ("--ca-cert other.pem", "ca.pem"),
        ("--ca-cert ca.der", ""),
    ] {
        Output::of(bench.command(&mock, flags).env("SSL_CERT_FILE", variable)).with_status(0);
        assert_eq!(bench.score()["passed"], ROWS);
        std::fs::remove_file(bench.sandbox.path(OUT)).unwrap();
    }
}

#[test]
fn a_certificate_that_is_refused_gets_the_hint_that_fits() {
    let bench = Bench::new();
    let refused = |mock: Mock, flags: &str, parts: &[&str]| {
        let told = bench.run(&mock, flags).with_status(1).stderr;
        assert_holds(&told, parts);
        assert!(mock.calls().is_empty() && bench.files_out().is_empty() && !told.contains("is running"));
    };
    let untrusted = ["certificate is not trusted", "`--ca-cert`", "`SSL_CERT_FILE`"];
    refused(bench.serve_as(bench.identity_for("IP:127.0.0.1")), "", &untrusted);
    bench.certify("other", "");
    refused(bench.serve_as(bench.identity_for("IP:127.0.0.1")), "--ca-cert other.pem", &untrusted);
    let misnamed = bench.serve_as(bench.identity_for("DNS:model.test"));
    refused(misnamed, "--ca-cert ca.pem", &["model.test", "use a name that the certificate lists"]);
    let own_authority = bench.certify("own", &format!("{FOR_LOOPBACK} -addext basicConstraints=CA:TRUE"));
    refused(bench.serve_as(own_authority), "--ca-cert own.pem", &["basicConstraints=CA:FALSE"]);
    let mended = bench.certify("own", &format!("{FOR_LOOPBACK} -addext basicConstraints=CA:FALSE"));
    bench.run(&bench.serve_as(mended), "--ca-cert own.pem").with_status(0);
}

#[test]
fn a_server_without_tls_is_named_as_such() {
    let bench = Bench::new();
    let answer_at_once = |mut stream: Box<dyn Stream>| {
        stream.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n")?;
        Ok(stream)
    };
    let mut mock = Mock::behind(answer_at_once, Vec::new(), |_, _| Answer::Stall(Vec::new()));
    mock.url = mock.url.replace("http:", "https:");
    assert_holds(&bench.run(&mock, "").with_status(1).stderr, &["try `http://`"]);
}

#[test]
fn an_unusable_file_of_authorities_is_refused_where_it_is_needed() {
    let bench = Bench::new();
    let mock = bench.serve_as(bench.identity_for("IP:127.0.0.1"));
    bench
        .sandbox
        .write("torn.pem", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n-----BEGIN X");
    for (file, problem) in [
        ("absent.pem", "cannot read"),
        ("release", "cannot read"),
        ("ca.key", "holds no certificate"),
        ("torn.pem", "holds no certificate"),
    ] {
        let by_flag = bench.run(&mock, &format!("--ca-cert {file}")).with_status(1);
        assert_holds(&by_flag.stderr, &[file, problem, "`--ca-cert` must name"]);
        let by_variable = Output::of(bench.command(&mock, "").env("SSL_CERT_FILE", file)).with_status(1);
        assert_holds(&by_variable.stderr, &[file, problem, "`SSL_CERT_FILE` must name"]);
    }
    let plain = bench.serve(|call, _| right(call));
    Output::of(bench.command(&plain, "").env("SSL_CERT_FILE", "absent.pem")).with_status(0);
}

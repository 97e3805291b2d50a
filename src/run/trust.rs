//! The certificate authorities that are trusted, and what to do about a certificate that is not.

use std::fs;
use std::path::{Path, PathBuf};

use rustls::crypto::CryptoProvider;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{CertificateError, RootCertStore};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::diagnostic::Diagnostic;

const VARIABLE: &str = "SSL_CERT_FILE";

/// Mozilla's roots, with those of `--ca-cert` and `SSL_CERT_FILE` added.
#[expect(clippy::disallowed_methods, reason = "`SSL_CERT_FILE` names further authorities")]
pub fn configure(ca_cert: Option<&Path>, uses_tls: bool) -> Result<TlsConfig, Diagnostic> {
    // A stale variable must not stop a run that has no use for it.
    let in_variable =
        std::env::var_os(VARIABLE).filter(|path| uses_tls && !path.is_empty()).map(PathBuf::from);
    let mut roots = Vec::new();
    for (path, named_by) in [(ca_cert, "--ca-cert"), (in_variable.as_deref(), VARIABLE)] {
        if let Some(path) = path {
            roots.extend(read_authorities(path, named_by)?);
        }
    }
    roots.extend(webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter().map(|root| Certificate::from_der(root)));
    let config = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(provider().into())
        .root_certs(RootCerts::new_with_certs(&roots));
    Ok(config.build())
}

#[cfg(feature = "aws-lc")]
fn provider() -> CryptoProvider {
    rustls::crypto::aws_lc_rs::default_provider()
}

#[cfg(not(feature = "aws-lc"))]
#[allow(deprecated, reason = "it lacks post-quantum key exchange, which the feature `aws-lc` brings")]
fn provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

#[expect(clippy::disallowed_methods, reason = "it reads the certificates that the user names")]
fn read_authorities(path: &Path, named_by: &str) -> Result<Vec<Certificate<'static>>, Diagnostic> {
    let hint = format!("`{named_by}` must name a PEM file with the certificate of an authority");
    let bytes = fs::read(path).map_err(|error| Diagnostic::io("read", path, &error).hint(&hint))?;
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    // The whole file may also be one certificate in DER. A system's bundle may hold a few that are unusable.
    let found = CertificateDer::pem_slice_iter(text).flatten().chain([CertificateDer::from(bytes.clone())]);
    let usable = found.filter(|found| RootCertStore::empty().add(found.clone()).is_ok());
    let roots: Vec<_> = usable.map(|root| Certificate::from_der(&root).to_owned()).collect();
    if roots.is_empty() {
        return Err(Diagnostic::new(format!("`{}` holds no certificate", path.display())).hint(hint));
    }
    Ok(roots)
}

/// What went wrong and the hint, if TLS is what failed.
pub fn explain(error: &ureq::Error) -> Option<(String, &'static str)> {
    use CertificateError::{
        BadSignature, Expired, ExpiredContext, NotValidForName, NotValidForNameContext, NotValidYet,
        NotValidYetContext, UnknownIssuer,
    };
    let error = match error {
        ureq::Error::Rustls(error) => error,
        ureq::Error::Io(error) => error.get_ref()?.downcast_ref::<rustls::Error>()?,
        _ => return None,
    };
    let hint = match error {
        rustls::Error::InvalidCertificate(UnknownIssuer | BadSignature) => {
            let hint =
                "give the certificate of the authority that signed it with `--ca-cert` or `SSL_CERT_FILE`";
            return Some(("its certificate is not trusted".into(), hint));
        }
        rustls::Error::InvalidCertificate(NotValidForName | NotValidForNameContext { .. }) => {
            "in `--base-url`, use a name that the certificate lists as a subject alternative name"
        }
        rustls::Error::InvalidCertificate(
            Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. },
        ) => "renew the server's certificate, or correct this computer's clock",
        // What `openssl req -x509` makes by default. rustls has no variant of its own for it.
        rustls::Error::InvalidCertificate(fault) if format!("{fault:?}").contains("CaUsedAsEndEntity") => {
            let hint = "make the server's certificate with `basicConstraints=CA:FALSE`, and give it, or its \
                        authority's, with `--ca-cert` or `SSL_CERT_FILE`";
            return Some((
                "its certificate is not trusted, since it is marked as an authority's".into(),
                hint,
            ));
        }
        rustls::Error::InvalidCertificate(_) => {
            "the server needs a version 3 certificate that lists its name as a subject alternative name"
        }
        rustls::Error::InvalidMessage(_) => "the server may not speak TLS; try `http://` in `--base-url`",
        rustls::Error::DecryptError => return None,
        _ => "the server must offer TLS 1.2 or 1.3, and ask for no client certificate",
    };
    Some((error.to_string(), hint))
}

#[cfg(test)]
mod tests {
    use webpki_root_certs::TLS_SERVER_ROOT_CERTS;

    use super::*;

    #[test]
    #[expect(clippy::disallowed_methods, reason = "it writes a certificate to read back")]
    fn an_authority_is_added_to_the_built_in_ones() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, &TLS_SERVER_ROOT_CERTS[0]).unwrap();
        let config = configure(Some(file.path()), false).unwrap();
        let RootCerts::Specific(roots) = config.root_certs() else { panic!("the file was ignored") };
        assert_eq!(roots.len(), TLS_SERVER_ROOT_CERTS.len() + 1);
    }
}

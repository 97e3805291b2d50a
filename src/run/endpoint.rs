//! The address that calls go to. No message repeats what was typed, which may hold a password.

use std::net::IpAddr;

use ureq::http::Uri;

use crate::diagnostic::Diagnostic;

const PATH: &str = "/chat/completions";

pub struct Endpoint {
    pub uri: Uri,
    /// The address for messages. It lacks the query, which may hold a key.
    pub shown: String,
}

impl Endpoint {
    pub fn parse(base_url: &str) -> Result<Endpoint, Diagnostic> {
        let malformed = || {
            Diagnostic::new("`--base-url` is not an http or https URL")
                .hint("write it as in `http://127.0.0.1:8080/v1`")
        };
        let base_url = base_url.trim();
        let (address, query) = base_url.split_at(base_url.find('?').unwrap_or(base_url.len()));
        // A password with `/`, `?` or `#` in it would pass for a host and a path.
        let holds_userinfo = |uri: &Uri| uri.authority().is_some_and(|found| found.as_str().contains('@'));
        let shown = format!("{}{PATH}", address.trim_end_matches('/').trim_end_matches(PATH));
        let uri = format!("{shown}{query}").parse::<Uri>().ok().filter(|uri| {
            !base_url.contains('#') && !holds_userinfo(uri) && !address.ends_with("//") && is_web_address(uri)
        });
        match uri {
            Some(uri) => Ok(Endpoint { uri, shown }),
            None if base_url.contains('@') => {
                Err(Diagnostic::new("`--base-url` holds a user name or password")
                    .hint("remove it, and put the key in the variable that `--api-key-env` names"))
            }
            None => Err(malformed()),
        }
    }

    /// In lower case, without the brackets of an IPv6 address or a last dot.
    pub fn host(&self) -> String {
        self.uri.host().unwrap_or_default().trim_matches(['[', ']', '.']).to_ascii_lowercase()
    }

    pub fn is_https(&self) -> bool {
        self.uri.scheme_str() == Some("https")
    }

    pub fn is_loopback(&self) -> bool {
        let host = self.host();
        match host.parse::<IpAddr>() {
            Ok(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
            Err(_) => host == "localhost" || host.ends_with(".localhost"),
        }
    }

    /// Whether others on the network could read a request.
    pub fn is_exposed(&self) -> bool {
        !self.is_https() && !self.is_loopback()
    }

    /// The values in the query, which is where some gateways take their key.
    pub fn query_values(&self) -> impl Iterator<Item = &str> {
        self.uri.query().unwrap_or_default().split('&').filter_map(|pair| Some(pair.split_once('=')?.1))
    }
}

fn is_web_address(uri: &Uri) -> bool {
    let (Some("http" | "https"), Some(authority)) = (uri.scheme_str(), uri.authority()) else { return false };
    !authority.host().is_empty() && (authority.port_u16().is_some() || authority.host() == authority.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_path_is_added_once_and_before_the_query() {
        for base in ["http://h/v1", "http://h/v1/", " http://h/v1/chat/completions/ "] {
            assert_eq!(Endpoint::parse(base).unwrap().uri, "http://h/v1/chat/completions");
        }
        let endpoint = Endpoint::parse("https://h/v1?version=2").unwrap();
        assert_eq!(endpoint.uri, "https://h/v1/chat/completions?version=2");
        assert_eq!(endpoint.shown, "https://h/v1/chat/completions");
    }

    #[test]
    fn other_addresses_are_refused() {
        for base in ["", "h:80/v1", "ftp://h", "http://", "http://h:99999", "http://h/v 1", "http://h/#v1"] {
            assert!(Endpoint::parse(base).err().unwrap().message.contains("not an http"), "{base}");
        }
        for base in ["http://u:p@h/v1", "http://k@h", "http://u:p/q@h/v1", "u:p@h"] {
            assert!(Endpoint::parse(base).err().unwrap().message.contains("password"), "{base}");
        }
    }

    #[test]
    fn loopback_is_known_in_each_spelling() {
        let is_loopback = |host| Endpoint::parse(&format!("http://{host}:1")).unwrap().is_loopback();
        assert!(
            ["127.0.0.1", "127.8.0.1", "[::1]", "0.0.0.0", "LOCALHOST", "a.localhost"].map(is_loopback)
                == [true; 6]
        );
        assert!(["localhost.example", "127.0.0.1.example", "192.0.2.1"].map(is_loopback) == [false; 3]);
    }
}

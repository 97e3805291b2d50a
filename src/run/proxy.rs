//! The proxy that the environment names for an address, chosen as curl chooses it.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::Proxy;

use super::endpoint::Endpoint;
use crate::diagnostic::Diagnostic;

pub struct Route {
    pub proxy: Proxy,
    /// Messages name this, since its value may hold a password.
    pub variable: String,
}

/// `None` is a direct connection. `environment` gives an empty text for a variable that is unset.
pub fn choose(
    endpoint: &Endpoint,
    environment: &dyn Fn(&str) -> String,
) -> Result<Option<Route>, Diagnostic> {
    let in_either_case = |name: &str| {
        let spellings = [name.to_string(), name.to_uppercase()].into_iter();
        spellings.map(|name| (environment(&name), name)).find(|(value, _)| !value.is_empty())
    };
    let is_exempt = in_either_case("no_proxy").is_some_and(|(list, _)| covers(&list, &endpoint.host()));
    let by_scheme = if endpoint.is_https() { "https_proxy" } else { "http_proxy" };
    let chosen = in_either_case(by_scheme).or_else(|| in_either_case("all_proxy"));
    let Some((address, variable)) = chosen.filter(|_| !is_exempt && !endpoint.is_loopback()) else {
        return Ok(None);
    };
    match Proxy::new(&address).ok().filter(|proxy| has_host_and_port(proxy.uri())) {
        Some(proxy) => Ok(Some(Route { proxy, variable })),
        // To go direct instead would send the prompts by a way that the user did not choose.
        None => Err(Diagnostic::new(format!("`{variable}` is not the address of an HTTP or SOCKS proxy")).hint(
            "write it as in `http://HOST:3128` or `socks5h://HOST:1080`, or list the server in `NO_PROXY`",
        )),
    }
}

/// The port may be left out, but one that is written must be a port.
fn has_host_and_port(uri: &ureq::http::Uri) -> bool {
    uri.authority().is_some_and(|found| {
        !found.host().is_empty() && (found.port_u16().is_some() || found.as_str().ends_with(found.host()))
    })
}

fn covers(no_proxy: &str, host: &str) -> bool {
    let list = no_proxy.to_ascii_lowercase();
    let mut entries = list.split(|c: char| c == ',' || c.is_whitespace()).filter(|entry| !entry.is_empty());
    entries.any(|entry| match (entry.strip_suffix('*'), host.parse::<IpAddr>()) {
        (Some(prefix), _) => host.starts_with(prefix),
        (None, Ok(address)) => covers_address(entry, address),
        (None, Err(_)) => covers_name(entry, host),
    })
}

fn covers_address(entry: &str, address: IpAddr) -> bool {
    let entry = entry.replace(['[', ']'], "");
    entry.parse() == Ok(address) || entry.parse::<IpNet>().is_ok_and(|range| range.contains(&address))
}

fn covers_name(entry: &str, host: &str) -> bool {
    let domain = entry.trim_start_matches('*').trim_matches('.');
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The variable that is used, or "direct".
    fn chosen(url: &str, variables: &[(&str, &str)]) -> String {
        let environment = |name: &str| {
            variables.iter().find(|(other, _)| *other == name).map_or("", |(_, value)| value).to_string()
        };
        let route = choose(&Endpoint::parse(url).unwrap(), &environment).unwrap();
        route.map_or("direct".into(), |route| route.variable)
    }

    #[test]
    fn the_scheme_comes_before_all_proxy_and_lower_case_before_upper() {
        let names = ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY", "http_proxy", "HTTP_PROXY"];
        let set = names.map(|name| (name, "p.test:3128"));
        for first in 0..4 {
            assert_eq!(chosen("https://a.test", &set[first..]), names[first]);
        }
        assert_eq!(chosen("https://a.test", &set[4..]), "direct");
        assert_eq!(chosen("http://a.test", &set), "http_proxy");
        assert_eq!(chosen("http://a.test", &set[5..]), "HTTP_PROXY");
        assert_eq!(chosen("http://a.test", &set[..2]), "direct");
        assert_eq!(chosen("http://a.test", &[("http_proxy", ""), set[3]]), "ALL_PROXY");
        assert_eq!(chosen("http://localhost:8080", &set), "direct");
    }

    #[test]
    fn no_proxy_covers_subdomains_and_ranges() {
        for (list, host, is_direct) in [
            ("*", "a.test", true),
            ("a.test", "API.A.test.:8443", true),
            ("x.test , .A.test", "a.test", true),
            ("x.test a.test.", "b.a.test", true),
            ("*.a.test", "b.a.test", true),
            ("a.test", "nota.test", false),
            ("b.a.test", "a.test", false),
            (", ,.", "a.test", false),
            ("192.0.2.7", "192.0.2.7", true),
            ("192.0.2.0/25", "192.0.2.7", true),
            ("192.0.2.0/25", "192.0.2.200", false),
            ("192.0.*", "192.0.2.7", true),
            ("2.7", "192.0.2.7", false),
            ("2001:db8::/32", "[2001:db8::1]", true),
            ("[2001:db8:0::1]", "[2001:db8::1]", true),
        ] {
            for name in ["no_proxy", "NO_PROXY"] {
                let route = chosen(&format!("https://{host}"), &[("ALL_PROXY", "p.test"), (name, list)]);
                assert_eq!(route == "direct", is_direct, "{list} and {host}");
            }
        }
    }
}

//! The hosts that a game or a mod may reach, as runtime.toml and mod.toml list them.

use url::{Host, Url};

const MAX_HOSTS: usize = 100;

#[derive(Clone)]
struct Rule {
    host: Host,
    covers_subdomains: bool,
    /// Without one, only the usual port of a scheme is allowed.
    port: Option<u16>,
    allows_plain: bool,
}

#[derive(Clone, Default)]
pub struct Hosts(Vec<Rule>);

pub fn is_loopback(host: &Host) -> bool {
    match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    }
}

pub fn is_encrypted(url: &Url) -> bool {
    matches!(url.scheme(), "https" | "wss")
}

impl Rule {
    fn parse(entry: &str) -> Option<Self> {
        let (scheme, rest) = entry.trim().split_once("://").unwrap_or(("https", entry.trim()));
        let rest = rest.strip_suffix('/').unwrap_or(rest);
        let name = rest.strip_prefix("*.").unwrap_or(rest);
        let (host, port) = match name.rsplit_once(':').filter(|_| !name.ends_with(']')) {
            Some((host, port)) => (host, Some(port.parse().ok()?)),
            None => (name, None),
        };
        let (host, covers_subdomains) =
            (Host::parse(host).ok().filter(|_| !name.contains('*'))?, name != rest);
        let is_plain = matches!(scheme, "http" | "ws");
        let is_sound = (is_plain || matches!(scheme, "https" | "wss"))
            && (!covers_subdomains
                || matches!(&host, Host::Domain(name) if name.trim_end_matches('.').contains('.')));
        is_sound.then(|| Self { allows_plain: is_plain || is_loopback(&host), host, covers_subdomains, port })
    }

    fn allows(&self, url: &Url) -> bool {
        let has_host = match (url.host(), &self.host) {
            (Some(Host::Domain(name)), Host::Domain(own)) if self.covers_subdomains => {
                name.strip_suffix(own).is_some_and(|prefix| prefix.ends_with('.'))
            }
            (host, own) => !self.covers_subdomains && host.is_some_and(|host| host == *own),
        };
        let has_port =
            self.port.map_or(url.port().is_none(), |port| url.port_or_known_default() == Some(port));
        has_host
            && has_port
            && (is_encrypted(url) || self.allows_plain && matches!(url.scheme(), "http" | "ws"))
    }
}

impl Hosts {
    /// An error says what was expected.
    pub fn parse(entries: &[String]) -> Result<Self, String> {
        if entries.len() > MAX_HOSTS {
            return Err(format!("a list of {MAX_HOSTS} hosts at most"));
        }
        let wanted = |entry: &String| {
            format!(
                "a list of hosts like \"example.com\", \"*.example.com\" or \"localhost:8080\", with no path (see {entry:.60?})"
            )
        };
        entries
            .iter()
            .map(|entry| Rule::parse(entry).ok_or_else(|| wanted(entry)))
            .collect::<Result<_, _>>()
            .map(Self)
    }

    pub fn allows(&self, url: &Url) -> bool {
        self.0.iter().any(|rule| rule.allows(url))
    }

    /// The same rules as the sources of a browser's Content Security Policy.
    pub fn policy_sources(&self) -> Vec<String> {
        let sources = |rule: &Rule| {
            let (prefix, host) = (if rule.covers_subdomains { "*." } else { "" }, rule.host.to_string());
            let port = rule.port.map(|port| format!(":{port}")).unwrap_or_default();
            let schemes = &["https", "wss", "http", "ws"][..if rule.allows_plain { 4 } else { 2 }];
            // A policy can name nothing else, and no name may end the list or add to it.
            let is_plain_name =
                host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte));
            schemes
                .iter()
                .filter(move |_| is_plain_name)
                .map(move |scheme| format!("{scheme}://{prefix}{host}{port}"))
        };
        self.0.iter().flat_map(sources).collect()
    }

    /// Why a page may be unable to reach some of them.
    pub fn problem_in_browser(&self) -> Option<&'static str> {
        if self.0.iter().any(|rule| rule.allows_plain && !is_loopback(&rule.host)) {
            return Some("a page that is served over https cannot reach it without encryption; use https");
        }
        self.policy_sources()
            .is_empty()
            .then_some("a page cannot list it among its hosts; give it a plain domain name")
    }

    /// The entry that would allow an address.
    pub fn entry_for(url: &Url) -> String {
        let needs_scheme =
            !is_encrypted(url) && !url.host().is_some_and(|host| is_loopback(&host.to_owned()));
        let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
        format!("{}{}{port}", if needs_scheme { "http://" } else { "" }, url.host_str().unwrap_or_default())
    }
}

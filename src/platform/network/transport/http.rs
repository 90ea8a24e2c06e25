//! One HTTP request. Redirects are followed here, and not by ureq, so that each is checked against the hosts.

use std::collections::BTreeMap;
use std::time::Instant;

use ureq::http::{self, Response, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, AsSendBody, Body};

use super::{Cause, Failure, NetworkEvent, Request, USER_AGENT, crypto};
use crate::files::hosts::{Hosts, is_loopback};

const MAX_REDIRECTS: usize = 10;

pub fn agent() -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(crypto());
    let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).user_agent(USER_AGENT);
    config.tls_config(tls.build()).build().new_agent()
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error::{
            BodyExceedsLimit, ConnectProxyFailed, ConnectionFailed, HostNotFound, Io, Rustls, Timeout,
        };
        match error {
            Io(error) => error.into(),
            Rustls(error) => (&error).into(),
            Timeout(_) => Self::timeout(),
            BodyExceedsLimit(limit) => Self::too_large(limit as usize),
            HostNotFound | ConnectionFailed | ConnectProxyFailed(_) => {
                Cause::Unreachable.with(format!("it cannot be reached: {error}"))
            }
            other => Cause::Protocol.with(format!("its reply is not sound HTTP: {other}")),
        }
    }
}

fn send(
    agent: &Agent,
    request: &Request,
    body: impl AsSendBody,
    deadline: Instant,
) -> Result<Response<Body>, ureq::Error> {
    let start =
        http::Request::builder().method(request.method.as_deref().unwrap_or("GET")).uri(request.url.as_str());
    let built = request
        .headers
        .iter()
        .fold(start, |builder, (name, value)| builder.header(name, value))
        .body(body)?;
    let config = agent
        .configure_request(built)
        .timeout_global(Some(deadline.saturating_duration_since(Instant::now())));
    let is_local = request.url.host().is_some_and(|host| is_loopback(&host.to_owned()));
    agent.run(if is_local { config.proxy(None) } else { config }.build())
}

/// Changes a request as a browser would for this redirect.
fn redirect(request: &mut Request, status: u16, location: &str) -> Result<(), Failure> {
    let target = request.url.join(location).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut target =
        target.ok_or_else(|| Cause::Protocol.with("it redirects to something that is no web address"))?;
    if !request.hosts.allows(&target) {
        let entry = Hosts::entry_for(&target);
        return Err(Cause::Forbidden.with(format!("it redirects to {entry:?}, which is not among the hosts")));
    }
    // Any header may be a secret that is meant for the first host.
    if target.origin() != request.url.origin() {
        request
            .headers
            .retain(|(name, _)| matches!(name.as_str(), "content-type" | "accept" | "accept-language"));
    }
    let method = request.method.as_deref();
    if status == 303 && method != Some("HEAD") || status <= 302 && method == Some("POST") {
        (request.method, request.body) = (Some("GET".to_owned()), Vec::new());
        request.headers.retain(|(name, _)| name != "content-type");
    }
    target.set_fragment(None);
    request.url = target;
    Ok(())
}

pub fn fetch(agent: &Agent, mut request: Request, deadline: Instant) -> Result<NetworkEvent, Failure> {
    for _ in 0..=MAX_REDIRECTS {
        let has_body =
            !request.body.is_empty() || matches!(request.method.as_deref(), Some("POST" | "PUT" | "PATCH"));
        let attempt = || match has_body {
            true => send(agent, &request, &request.body[..], deadline).map_err(Failure::from),
            false => send(agent, &request, (), deadline).map_err(Failure::from),
        };
        let mut response = match attempt() {
            // A server may close a kept connection just as it is used again.
            Err(failure) if failure.cause == Cause::CutShort && request.only_reads() => attempt(),
            first => first,
        }?;
        let status = response.status().as_u16();
        match response.headers().get(header::LOCATION).filter(|_| matches!(status, 301..=303 | 307 | 308)) {
            Some(location) => redirect(&mut request, status, &String::from_utf8_lossy(location.as_bytes()))?,
            None => {
                let body =
                    response.body_mut().with_config().limit(request.max_size as u64).read_to_vec()?.into();
                let (headers, url) = (headers_of(&response), request.url.into());
                return Ok(NetworkEvent::Reply { status, url, headers, body });
            }
        }
    }
    Err(Cause::Protocol.with(format!("it redirects more than {MAX_REDIRECTS} times")))
}

/// A header that comes several times has commas between its values.
fn headers_of(response: &Response<Body>) -> BTreeMap<String, String> {
    let join = |name| {
        Vec::from_iter(
            response.headers().get_all(name).iter().map(|it| String::from_utf8_lossy(it.as_bytes())),
        )
        .join(", ")
    };
    response.headers().keys().map(|name| (name.to_string(), join(name))).collect()
}

//! mod.rs for a browser, which carries requests and sockets itself. web/page/network.js is the other side.

use std::time::Instant;

use serde::Deserialize;
use serde_json::json;

use super::{Cause, Command, Failure, MAX_BACKLOG_BYTES, NetworkEvent, Request};
use crate::files::hosts::Hosts;
use crate::system::page;

#[derive(Default)]
pub struct Transport {}

pub struct Line {
    number: u32,
    max_size: usize,
    hosts: Hosts,
}

#[derive(Deserialize)]
#[serde(tag = "what", rename_all = "snake_case")]
enum Arrival {
    TooLarge,
    CutShort,
    #[serde(untagged)]
    Event(NetworkEvent),
}

impl Transport {
    pub fn open(&self, request: Request, _: Instant) -> Result<Line, Failure> {
        let (only_reads, Request { method, url, headers, body, timeout, max_size, hosts }) =
            (request.only_reads(), request);
        let description = json!({
            "method": method, "url": url.as_str(), "headers": headers, "onlyReads": only_reads,
            "timeout": timeout.as_millis() as u64, "maxSize": max_size,
        });
        Ok(Line { number: page::ask("openLine", [description], &body), max_size, hosts })
    }

    /// The browser finishes what has been sent, even after the page has gone.
    pub fn finish(&self) {}
}

impl Line {
    pub fn post(&self, command: Command) -> Result<(), Failure> {
        let backlog: usize = match command {
            Command::Send { data, is_binary } => page::ask("sendOnLine", (self.number, is_binary), &data),
            Command::Close { code, reason } => page::ask("closeLine", (self.number, code, reason), &[]),
            Command::Open(_) | Command::Cancel => 0,
        };
        if backlog > MAX_BACKLOG_BYTES { Err(Failure::backlog()) } else { Ok(()) }
    }

    pub fn next_event(&self) -> Option<NetworkEvent> {
        let is_allowed = |url: &str| url.parse().is_ok_and(|url| self.hosts.allows(&url));
        Some(match page::ask::<Option<_>>("nextOnLine", [self.number], &[])? {
            Arrival::TooLarge => NetworkEvent::Failed(Failure::too_large(self.max_size)),
            Arrival::CutShort => NetworkEvent::Failed(Failure::cut_short()),
            // The page's policy stops a redirect to any host but the game's and its own.
            Arrival::Event(NetworkEvent::Reply { url, .. }) if !is_allowed(&url) => NetworkEvent::Failed(
                Cause::Forbidden.with("it redirects to a host that is not among the hosts"),
            ),
            Arrival::Event(event) => event,
        })
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        page::tell("dropLine", [self.number]);
    }
}

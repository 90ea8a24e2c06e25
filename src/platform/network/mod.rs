//! HTTP requests and WebSockets. They go on while the game runs, and the engine collects their events before a tick.

mod event;
#[cfg_attr(browser, path = "transport/mod_browser.rs")]
mod transport;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

pub use event::{Cause, Failure, NetworkEvent, Payload};
use transport::{Line, Transport};
use url::Url;

use crate::files::hosts::Hosts;

/// A connection gives a tick this many events at most.
const MAX_EVENTS: usize = 64;
/// What may be waiting to go out on one socket.
const MAX_BACKLOG_BYTES: usize = 64 << 20;

/// The prelude has checked all of it.
pub struct Request {
    /// `None` opens a WebSocket.
    pub method: Option<String>,
    pub url: Url,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    pub timeout: Duration,
    pub max_size: usize,
    /// Where it may be redirected.
    pub hosts: Hosts,
}

impl Request {
    fn only_reads(&self) -> bool {
        matches!(self.method.as_deref(), Some("GET" | "HEAD"))
    }
}

pub enum Command {
    Open(Box<Request>),
    Send { data: Vec<u8>, is_binary: bool },
    Close { code: u16, reason: String },
    Cancel,
}

struct Connection {
    line: Line,
    /// Until its first event. Looking up a name cannot be interrupted, so the thread may be late.
    deadline: Option<Instant>,
}

#[derive(Default)]
pub struct Network {
    connections: BTreeMap<u32, Connection>,
    transport: Transport,
    refused: Vec<(u32, NetworkEvent)>,
}

impl Network {
    pub fn perform(&mut self, id: u32, command: Command) {
        let refusal = match command {
            Command::Open(request) => self.open(id, *request).err(),
            Command::Cancel => self.connections.remove(&id).and(None),
            for_socket => self.connections.get(&id).and_then(|it| it.line.post(for_socket).err()),
        };
        if let Some(failure) = refusal {
            self.connections.remove(&id);
            self.refused.push((id, NetworkEvent::Failed(failure)));
        }
    }

    fn open(&mut self, id: u32, request: Request) -> Result<(), Failure> {
        if !request.hosts.allows(&request.url) {
            return Err(Cause::Forbidden.with("it is not among the hosts"));
        }
        let deadline = Instant::now() + request.timeout;
        let line = self.transport.open(request, deadline)?;
        self.connections.insert(id, Connection { line, deadline: Some(deadline) });
        Ok(())
    }

    /// Whether an event is still to come for this request or socket.
    pub fn knows(&self, id: u32) -> bool {
        self.connections.contains_key(&id) || self.refused.iter().any(|(refused, _)| *refused == id)
    }

    pub fn is_idle(&self) -> bool {
        self.connections.is_empty()
    }

    /// What has arrived, without waiting.
    pub fn take_events(&mut self) -> Vec<(u32, NetworkEvent)> {
        let mut taken = std::mem::take(&mut self.refused);
        self.connections.retain(|id, connection| {
            for _ in 0..MAX_EVENTS {
                let is_late = || connection.deadline.is_some_and(|it| it < Instant::now());
                let timeout = || is_late().then(|| NetworkEvent::Failed(Failure::timeout()));
                let Some(event) = connection.line.next_event().or_else(timeout) else { break };
                let goes_on = matches!(event, NetworkEvent::Opened { .. } | NetworkEvent::Message { .. });
                taken.push((*id, event));
                connection.deadline = None;
                if !goes_on {
                    return false;
                }
            }
            true
        });
        taken
    }

    /// Drops every connection, and whatever they have received.
    pub fn disconnect(&mut self) {
        self.connections.clear();
        self.refused.clear();
    }

    pub fn finish(&mut self) {
        self.disconnect();
        self.transport.finish();
    }
}

//! HTTP requests and WebSockets. Each has a thread of its own, and the engine collects their events before a tick.

mod event;
mod http;
mod socket;

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

pub use event::{Cause, Failure, NetworkEvent, Payload};
use rustls::crypto::CryptoProvider;
use url::Url;

use crate::files::hosts::Hosts;

const USER_AGENT: &str = concat!("Moonstage/", env!("CARGO_PKG_VERSION"));
/// A request that was cancelled keeps its thread until it ends, so the prelude's own limit does not bound these.
const MAX_THREADS: usize = 256;
/// A connection gives a tick this many events at most. With that many waiting, it stops reading.
const MAX_EVENTS: usize = 64;
/// How long a game that quits waits for what it has sent to go out.
const FAREWELL: Duration = Duration::from_secs(2);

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
    events: Receiver<NetworkEvent>,
    outbox: Option<socket::Outbox>,
    /// Until its first event. Looking up a name cannot be interrupted, so the thread may be late.
    deadline: Option<Instant>,
}

#[derive(Default)]
pub struct Network {
    connections: BTreeMap<u32, Connection>,
    /// Each thread holds a clone of the first, and each that changes something on its server a clone of the second.
    threads: Arc<()>,
    writers: Arc<()>,
    /// Keeps connections open between requests.
    agent: Arc<OnceLock<ureq::Agent>>,
    refused: Vec<(u32, NetworkEvent)>,
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but it builds quickly, and for Windows from Linux"
)]
fn crypto() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

impl Network {
    pub fn perform(&mut self, id: u32, command: Command) {
        let refusal = match command {
            Command::Open(request) => self.open(id, *request).err(),
            Command::Cancel => self.connections.remove(&id).and(None),
            for_socket => self.connections.get(&id).and_then(|it| it.outbox.as_ref()?.post(for_socket).err()),
        };
        if let Some(failure) = refusal {
            self.connections.remove(&id);
            self.refused.push((id, NetworkEvent::Failed(failure)));
        }
    }

    fn open(&mut self, id: u32, request: Request) -> Result<(), Failure> {
        if !request.hosts.allows(&request.url) {
            return Err(Cause::Forbidden.with("it is not among the hosts"));
        } else if Arc::strong_count(&self.threads) > MAX_THREADS {
            return Err(Cause::Busy.with(format!("{MAX_THREADS} earlier requests have not ended yet")));
        }
        let ((sender, events), deadline) = (sync_channel(MAX_EVENTS), Instant::now() + request.timeout);
        let (outbox, commands) = request.method.is_none().then(socket::Outbox::new).unzip();
        let tokens = (Arc::clone(&self.threads), (!request.only_reads()).then(|| Arc::clone(&self.writers)));
        let agent = Arc::clone(&self.agent);
        let work = move || {
            let (_tokens, sender): (_, SyncSender<_>) = (tokens, sender);
            let last = match commands {
                Some(commands) => socket::converse(&request, deadline, &commands, &sender),
                None => http::fetch(agent.get_or_init(http::agent), request, deadline),
            };
            _ = sender.send(last.unwrap_or_else(NetworkEvent::Failed));
        };
        thread::Builder::new()
            .name("network".to_owned())
            .spawn(work)
            .map_err(|error| Cause::Busy.with(error))?;
        self.connections.insert(id, Connection { events, outbox, deadline: Some(deadline) });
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
                let event = match connection.events.try_recv() {
                    Ok(event) => event,
                    Err(TryRecvError::Disconnected) => NetworkEvent::Failed(Failure::cut_short()),
                    Err(_) if connection.deadline.is_some_and(|it| it < Instant::now()) => {
                        NetworkEvent::Failed(Failure::timeout())
                    }
                    Err(_) => break,
                };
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

    /// Gives a score that was sent just before quitting a moment to arrive.
    pub fn finish(&mut self) {
        self.disconnect();
        let started = Instant::now();
        while Arc::strong_count(&self.writers) > 1 && started.elapsed() < FAREWELL {
            thread::sleep(Duration::from_millis(2));
        }
    }
}

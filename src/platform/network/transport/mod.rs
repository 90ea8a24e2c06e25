//! Carries requests and sockets, each on a thread of its own.

mod http;
mod socket;

use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{io, thread};

use rustls::crypto::CryptoProvider;

use super::{Cause, Command, Failure, MAX_BACKLOG_BYTES, MAX_EVENTS, NetworkEvent, Request};

const USER_AGENT: &str = concat!("Moonstage/", env!("CARGO_PKG_VERSION"));
/// A request that was cancelled keeps its thread until it ends, so the prelude's own limit does not bound these.
const MAX_THREADS: usize = 256;
/// How long a game that quits waits for what it has sent to go out.
const FAREWELL: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Transport {
    /// Each thread holds a clone of the first, and each that changes something on its server a clone of the second.
    threads: Arc<()>,
    writers: Arc<()>,
    /// Keeps connections open between requests.
    agent: Arc<OnceLock<ureq::Agent>>,
}

/// The game's end of one request or socket. Dropping it closes a socket.
pub struct Line {
    /// With `MAX_EVENTS` waiting, the thread stops reading.
    events: Receiver<NetworkEvent>,
    outbox: Option<socket::Outbox>,
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but it builds quickly, and for Windows from Linux"
)]
fn crypto() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

impl Transport {
    pub fn open(&self, request: Request, deadline: Instant) -> Result<Line, Failure> {
        if Arc::strong_count(&self.threads) > MAX_THREADS {
            return Err(Cause::Busy.with(format!("{MAX_THREADS} earlier requests have not ended yet")));
        }
        let (sender, events) = sync_channel(MAX_EVENTS);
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
        let thread = thread::Builder::new().name("network".to_owned()).spawn(work);
        thread.map(|_| Line { events, outbox }).map_err(|error| Cause::Busy.with(error))
    }

    /// Gives a score that was sent just before quitting a moment to arrive.
    pub fn finish(&self) {
        let started = Instant::now();
        while Arc::strong_count(&self.writers) > 1 && started.elapsed() < FAREWELL {
            thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Line {
    pub fn post(&self, command: Command) -> Result<(), Failure> {
        self.outbox.as_ref().map_or(Ok(()), |outbox| outbox.post(command))
    }

    pub fn next_event(&self) -> Option<NetworkEvent> {
        match self.events.try_recv() {
            Err(TryRecvError::Disconnected) => Some(NetworkEvent::Failed(Failure::cut_short())),
            received => received.ok(),
        }
    }
}

impl From<&rustls::Error> for Failure {
    fn from(error: &rustls::Error) -> Self {
        match error {
            rustls::Error::InvalidCertificate(problem) => {
                Cause::Certificate.with(format!("its certificate cannot be trusted: {problem}"))
            }
            other => Cause::Protocol.with(format!("no secure connection could be made: {other}")),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{
            BrokenPipe, ConnectionAborted, ConnectionReset, TimedOut, UnexpectedEof, WouldBlock,
        };
        if let Some(tls) = error.get_ref().and_then(|inner| inner.downcast_ref::<rustls::Error>()) {
            return tls.into();
        }
        match error.kind() {
            TimedOut | WouldBlock => Self::timeout(),
            UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe => Self::cut_short(),
            _ => Cause::Unreachable.with(format!("it cannot be reached: {error}")),
        }
    }
}

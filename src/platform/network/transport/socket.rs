//! One WebSocket. Its thread takes turns to send what the game has posted, and to wait briefly for a message.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, SyncSender, TryRecvError, channel};
use std::time::{Duration, Instant};

use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection, StreamOwned};
use rustls_platform_verifier::BuilderVerifierExt;
use tungstenite::client::ClientRequestBuilder;
use tungstenite::error::ProtocolError;
use tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use super::{Cause, Command, Failure, MAX_BACKLOG_BYTES, NetworkEvent, Request, USER_AGENT, crypto};
use crate::files::hosts::is_encrypted;

/// The longest that a posted message waits for its turn.
const READ_WAIT: Duration = Duration::from_millis(2);
/// How long the server has to agree to closing.
const CLOSE_WAIT: Duration = Duration::from_secs(1);
/// The close codes for a game that has ended, and for a server that gave none.
const GOING_AWAY: u16 = 1001;
const NO_CODE: u16 = 1005;

/// The game's end of the queue to a socket's thread, and the bytes that are in it.
pub struct Outbox(Sender<Command>, Arc<AtomicUsize>);
pub struct Commands(Receiver<Command>, Arc<AtomicUsize>);

fn weight(command: &Command) -> usize {
    size_of::<Command>() + if let Command::Send { data, .. } = command { data.len() } else { 0 }
}

impl Outbox {
    pub fn new() -> (Self, Commands) {
        let ((sender, receiver), backlog) = (channel(), Arc::<AtomicUsize>::default());
        (Self(sender, Arc::clone(&backlog)), Commands(receiver, backlog))
    }

    pub fn post(&self, command: Command) -> Result<(), Failure> {
        if self.1.fetch_add(weight(&command), Ordering::Relaxed) > MAX_BACKLOG_BYTES {
            return Err(Failure::backlog());
        }
        // If the thread has ended, its last event says why.
        _ = self.0.send(command);
        Ok(())
    }
}

impl Commands {
    fn take(&self) -> Option<Command> {
        match self.0.try_recv() {
            Ok(command) => {
                self.1.fetch_sub(weight(&command), Ordering::Relaxed);
                Some(command)
            }
            Err(TryRecvError::Disconnected) => {
                Some(Command::Close { code: GOING_AWAY, reason: String::new() })
            }
            Err(TryRecvError::Empty) => None,
        }
    }
}

trait Stream: Read + Write {}
impl<T: Read + Write> Stream for T {}

type Socket = WebSocket<Box<dyn Stream>>;

fn failure_of(error: Error, request: &Request) -> Failure {
    match error {
        Error::Io(error) => error.into(),
        Error::Capacity(_) => Failure::too_large(request.max_size),
        Error::Protocol(ProtocolError::ResetWithoutClosingHandshake | ProtocolError::HandshakeIncomplete) => {
            Failure::cut_short()
        }
        Error::Http(response) => {
            Cause::Protocol.with(format!("it answered {}, and opened no WebSocket", response.status()))
        }
        other => Cause::Protocol.with(other),
    }
}

fn connect(request: &Request, deadline: Instant) -> io::Result<TcpStream> {
    let addresses = request.url.socket_addrs(|| None)?;
    let mut last = Err(io::ErrorKind::NotFound.into());
    for (index, address) in addresses.iter().enumerate() {
        // An address that never answers leaves time for the others.
        let share =
            deadline.saturating_duration_since(Instant::now()) / (addresses.len() - index).min(2) as u32;
        last = last.or_else(|_| TcpStream::connect_timeout(address, share.max(READ_WAIT)));
    }
    let stream = last?;
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(request.timeout))?;
    stream.set_read_timeout(Some(READ_WAIT)).map(|()| stream)
}

/// Windows reports a read that has timed out as `TimedOut`, and tungstenite goes on only after `WouldBlock`.
struct Polled(TcpStream);

impl Read for Polled {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::TimedOut | io::ErrorKind::Interrupted => io::ErrorKind::WouldBlock.into(),
            _ => error,
        })
    }
}

impl Write for Polled {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn encrypt(stream: Polled, request: &Request) -> Result<impl Stream + use<>, rustls::Error> {
    let host = request.url.host_str().unwrap_or_default().trim_matches(['[', ']']).to_owned();
    let name = ServerName::try_from(host).map_err(|_| rustls::Error::UnsupportedNameType)?;
    let config = ClientConfig::builder_with_provider(crypto()).with_safe_default_protocol_versions()?;
    let connection =
        ClientConnection::new(Arc::new(config.with_platform_verifier()?.with_no_client_auth()), name)?;
    Ok(StreamOwned::new(connection, stream))
}

/// Returns the socket, and the subprotocol that the server chose.
fn open(request: &Request, deadline: Instant) -> Result<(Socket, Option<String>), Failure> {
    let stream = Polled(connect(request, deadline)?);
    let stream: Box<dyn Stream> = match is_encrypted(&request.url) {
        true => Box::new(encrypt(stream, request).map_err(|error| Failure::from(&error))?),
        false => Box::new(stream),
    };
    let uri = request.url.as_str().parse().map_err(|error| Cause::Protocol.with(error))?;
    let agent =
        request.headers.iter().all(|(name, _)| name != "user-agent").then_some(("user-agent", USER_AGENT));
    let headers = request.headers.iter().map(|(name, value)| (name.as_str(), value.as_str())).chain(agent);
    let greeting = headers
        .fold(ClientRequestBuilder::new(uri), |builder, (name, value)| builder.with_header(name, value));
    let limit = Some(request.max_size);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    let mut attempt = tungstenite::client::client_with_config(greeting, stream, Some(config));
    loop {
        attempt = match attempt {
            Ok((socket, response)) => {
                let protocol =
                    response.headers().get("sec-websocket-protocol").and_then(|it| it.to_str().ok());
                return Ok((socket, protocol.map(str::to_owned)));
            }
            Err(HandshakeError::Failure(error)) => return Err(failure_of(error, request)),
            Err(HandshakeError::Interrupted(_)) if Instant::now() > deadline => {
                return Err(Failure::timeout());
            }
            Err(HandshakeError::Interrupted(unfinished)) => unfinished.handshake(),
        }
    }
}

/// Runs the socket to its end, and returns its last event.
pub fn converse(
    request: &Request,
    deadline: Instant,
    commands: &Commands,
    events: &SyncSender<NetworkEvent>,
) -> Result<NetworkEvent, Failure> {
    let ((mut socket, protocol), explain) = (open(request, deadline)?, |error| failure_of(error, request));
    // A game that no longer listens has dropped the commands too, which closes the socket.
    _ = events.send(NetworkEvent::Opened { protocol });
    let (mut last_heard, mut has_pinged) = (Instant::now(), false);
    let mut closing: Option<(Instant, NetworkEvent)> = None;
    // After a failed write, what has arrived is still read, since it may say why the server has closed.
    let mut unsent: Option<Error> = None;
    loop {
        while let Some(command) = (closing.is_none() && unsent.is_none()).then(|| commands.take()).flatten() {
            unsent = match command {
                Command::Send { data, is_binary: true } => socket.send(Message::binary(data)),
                Command::Send { data, .. } => {
                    socket.send(Message::text(String::from_utf8_lossy(&data).into_owned()))
                }
                Command::Close { code, reason } => {
                    let frame = CloseFrame { code: code.into(), reason: reason.as_str().into() };
                    closing = Some((Instant::now() + CLOSE_WAIT, NetworkEvent::Closed { code, reason }));
                    socket.close(Some(frame))
                }
                Command::Open(_) | Command::Cancel => Ok(()),
            }
            .err();
        }
        let read = match socket.read() {
            Err(Error::Io(error)) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            read => read.map(Some),
        };
        let has_ended = matches!(read, Ok(Some(Message::Close(_))) | Err(_));
        if let Some((_, closed)) = closing.take_if(|(until, _)| has_ended || *until < Instant::now()) {
            return Ok(closed);
        }
        match read.map_err(explain)? {
            Some(Message::Close(frame)) => {
                _ = socket.flush();
                let (code, reason) =
                    frame.map_or((NO_CODE, String::new()), |it| (it.code.into(), it.reason.to_string()));
                return Ok(NetworkEvent::Closed { code, reason });
            }
            Some(message) => {
                if message.is_text() || message.is_binary() {
                    let is_binary = message.is_binary();
                    _ = events
                        .send(NetworkEvent::Message { data: message.into_data().to_vec().into(), is_binary });
                }
                (last_heard, has_pinged) = (Instant::now(), false);
            }
            None if let Some(error) = unsent.take() => return Err(explain(error)),
            None if last_heard.elapsed() < request.timeout || closing.is_some() => {}
            None if has_pinged => return Err(Failure::timeout()),
            None => {
                socket.send(Message::Ping(Default::default())).map_err(explain)?;
                (last_heard, has_pinged) = (Instant::now(), true);
            }
        }
    }
}

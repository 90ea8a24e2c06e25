//! A server on loopback that misbehaves in the way that each path names.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use flate2::write::GzEncoder;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use tungstenite::WebSocket;
use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::{CloseFrame, Role};

pub struct Server {
    pub port: u16,
    /// In PEM form, if it speaks TLS.
    pub certificate: String,
    heard: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub fn plain() -> Self {
        Self::start(String::new(), serve)
    }

    /// Its certificate is for `name`, and nobody has signed it.
    #[expect(deprecated, reason = "the program uses ring too")]
    pub fn secure(name: &str) -> Self {
        let made = rcgen::generate_simple_self_signed([name.to_owned()]).unwrap();
        let config = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(
                vec![made.cert.der().clone()],
                made.signing_key.serialize_der().try_into().unwrap(),
            )
            .map(Arc::new)
            .unwrap();
        Self::start(made.cert.pem(), move |stream, heard| {
            serve(StreamOwned::new(ServerConnection::new(Arc::clone(&config)).ok()?, stream), heard)
        })
    }

    fn start(
        certificate: String,
        answer: impl Fn(TcpStream, &Mutex<Vec<String>>) -> Option<()> + Clone + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), certificate, heard: Arc::default() };
        let heard = Arc::clone(&server.heard);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (answer, heard) = (answer.clone(), Arc::clone(&heard));
                thread::spawn(move || answer(stream, &heard));
            }
        });
        server
    }

    /// Each request's method and path, and each message, since the last call.
    pub fn heard(&self) -> Vec<String> {
        std::mem::take(&mut self.heard.lock().unwrap())
    }
}

fn reply(stream: &mut impl Write, status: &str, headers: &str, body: &[u8]) -> Option<()> {
    let head =
        format!("HTTP/1.1 {status}\r\nconnection: close\r\n{headers}content-length: {}\r\n\r\n", body.len());
    stream.write_all(&[head.as_bytes(), body].concat()).and_then(|()| stream.flush()).ok()
}

fn serve(mut stream: impl Read + Write, heard: &Mutex<Vec<String>>) -> Option<()> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        let mut byte = [0];
        stream.read_exact(&mut byte).ok()?;
        head.extend(byte);
    }
    let head = String::from_utf8(head).ok()?;
    let header = |name: &str| {
        let mut pairs = head.lines().filter_map(|line| line.split_once(": "));
        pairs.find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    };
    let mut body = vec![0; header("content-length").map_or(Some(0), |it| it.parse().ok())?];
    stream.read_exact(&mut body).ok()?;
    let (method, target) = head.split_once(" HTTP/")?.0.split_once(' ')?;
    heard.lock().unwrap().push(format!("{method} {target}"));
    let wait_for_hang_up = |mut stream: Box<dyn Read + '_>| stream.read(&mut [0]).ok().map(drop);
    match target.split_once('?').unwrap_or((target, "")) {
        ("/echo", _) => {
            let token = header("x-token").unwrap_or("-");
            reply(&mut stream, "200 OK", "", &[format!("{method} {token} ").as_bytes(), &body].concat())
        }
        ("/json", _) => reply(&mut stream, "200 OK", "content-type: application/json\r\n", br#"{"rank":3}"#),
        ("/302" | "/307", to) => reply(&mut stream, &target[1..4], &format!("location: {to}\r\n"), b""),
        ("/loop", _) => reply(&mut stream, "302 Found", "location: /loop\r\n", b""),
        ("/keep", _) => {
            stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 4\r\n\r\nkept").ok()?;
            wait_for_hang_up(Box::new(stream))
        }
        ("/silent", _) => wait_for_hang_up(Box::new(stream)),
        ("/stalled", _) => {
            stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nabc").ok()?;
            wait_for_hang_up(Box::new(stream))
        }
        ("/cut", _) => stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nabc").ok(),
        ("/cut-chunks", _) => {
            stream.write_all(b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n3\r\nabc\r\n").ok()
        }
        ("/not-http", _) => stream.write_all(b"220 ready\r\n\r\n").ok(),
        ("/bytes", count) => reply(&mut stream, "200 OK", "", &vec![0xff; count.parse().ok()?]),
        ("/gzip", count) => {
            let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
            encoder.write_all(&vec![b'a'; count.parse().ok()?]).ok()?;
            reply(&mut stream, "200 OK", "content-encoding: gzip\r\n", &encoder.finish().ok()?)
        }
        ("/socket", _) => {
            let accept = derive_accept_key(header("sec-websocket-key")?.as_bytes());
            let upgrade = "HTTP/1.1 101 OK\r\nconnection: upgrade\r\nupgrade: websocket";
            write!(stream, "{upgrade}\r\nsec-websocket-accept: {accept}\r\n\r\n").ok()?;
            echo_messages(WebSocket::from_raw_socket(stream, Role::Server, None), heard)
        }
        _ => reply(&mut stream, "404 Not Found", "", b"none"),
    }
}

fn echo_messages(mut socket: WebSocket<impl Read + Write>, heard: &Mutex<Vec<String>>) -> Option<()> {
    loop {
        let message = socket.read().ok()?;
        heard.lock().unwrap().extend(message.is_text().then(|| message.to_string()));
        match message.to_text().unwrap_or_default() {
            _ if message.is_close() || message.is_ping() => {}
            "cut" => return None,
            "leave" => socket.close(Some(CloseFrame { code: 4000.into(), reason: "bye".into() })).ok()?,
            "freeze" => thread::park(),
            _ => socket.send(message).ok()?,
        }
    }
}

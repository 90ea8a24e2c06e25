//! `moonstage serve`: packs a game as a site whenever its files have changed, and serves that from memory.
//!
//! The page asks for the files' stamp a few times a second, and loads again when it differs. It also posts what the game
//! prints, since a phone has no console.

use std::io::Read;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, UNIX_EPOCH};

use tiny_http::{Header, Method, Request, Response, Server};
use url::Url;

use super::site::{PAGE, Runtime, Site};
use crate::engine::{Launch, WindowConfig};
use crate::files::hosts::is_loopback;
use crate::files::{Checksum, Packer, lock};
use crate::host;
use crate::report::{Fault, say};

/// Files that are still changing after this long are being saved, so the game is not packed yet.
const SETTLING_TIME: Duration = Duration::from_millis(30);
const MAX_LOG_BYTES: u64 = 1 << 20;

struct Source<'a> {
    launch: &'a Launch,
    runtime: &'a Runtime,
    /// The last that was good. A game that fails is served with it, to show its error in the browser.
    config: WindowConfig,
    packed: Option<(String, Result<Arc<Site>, String>)>,
}

impl Source<'_> {
    /// A digest of the name, size and time of each file.
    fn stamp(&self) -> String {
        let (mut checksum, layout) = (Checksum::default(), &self.launch.layout);
        for path in layout.all_files().unwrap_or_default() {
            if let Ok(file) = layout.root.join(&path).metadata() {
                let time = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
                checksum.integer(time.unwrap_or_default().as_nanos() as u64);
                checksum.integer(file.len());
            }
            checksum.text(path);
        }
        format!("{:016x}", checksum.finish())
    }

    fn refresh(&mut self) {
        let stamp = self.stamp();
        if let Some((old, _)) = &self.packed {
            if *old == stamp {
                return;
            }
            std::thread::sleep(SETTLING_TIME);
            if self.stamp() != stamp {
                return;
            }
        }
        _ = host::window_config(self.launch.clone()).map(|config| self.config = config);
        let layout = &self.launch.layout;
        let pack = Packer::new(layout).and_then(|packer| packer.archive(|_| {}));
        let site =
            pack.map(|pack| Arc::new(Site::new(self.runtime, &self.config, layout, pack, Some(&stamp))));
        self.packed = Some((stamp, site.inspect_err(|problem| say(format!("error: {problem}")))));
    }
}

pub fn serve(launch: &Launch, runtime: &Runtime, address: SocketAddr) -> Result<(), Fault> {
    let server = Server::http(address).map_err(|error| {
        Fault::new(format!("cannot listen on {address}: {error}; try another --port or --host"))
    })?;
    let port = server.server_addr().to_ip().map_or(address.port(), |bound| bound.port());
    let mut source = Source { launch, runtime, config: WindowConfig::default(), packed: None };
    source.refresh();
    let place = match address.ip() {
        any if any.is_unspecified() => {
            format!("http://localhost:{port}/, and at port {port} of this computer on its network")
        }
        one => format!("http://{}/", SocketAddr::new(one, port)),
    };
    say(format!(
        "Serving {} at {place}\nEach save restarts the game. Ctrl-C ends this.",
        launch.layout.name()
    ));
    let source = Mutex::new(source);
    std::thread::scope(|scope| {
        for request in server.incoming_requests() {
            scope.spawn(|| _ = answer(request, &source, address.ip().is_loopback()));
        }
    });
    Ok(())
}

fn answer(mut request: Request, source: &Mutex<Source>, is_private: bool) -> std::io::Result<()> {
    let header =
        |name| request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.to_string());
    let (own_origin, origin) = (format!("http://{}", header("host").unwrap_or_default()), header("origin"));
    // Another site could otherwise reach a loopback server through a name of its own that leads here.
    let is_local =
        Url::parse(&own_origin).is_ok_and(|url| url.host().is_some_and(|host| is_loopback(&host.to_owned())));
    if is_private && !is_local {
        return respond(
            request,
            403,
            "",
            b"This server answers only to localhost. For other names, add --host 0.0.0.0",
        );
    }
    let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/').to_owned();
    if *request.method() == Method::Post {
        let is_own =
            origin.is_some_and(|origin| origin.split("://").nth(1) == own_origin.split("://").nth(1));
        let mut log = Vec::new();
        if path == "log" && is_own {
            request.as_reader().take(MAX_LOG_BYTES).read_to_end(&mut log)?;
            // No line may give the terminal orders.
            say(String::from_utf8_lossy(&log)
                .replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), "\u{fffd}"));
        }
        return respond(request, if log.is_empty() { 403 } else { 200 }, "", b"");
    }
    let (name, mut source) = (if path.is_empty() { PAGE } else { &path }, lock(source));
    if name == PAGE || name == "stamp" {
        source.refresh();
    }
    let (stamp, site) = source.packed.clone().expect("it was packed before the first request");
    drop(source);
    match site.as_ref().map(|site| site.files.get(name)) {
        _ if name == "stamp" => respond(request, 200, "", stamp.as_bytes()),
        Ok(Some(bytes)) => respond(request, 200, name, bytes),
        Ok(None) => respond(request, 404, "", b"There is no such file."),
        Err(problem) => respond(request, 500, "", problem.as_bytes()),
    }
}

fn respond(request: Request, status: u16, name: &str, body: &[u8]) -> std::io::Result<()> {
    let content_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("json") => "application/json",
        Some("png") => "image/png",
        Some("bin") => "application/octet-stream",
        _ => "text/plain; charset=utf-8",
    };
    let caching = if name.starts_with("engine-") { "max-age=86400, immutable" } else { "no-store" };
    // A game that cannot be packed has no page to wait for the next save.
    let retry = (status == 500).then_some(("refresh", "1"));
    let headers = [("content-type", content_type), ("cache-control", caching)].into_iter().chain(retry);
    let headers = headers.filter_map(|(name, value)| Header::from_bytes(name, value).ok()).collect();
    request.respond(Response::new(status.into(), headers, body, Some(body.len()), None))
}

//! What a game reaches outside its own process: the network, the clipboard and the player's browser.

pub mod clipboard;
pub mod network;

use crate::report::say;

/// Opens an http or https address in the player's browser, without waiting for it.
pub fn open_link(url: String) {
    let open = move || {
        webbrowser::open(&url).unwrap_or_else(|error| say(format!("warning: cannot open {url}: {error}")))
    };
    _ = std::thread::Builder::new().name("link".to_owned()).spawn(open);
}

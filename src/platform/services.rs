//! The small services of a desktop: its clipboard, for text, and its browser.

use std::sync::Mutex;
use std::time::Duration;

use arboard::Clipboard;

use crate::files::lock;
use crate::report::say;
use crate::system::spawn;

/// It stays open, because on X11 and Wayland the program that copied a text must hand it over when it is pasted.
static CLIPBOARD: Mutex<Option<Clipboard>> = Mutex::new(None);

fn with_clipboard<T>(
    work: impl FnOnce(&mut Clipboard) -> Result<T, arboard::Error>,
) -> Result<T, arboard::Error> {
    let mut kept = lock(&CLIPBOARD);
    let clipboard = kept.take().map_or_else(Clipboard::new, Ok)?;
    work(kept.insert(clipboard))
}

/// Empty if it holds no text.
pub fn read_clipboard() -> String {
    with_clipboard(Clipboard::get_text).unwrap_or_default()
}

pub fn write_clipboard(text: &str) {
    with_clipboard(|clipboard| clipboard.set_text(text))
        .unwrap_or_else(|error| say(format!("warning: cannot copy to the clipboard: {error}")));
}

/// Opens an http or https address in the player's browser, without waiting for it.
pub fn open_link(url: String) {
    spawn("link", move || {
        webbrowser::open(&url).unwrap_or_else(|error| say(format!("warning: cannot open {url}: {error}")))
    });
}

/// A desktop has no motor.
pub fn vibrate(_: Duration) {}

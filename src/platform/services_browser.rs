//! services.rs for a browser.

use std::time::Duration;

use crate::system::page;

/// A page may not look at the clipboard, so this is what was last pasted into it or copied from it.
pub fn read_clipboard() -> String {
    page::ask("readClipboard", (), &[])
}

pub fn write_clipboard(text: &str) {
    page::tell("writeClipboard", [text]);
}

pub fn open_link(url: String) {
    page::tell("openLink", [url]);
}

pub fn vibrate(length: Duration) {
    page::tell("vibrate", [length.as_millis()]);
}

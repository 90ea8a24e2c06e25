//! The system's clipboard, for text.

use std::sync::Mutex;

use arboard::Clipboard;

use crate::files::lock;
use crate::report::say;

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
pub fn read() -> String {
    with_clipboard(Clipboard::get_text).unwrap_or_default()
}

pub fn write(text: &str) {
    with_clipboard(|clipboard| clipboard.set_text(text))
        .unwrap_or_else(|error| say(format!("warning: cannot copy to the clipboard: {error}")));
}

//! Error reporting and console output, shared by every layer.

mod fault;
#[cfg_attr(browser, path = "panics_browser.rs")]
mod panics;
mod suggest;

use std::fmt::Display;
use std::io::Write;
use std::sync::OnceLock;

pub use fault::{Fault, StackFrame};
pub use panics::{catch_engine_bug, catch_panic_silently, with_double_panic_handler};
pub use suggest::{did_you_mean, lookalike_note, nearest, one_of, typo_of};

type Redirection = Box<dyn Fn(bool, &[u8]) + Send + Sync>;
static REDIRECTION: OnceLock<Redirection> = OnceLock::new();

/// For the rest of the process, gives each line to `receive`, with whether it is one of the runtime's own messages.
pub fn redirect(receive: impl Fn(bool, &[u8]) + Send + Sync + 'static) {
    _ = REDIRECTION.set(Box::new(receive));
}

/// Writes one of the runtime's own messages to stderr. Unlike `eprintln!`, it survives a closed pipe.
pub fn say(message: impl Display) {
    if let Some(receive) = REDIRECTION.get() {
        return receive(true, message.to_string().as_bytes());
    }
    let _ = std::io::stderr().lock().write_all(format!("{message}\n").as_bytes());
}

/// Writes one line of the game's or the command's output to stdout.
pub fn print_line(line: &[u8]) {
    if let Some(receive) = REDIRECTION.get() {
        return receive(false, line);
    }
    let mut stdout = std::io::stdout().lock();
    let _ = stdout.write_all(line).and_then(|()| stdout.write_all(b"\n")).and_then(|()| stdout.flush());
}

/// Quotes a path if it has spaces, for a command that the user may paste into a shell.
pub fn shell_word(path: &std::path::Path) -> String {
    let shown = path.display().to_string();
    if shown.contains(' ') { format!("\"{shown}\"") } else { shown }
}

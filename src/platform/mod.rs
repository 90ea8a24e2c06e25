//! What a game reaches outside its own process: the network, the clipboard, other programs and a phone's motor.

pub mod network;
#[cfg_attr(browser, path = "services_browser.rs")]
mod services;

pub use services::{open_link, read_clipboard, vibrate, write_clipboard};

//! Moonstage plays a folder of Lua scripts as a 2D game.
//!
//! A program embeds the runtime by calling [`run`], and adds Lua modules of its own with [`Module`].
//!
//! The private modules are layers. Each may use only those listed after it, and a test holds them to that;
//! `docs/architecture.md` describes them.

#![deny(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(browser, allow(dead_code, unused_imports, reason = "a page has fewer commands"))]

#[cfg_attr(browser, path = "cli/mod_browser.rs")]
mod cli;

mod host;

mod engine;

mod script;

mod assets;
mod audio;
mod platform;
mod render;

mod draw;

mod world;

mod files;

#[cfg_attr(browser, path = "system/mod_browser.rs")]
mod system;

mod report;

#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use assets::fuzzing;
pub use cli::{main, run};
pub use script::Module;

//! Tests of the built program. What can be said in Lua is in tests/engine instead.

mod command;
mod data_files;
#[cfg(target_os = "linux")]
mod data_folders;
mod determinism;
mod docs;
mod embedding;
mod exploring;
mod failures;
mod games;
mod languages;
mod laws;
mod layering;
#[cfg(target_os = "linux")]
mod libraries;
mod mod_tools;
mod mods;
mod online;
mod packing;
mod refactoring;
mod released;
mod replay;
mod rewinding;
#[cfg(target_os = "linux")]
mod samples;
#[cfg(target_os = "linux")]
mod saves;
mod sittings;
mod starting;
mod support;
mod test_runner;
mod watching;
mod web;
#[cfg(target_os = "linux")]
mod window;
